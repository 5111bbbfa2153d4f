"""A conversation's running summary, which takes each turn once and stays small."""

import re
from datetime import datetime
from typing import Self

from pydantic import BaseModel

from grove.core.extracted import SHORT_ID
from grove.core.schemas.conversations import Conversation
from grove.core.times import Instant, micros
from grove.core.turn_details import TodoStatus, TurnKind
from grove.core.turns import EVERYONE, Turn, thread_key
from grove.core.work import (
    commit_text,
    headline,
    is_reply,
    is_request,
    opening,
    request_text,
    says_what,
)

SUBAGENT = ":agent-"  # between a conversation's name and that of its subagent
_TITLE = 100  # characters
_REQUEST = 400
_OUTCOME = 1_200
_FULL_REPLY = 200  # a shorter one tells of the work only if files were changed
_TELLING_REPLY = 50  # a shorter one, such as "Done.", tells nothing
# Thanks returned, or the announcement of a step.
_COURTESY = re.compile(
    r"(?:(?:sure|ok|okay|great|now)\W+)*"
    r"(?:you['’]re welcome|you are welcome|no problem|glad|happy to|have a|see you|let me)\b",
    re.IGNORECASE,
)
_UNTITLED = "Untitled conversation"
_MOST_LISTED = 500
_MOST_TODOS = 50
_END_OF_TIME = 10**20 - 1
_YEAR_ONE = 62_135_596_800_000_000  # microseconds before 1970


def main_thread(turn: Turn) -> str:
    """The key of the conversation that a turn counts towards: for a subagent, its parent's."""
    return thread_key(turn.project, turn.owner, turn.conversation.partition(SUBAGENT)[0])


def place_at(moment: datetime | None) -> str:
    """Text that sorts as time does. None is the end of time."""
    return f"{micros(moment) + _YEAR_ONE if moment else _END_OF_TIME:020d}"


class DatedText(BaseModel):
    text: str
    at: Instant
    seq: int

    @property
    def order(self) -> tuple[datetime, int]:
        return self.at, self.seq


