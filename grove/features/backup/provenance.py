"""Which recorded times came by a restore, so that they are not taken for this store's own work."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection
from itertools import groupby

from grove.core.revisions import Revision
from grove.core.times import micros
from grove.store import Tx
from grove.store.basic_kinds import RESTORES, Spans


def restored(tx: Tx) -> Callable[[Revision], bool]:
    """A test for whether a revision came by a restore. It may outlive the transaction."""
    restores = [entry.spans for entry in RESTORES.on(tx.session).all()]
    return lambda revision: any(_covers(spans, micros(revision.recorded_at)) for spans in restores)


def note_restore(tx: Tx, brought: Collection[int]) -> None:
    """For recorded times. A span ends wherever the store had a commit already."""
    if not brought:
        return
    held = tx.revisions.times_between(min(brought), max(brought))
    own = sorted(held.difference(brought))
    runs = [list(run) for _, run in groupby(sorted(brought), lambda at: bisect_left(own, at))]
    spans = Spans(spans=[(run[0], run[-1]) for run in runs])
    RESTORES.on(tx.session).put(str(tx.head.epoch), spans)


def _covers(spans: list[tuple[int, int]], moment: int) -> bool:
    index = bisect_right(spans, moment, key=lambda span: span[0])
    return index > 0 and moment <= spans[index - 1][1]
