"""What an extractor is given, and what it gives back."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from grove.core.changes import Citation, Connect, Put, Retract
from grove.core.extracted import extracted_id
from grove.core.turns import ConversationState, Turn
from grove.graph import Graph

_TURNS_AT_ONCE = 50


@dataclass(frozen=True, slots=True)
class Finding:
    """One change, whose evidence names every turn that any of its text came from."""

    change: Put | Connect | Retract
    noted: bool = False  # only a guess that the person's words are lasting


@dataclass(slots=True)
class Excerpt:
    """Some consecutive new turns of one conversation.

    `graph` shows what the turns' audience may see, with all that earlier excerpts gave.
    It is open for reading only, so slow work holds up no writer.
    """

    conversation: ConversationState
    turns: Sequence[Turn]
    graph: Graph
    _earlier: list[Turn] = field(default_factory=list)  # nearest first

    def record_id(self, type: str, *identity: object) -> str:
        """An id that the same identity gets again, and that only the turns' audience can read."""
        conversation = self.conversation
        return extracted_id(conversation.project, type, conversation.audience, identity)

    def earlier(self) -> Iterator[Turn]:
        """The turns before these, nearest first. They are loaded as they are asked for."""
        given = 0
        while given < len(self._earlier) or self._load_more():
            yield self._earlier[given]
            given += 1

    def _load_more(self) -> bool:
        oldest = self._earlier[-1] if self._earlier else self.turns[0]
        more = self.graph.tx.turns.before(self.conversation.key, oldest.seq, _TURNS_AT_ONCE)
        self._earlier += reversed(more)
        return bool(more)


Extractor = Callable[[Excerpt], Iterable[Finding]]


def citing(turn: Turn, quote: str | None = None) -> Citation:
    return Citation(locator=turn.id, quote=quote)
