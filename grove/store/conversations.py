"""The table of conversations: a projection of the turns."""

from collections.abc import Collection, Iterable

from grove.core.callers import Caller
from grove.core.conversation_summary import ConversationSummary
from grove.store.browsing import browsed_conversation
from grove.store.protocol import Row, Session

_CANDIDATES = 50


class Conversations:
    """The conversations' summaries, in one transaction."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def put(self, summaries: Iterable[ConversationSummary]) -> None:
        self._session.run_each("put_conversation", [_row(summary) for summary in summaries])

    def delete(self, threads: Collection[str]) -> None:
        self._session.run_each("delete_conversation", [{"thread": key} for key in threads])

    def by_thread(self, threads: Collection[str]) -> dict[str, ConversationSummary]:
        found = self._load("conversations_by_thread", threads=list(threads)) if threads else []
        return {summary.thread: summary for summary in found}

    def named(self, caller: Caller, id: str, *, prefix: bool) -> list[ConversationSummary]:
        """Those with this id or, as a `prefix`, whose id or key begins with it."""
        return self._load(
            "conversations_beginning" if prefix else "conversations_by_id",
            id=id,
            projects=caller.project_list,
            audiences=caller.audiences,
            limit=_CANDIDATES,
        )

    def latest(
        self,
        caller: Caller,
        low: str,
        high: str,
        limit: int,
        branch: str | None = None,
        agent: str | None = None,
    ) -> list[ConversationSummary]:
        """What the caller may see with a place from `low` to before `high`, newest first."""
        given: dict[str, object] = {
            "low": low,
            "high": high,
            "limit": limit,
            "audiences": caller.audiences,
        }
        given["agent"] = agent
        if caller.project_list is None:
            return self._load("latest_conversations", branch=branch, **given)
        query = "latest_conversations_in" if branch is None else "latest_conversations_on"
        found = [
            summary
            for project in caller.project_list
            for summary in self._load(query, project=project, branch=branch, **given)
        ]
        return sorted(found, key=lambda summary: summary.place, reverse=True)[:limit]

    def _load(self, query: str, **parameters: object) -> list[ConversationSummary]:
        rows = self._session.run(query, **parameters)
        return [ConversationSummary.model_validate_json(row["doc"]) for row in rows]


def _row(summary: ConversationSummary) -> Row:
    return {
        "thread": summary.thread,
        "id": summary.id,
        "project": summary.project,
        "audience": summary.audience,
        "branch": summary.branch,
        "agent": summary.agent or None,
        "place": summary.place,
        "doc": summary.model_dump_json(exclude_defaults=True),
        **browsed_conversation(summary),
    }
