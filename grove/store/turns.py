"""The table of turns."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from grove.core.callers import GROVE, Caller
from grove.core.times import YEARS, from_micros, micros
from grove.core.turn_details import NO_DETAIL, TurnDetail
from grove.core.turns import Role, Source, Turn, TurnHeading
from grove.store.protocol import Row, Session
from grove.store.search import search_row
from grove.store.tallies import Part, RunningTotal, counted
from grove.store.work_index import WorkIndex

_PAGE = 1_000


class Turns:
    """The stored turns, in one transaction."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._tally = RunningTotal(session, "turns")
        self.work = WorkIndex(session)

    def add(self, turns: Sequence[Turn]) -> None:
        """With their search terms, in one write. Neo4j would otherwise index each node twice."""
        self._session.run_each("add_turn", [{**_row(turn), **search_row(turn)} for turn in turns])
        self._tally.change(Counter(Part(turn.project) for turn in turns), removed=Counter())
        self.work.add(turns)

    def replace(self, turns: Sequence[Turn]) -> None:
        """Gives each stored turn of the same id this place, role, speaker, text and detail."""
        fields = ("id", "seq", "role", "speaker", "text", "detail", "files")
        rows = [{field: row[field] for field in fields} for row in map(_row, turns)]
        self._session.run_each("replace_turn", rows)
        self.work.drop([turn.seq for turn in turns])
        self.work.add(turns)

    def delete(self, seqs: Collection[int]) -> None:
        self.work.drop(seqs)
        going = self._session.run("count_turns_among", seqs=list(seqs)) if seqs else []
        self._tally.change(Counter(), removed=counted(going))
        self._session.run_each("delete_turn", [{"seq": seq} for seq in seqs])

    def known(self, ids: Collection[str]) -> set[str]:
        return {row["id"] for row in self._session.run("known_turn_ids", ids=list(ids))}

    def by_id(self, ids: Collection[str]) -> dict[str, Turn]:
        return {turn.id: turn for turn in self._load("turns_by_id", ids=list(ids))} if ids else {}

    def headings(self, ids: Collection[str]) -> dict[str, TurnHeading]:
        rows = self._session.run("turn_headings", ids=list(ids)) if ids else []
        return {row["id"]: TurnHeading(**row) for row in rows}

    def beginning(self, caller: Caller, prefix: str, limit: int) -> list[str]:
        """The ids with this start, among the turns that the caller may see."""
        rows = self._session.run(
            "turn_ids_beginning",
            prefix=prefix,
            projects=caller.project_list,
            audiences=caller.audiences,
            limit=limit,
        )
        return [row["id"] for row in rows]

    def by_seq(self, seqs: Collection[int]) -> dict[int, Turn]:
        found = self._load("turns_by_seq", seqs=list(seqs)) if seqs else []
        return {turn.seq: turn for turn in found}

    def page(self, caller: Caller, after: int, limit: int, role: Role | None = None) -> list[Turn]:
        """What the caller may see, in capture order."""
        return self._load(
            "turns_page",
            projects=caller.project_list,
            audiences=caller.audiences,
            role=role,
            after=after,
            limit=limit,
        )

    def scan(
        self, caller: Caller = GROVE, role: Role | None = None, after: int = 0
    ) -> Iterator[Turn]:
        while page := self.page(caller, after, _PAGE, role):
            yield from page
            after = page[-1].seq

    def first_with_phrase(
        self, caller: Caller, terms: Sequence[str], seqs: range, limit: int, role: Role | None
    ) -> list[int]:
        """The earliest turns among the seqs that are indexed under these terms, in a row."""
        rows = self._session.run(
            "first_turns_with_phrase",
            first=seqs[0],
            last=seqs[-1],
            match=f'terms:"{" ".join(terms)}"',
            projects=caller.project_list,
            audiences=caller.audiences,
            role=role,
            limit=limit,
        )
        return [row["seq"] for row in rows]

    def after(self, thread: str, seq: int, limit: int) -> list[Turn]:
        return self._load("thread_turns_after", thread=thread, seq=seq, limit=limit)

    def before(self, thread: str, seq: int, limit: int) -> list[Turn]:
        return self._load("thread_turns_before", thread=thread, seq=seq, limit=limit)[::-1]

    def count(self, projects: list[str] | None = None) -> int:
        parts = self._tally.parts()
        return sum(parts[part] for part in parts if projects is None or part.project in projects)

    def count_again(self) -> None:
        self._tally.clear()
        self._tally.change(counted(self._session.run("count_turns_by_project")), removed=Counter())

    def _load(self, query: str, **parameters: object) -> list[Turn]:
        return [_turn(row) for row in self._session.run(query, **parameters)]


def _row(turn: Turn) -> Row:
    return {
        "seq": turn.seq,
        "id": turn.id,
        "project": turn.project,
        "conversation": turn.conversation,
        "thread": turn.thread,
        "owner": turn.owner,
        "audience": turn.audience,
        "role": turn.role,
        "speaker": turn.speaker,
        "text": turn.text,
        "at": micros(turn.at),
        "recorded_at": micros(turn.recorded_at),
        "path": turn.source.path,
        "line": turn.source.line,
        "locator": turn.source.locator,
        "detail": turn.detail.model_dump_json() if turn.detail else None,
        "files": list(turn.detail.files) or None,  # only to be browsed
    }


def _turn(row: Row) -> Turn:
    at, recorded_at = from_micros(row["at"]), from_micros(row["recorded_at"])
    return Turn(
        seq=row["seq"],
        id=row["id"],
        project=row["project"],
        conversation=row["conversation"],
        owner=row["owner"],
        shared=row["audience"] != row["owner"],
        role=row["role"],
        speaker=row["speaker"],
        text=row["text"],
        at=at if at.year in YEARS else recorded_at,  # no zone can show the year 1
        recorded_at=recorded_at,
        source=Source(path=row["path"], line=row["line"], locator=row["locator"]),
        detail=_detail(row["detail"]),
    )


@lru_cache(maxsize=256)
def _detail(stored: str | None) -> TurnDetail:
    """Most turns of a conversation have the same one: its agent and its branch."""
    return TurnDetail.model_validate_json(stored) if stored else NO_DETAIL
