"""Extraction's cursor, and the page of turns that follows it."""

from grove.core.callers import GROVE
from grove.core.values import Value
from grove.store import StoredKind, Tx
from grove.store.policies import only_if_empty

_PAGE = 2_000


class ExtractionCursor(Value):
    seq: int = 0  # of the last turn read, in any conversation


CURSOR = StoredKind("extraction", ExtractionCursor, merge=only_if_empty, forget=None)
_KEY = "cursor"


def extracted_to(tx: Tx) -> int:
    return (CURSOR.on(tx.session).get(_KEY) or ExtractionCursor()).seq


def rewind(tx: Tx, seq: int = 0) -> None:
    """Has the turns after `seq` read again. What they gave before is not doubled."""
    CURSOR.on(tx.session).put(_KEY, ExtractionCursor(seq=min(seq, extracted_to(tx))))


class Overtaken(Exception):
    """Another process moved the cursor, or history changed, since the turns were read."""


class UnextractedTurns:
    """The next turns after the cursor, and what must still hold when their records are stored."""

    def __init__(self, tx: Tx) -> None:
        head = tx.head
        self._epoch = head.epoch
        self.cursor = extracted_to(tx)
        self.turns = tx.turns.page(GROVE, self.cursor, _PAGE) if self.cursor < head.seq else []
        self.conversations = tx.threads.get_many({turn.thread for turn in self.turns})
        last = self.turns[-1].seq if self.turns else 0
        # The last turns may have been forgotten, and the cursor must still reach the head.
        self.end = last if len(self.turns) == _PAGE else max(last, head.seq)

    def check(self, tx: Tx) -> None:
        if tx.head.epoch != self._epoch or extracted_to(tx) != self.cursor:
            raise Overtaken

    def advance(self, tx: Tx, seq: int) -> None:
        CURSOR.on(tx.session).put(_KEY, ExtractionCursor(seq=seq))
        self.cursor = seq
