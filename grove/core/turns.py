"""A turn: one message from a log, kept as evidence."""

import re
from datetime import UTC, datetime
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple

from grove.core.times import Instant
from grove.core.turn_details import NO_DETAIL, OptionalDetail
from grove.core.values import IF_SET, Basis, Value, digest

Role = Literal["human", "agent", "tool"]
BASIS_OF_ROLE: dict[Role, Basis] = {
    "human": Basis.STATED,
    "agent": Basis.INFERRED,
    "tool": Basis.OBSERVED,
}
EVERYONE = "*"  # the audience of a shared turn
UNTRIED = {
    "attempts": 0,
    "attempted_at": None,
    "failed_turns": 0,
    "parked": False,
}  # of a conversation
TOOL_DIGEST = 400  # characters
_TURN_HEADING = 70
_IGNORED_IN_QUOTES = re.compile("[\\s'\"`‘’‚‛“”„‟«»‹›「」『』]+")


class Source(Value):
    path: str
    line: int
    locator: str | None = None


class Turn(Value):
    id: str
    conversation: str
    project: str
    role: Role
    speaker: str
    text: str
    at: Instant
    source: Source
    owner: str
    shared: bool = False
    seq: int  # capture order, across the whole store
    recorded_at: Instant
    detail: OptionalDetail = NO_DETAIL

    @property
    def thread(self) -> str:
        """Two projects, or two people, may each have a conversation named `c1`."""
        return thread_key(self.project, self.owner, self.conversation)

    @property
    def audience(self) -> str:
        return EVERYONE if self.shared else self.owner

    @property
    def searchable_text(self) -> str:
        """An answer is found by the words of its question too."""
        return f"{self.detail.question}\n{self.text}" if self.detail.question else self.text

    def holds(self, quote: str) -> bool:
        """Rule 1: white space and the style of quotation marks do not count."""
        wanted = normalise_quote(quote)
        return bool(wanted) and (quote in self.text or wanted in normalise_quote(self.text))


class TurnHeading(NamedTuple):
    """Who said a turn, and where. It is far quicker to read than the turn."""

    id: str
    thread: str
    project: str
    owner: str
    conversation: str
    role: Role
    speaker: str


class ConversationState(Value):
    """A conversation's update cursor, and how its next batch has fared."""

    key: str
    project: str
    owner: str
    conversation: str
    shared: bool = False
    cursor: int = 0  # the seq of the last turn interpreted
    pending: int = 0
    last_turn_at: Instant
    captured_at: Instant
    waiting_since: Instant
    attempts: int = 0
    attempted_at: Instant | None = None
    batch_turns: int | None = None  # smaller than usual, after a split
    failed_turns: int = 0  # the size of the batch last tried
    parked: bool = False  # waits for the operator
    off_the_record: bool = False  # the person said not to save it
    waiting_from: Annotated[Instant | None, IF_SET] = None  # when its next turn was said
    # Once the cursor has been moved back: where it was, and the last seq that is wanted again.
    read_to: Annotated[int, IF_SET] = 0
    read_again_to: Annotated[int, IF_SET] = 0

    @property
    def oldest_waiting(self) -> datetime:
        return self.waiting_from or self.last_turn_at  # an earlier release kept only the latter

    @property
    def place(self) -> str | None:
        """In the queue of those that wait: by project, then oldest first."""
        said = self.oldest_waiting.astimezone(UTC).isoformat(timespec="microseconds")
        captured = self.waiting_since.astimezone(UTC).isoformat(timespec="microseconds")
        return f"{self.project} {said} {captured} {self.key}" if self.pending else None

    @property
    def audience(self) -> str:
        return EVERYONE if self.shared else self.owner


@lru_cache(maxsize=1_024)
def thread_key(project: str, owner: str, conversation: str) -> str:
    return digest(project, owner, conversation)


def prompt_limit(role: Role, locator: str | None) -> int | None:
    """A model sees speech and documents whole, and only a digest of tool work."""
    return TOOL_DIGEST if role == "tool" and locator is None else None


def prompt_size(role: Role, text: str, locator: str | None) -> int:
    return min(len(text), prompt_limit(role, locator) or len(text)) + _TURN_HEADING


def normalise_quote(text: str) -> str:
    return _IGNORED_IN_QUOTES.sub("", text)
