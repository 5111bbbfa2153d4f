"""Which records a run visits: those that have waited longest."""

from collections.abc import Iterable

from grove.core.times import Instant
from grove.core.values import Value
from grove.store import StoredKind, Tx

_IDS_EACH_SIDE = 5


class Visit(Value):
    at: Instant


# As an earlier release kept them, and as its exports still bring them. Nothing reads them.
VISITS = StoredKind("cleanup_visit", Visit, forget=None, is_expired=lambda _visit, _now: True)


def beside(tx: Tx, record: str) -> list[str]:
    """The ids that sort next to it, where a misspelt twin is that no search would find."""
    return tx.projections.ids_around(record, _IDS_EACH_SIDE)


def note_visit(tx: Tx, ids: Iterable[str]) -> None:
    tx.projections.note_visit(ids, tx.next_stamp())
