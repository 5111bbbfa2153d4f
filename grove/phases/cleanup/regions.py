"""Which records a run visits: those that have waited longest."""

from bisect import bisect_left
from collections.abc import Iterable
from heapq import nsmallest

from grove.core.times import EPOCH, Instant
from grove.core.values import Value, digest
from grove.store import StoredKind, Tx

_IDS_EACH_SIDE = 5


class Visit(Value):
    at: Instant


# Under a hash of the id, so that there is no text here for forgetting to erase.
VISITS = StoredKind("cleanup_visit", Visit, forget=None)


class CleanupRegion:
    def __init__(self, tx: Tx, size: int) -> None:
        self._all = sorted(tx.projections.record_ids(None))
        visits, never = VISITS.on(tx.session).items(), Visit(at=EPOCH)
        self.ids = nsmallest(size, self._all, key=lambda found: visits.get(digest(found), never).at)

    def beside(self, record: str) -> list[str]:
        """The ids that sort next to it, where a misspelt twin is that no search would find."""
        index = bisect_left(self._all, record)
        return self._all[max(index - _IDS_EACH_SIDE, 0) : index + _IDS_EACH_SIDE + 1]


def note_visit(tx: Tx, ids: Iterable[str]) -> None:
    VISITS.on(tx.session).put_many(dict.fromkeys(map(digest, ids), Visit(at=tx.next_stamp())))