class ConversationSummary(BaseModel):
    """What is stored for one conversation. A turn that is captured late finds its place by time."""

    thread: str
    threads: list[str] = []  # its own and its subagents', as far as they have turns
    id: str
    project: str
    audience: str
    agent: str = ""
    branch: str = ""
    headless: bool = False
    started_at: Instant
    ended_at: Instant
    turns: int = 0
    title: DatedText | None = None  # the agent's
    first_words: DatedText | None = None  # a title, if there is no better one
    first_request: DatedText | None = None  # of those that say what the work is
    last_request: DatedText | None = None
    account: DatedText | None = None  # the last reply that tells of the work
    short_account: DatedText | None = None  # a later one, too short to take its place
    last_reply: DatedText | None = None
    changed_since_request: bool = False
    files: list[str] = []
    commits: list[str] = []
    pull_requests: list[str] = []
    todos: list[str] = []

    @classmethod
    def starting_with(cls, turn: Turn) -> Self:
        return cls(
            thread=main_thread(turn),
            id=turn.conversation.partition(SUBAGENT)[0],
            project=turn.project,
            audience=turn.audience,
            started_at=turn.at,
            ended_at=turn.at,
        )

    @property
    def place(self) -> str:
        return f"{place_at(self.ended_at)}-{self.thread}"

    def take(self, turn: Turn) -> None:
        detail = turn.detail
        if turn.thread not in self.threads:
            self.threads.append(turn.thread)
        if self.audience == EVERYONE and not turn.shared:
            self.audience = turn.owner
        if detail.agent and not self.agent:
            self.agent = detail.agent
        if detail.files or detail.commits or detail.pull_requests:
            _extend(self.files, detail.files)
            _extend(self.commits, tuple(map(commit_text, detail.commits)))
            _extend(self.pull_requests, detail.pull_requests)
        if turn.thread == self.thread:
            self._take_own(turn)
        # A title may have no time of its own, and says nothing of when the work was done.
        if detail.kind is not TurnKind.TITLE:
            self.started_at = min(self.started_at, turn.at)
            self.ended_at = max(self.ended_at, turn.at)

    def _take_own(self, turn: Turn) -> None:
        detail = turn.detail
        self.turns += 1
        if detail.headless:
            self.headless = True
        if detail.branch and (turn.at >= self.ended_at or not self.branch):
            self.branch = detail.branch
        if detail.files:
            self.changed_since_request = True
        if detail.kind is TurnKind.TITLE:
            self.title = _later(self.title, headline(turn.text, _TITLE), turn)
        elif detail.kind is TurnKind.TODOS:
            still_open = [todo for todo in detail.todos if todo.status is not TodoStatus.COMPLETED]
            self.todos = [headline(todo.text, _REQUEST) for todo in still_open[:_MOST_TODOS]]
        elif is_request(turn):
            self._take_request(turn)
        elif is_reply(turn):
            self._take_reply(turn)
        elif detail.kind is TurnKind.RELAYED and detail.headless:
            self._take_first_words(turn.text, turn)

    def _take_first_words(self, text: str, turn: Turn) -> None:
        if _comes_first(turn, self.first_words):
            self.first_words = _said(headline(text, _TITLE), turn)

    def _take_request(self, turn: Turn) -> None:
        text = request_text(turn)
        self.changed_since_request = False
        self._take_first_words(text, turn)
        if says_what(turn):
            if _comes_first(turn, self.first_request):
                self.first_request = _said(headline(text, _TITLE), turn)
            self.last_request = _later(self.last_request, headline(text, _REQUEST), turn)

    def _take_reply(self, turn: Turn) -> None:
        text = opening(turn.text, _OUTCOME)
        self.last_reply = _later(self.last_reply, text, turn)
        if self.changed_since_request or len(text) >= _FULL_REPLY:
            self.account = _later(self.account, text, turn)
        elif len(text) >= _TELLING_REPLY and not _COURTESY.match(text):
            self.short_account = _later(self.short_account, text, turn)

    def _accounts(self) -> list[DatedText]:
        """Where no edit marks the work, as in a plain log, a short reply may be all that tells."""
        account, short = self.account, self.short_account
        if short is None or self.files or (account and account.order > short.order):
            return [account] if account else []
        return [account, short] if account else [short]

    def _unanswered(self) -> list[str]:
        request, reply = self.last_request, self.last_reply
        if request is None or (reply and reply.order > request.order):
            return []
        return [request.text]

    def shown(self) -> Conversation:
        title = self.title or self.first_request or self.first_words or self.last_reply
        # "Pushed." is worth knowing, but not in place of what was done.
        replies = dict.fromkeys(said.text for said in (*self._accounts(), self.last_reply) if said)
        return Conversation(
            id=self.id,
            short_id=self.thread[:SHORT_ID],
            project=self.project,
            title=headline(title.text, _TITLE) if title else _UNTITLED,
            agent=self.agent or None,
            branch=self.branch or None,
            headless=self.headless,
            started_at=self.started_at,
            ended_at=self.ended_at,
            turns=self.turns,
            last_request=self.last_request.text if self.last_request else "",
            outcome="\n\n".join(replies),
            files=self.files,
            commits=self.commits,
            pull_requests=self.pull_requests,
            unfinished=[*self.todos, *self._unanswered()],
        )


def _later(held: DatedText | None, text: str, turn: Turn) -> DatedText:
    return held if held and held.at > turn.at else _said(text, turn)


def _comes_first(turn: Turn, held: DatedText | None) -> bool:
    return held is None or turn.at < held.at


def _said(text: str, turn: Turn) -> DatedText:
    return DatedText(text=text, at=turn.at, seq=turn.seq)


def _extend(held: list[str], more: tuple[str, ...]) -> None:
    for item in more:
        if item not in held and len(held) < _MOST_LISTED:
            held.append(item)
