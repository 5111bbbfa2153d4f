"""What an extractor is given, and what it gives back."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from grove.core.changes import Citation, Connect, Put, Retract
from grove.core.extracted import extracted_id
from grove.core.turns import ConversationState, Turn
from grove.core.values import Standing
from grove.core.work import is_reply
from grove.graph import Graph
from grove.graph.work import turns_before

STEP = "extract"  # the author of its revisions, and its name in the failure ledger
SOURCE = "extracted_from"  # the attribute that says what in a log a record stands for
FARTHEST_BACK = 2_000  # turns, for an extractor that looks for where something began
_TURNS_AT_ONCE = 100
_QUOTED = 200  # characters
_LULL = timedelta(minutes=10)
_GOES_ON = re.compile(r"^(?:\w+[,.!] )?(?:now|next|let me|let's|i'll|i will|i'm)\b|[:…]$", re.I)


@dataclass(frozen=True, slots=True)
class Finding:
    """One change, whose evidence names every turn that any of its text came from."""

    change: Put | Connect | Retract
    noted: bool = False  # only a guess that the person's words are lasting


@dataclass(slots=True)
class Excerpt:
    """Some consecutive new turns of one conversation.

    `graph` shows what the turns' audience may see, with the notes and tasks of earlier excerpts.
    It is open for reading only, so slow work holds up no writer.
    """

    conversation: ConversationState
    turns: Sequence[Turn]
    graph: Graph
    _earlier: list[Turn] = field(default_factory=list)  # nearest first
    _has_all: bool = False

    def record_id(self, type: str, *identity: object) -> str:
        """An id that the same identity gets again, and that only the turns' audience can read."""
        conversation = self.conversation
        own = extracted_id(conversation.project, type, conversation.audience, identity)
        members = self.graph.tx.merges.with_same_readers(conversation.project)
        if len(members) == 1:
            return own
        # Another member of a merged project may have the record already.
        ids = [extracted_id(slug, type, conversation.audience, identity) for slug in members]
        held = list(self.graph.records([own, *ids]).values())
        standing = [record for record in held if record.standing is not Standing.RETRACTED]
        return (standing or held)[0].id if held else own

    def earlier(self) -> Iterator[Turn]:
        """The turns before these, nearest first. They are loaded as they are asked for."""
        given = 0
        while given < len(self._earlier) or self._load_more():
            yield self._earlier[given]
            given += 1

    def has_paused(self) -> bool:
        """Whether the agent has handed back to the person, or has long been silent."""
        last = self.turns[-1]
        hands_back = is_reply(last) and not _GOES_ON.search(last.text)
        return hands_back or last.at <= self.graph.tx.now - _LULL

    def _load_more(self) -> bool:
        if self._has_all:
            return False
        oldest = self._earlier[-1] if self._earlier else self.turns[0]
        more = turns_before(self.graph, oldest, _TURNS_AT_ONCE)
        self._earlier += reversed(more)
        self._has_all = len(more) < _TURNS_AT_ONCE
        return bool(more)


Extractor = Callable[[Excerpt], Iterable[Finding]]


def citing(turn: Turn, quote: str | None = None) -> Citation:
    return Citation(locator=turn.id, quote=quote)


def citing_start(turn: Turn) -> Citation:
    """Quotes the turn's first line. For a tool's work that is the call, and never its output."""
    return citing(turn, turn.text[:_QUOTED].strip().partition("\n")[0])
