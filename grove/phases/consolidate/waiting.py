"""The changes that wait for consolidation. The daemon asks often, so each is read only once."""

from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice, takewhile

from grove.core.revisions import Revision
from grove.core.times import from_micros
from grove.core.values import Outcome
from grove.phases.consolidate.progress import changes_after, shakes_lineage
from grove.store import Tx

_LOOK_AHEAD = 1_000  # revisions at one asking
_REASONS = {"retract": "retraction", "reinstate": "reinstatement"}


@dataclass(frozen=True, slots=True)
class Waiting:
    """What the ledger holds after consolidation's mark, as far as it has been read."""

    epoch: int | None = None
    mark: datetime | None = None
    read_to: datetime | None = None
    count: int = 0
    since: datetime | None = None  # of the first
    reason: str | None = None  # to run at once

    def caught_up(self, tx: Tx, mark: datetime | None) -> "Waiting":
        head, known = tx.head, self
        if (self.epoch, self.mark) != (head.epoch, mark):
            known = Waiting(head.epoch, mark, read_to=mark)
        if known.reason:
            return known
        until = from_micros(head.recorded_at)  # Neo4j reads no snapshot, and may show later ones
        changes = takewhile(lambda r: r.recorded_at <= until, changes_after(tx, known.read_to))
        news = list(islice(changes, _LOOK_AHEAD))
        return replace(
            known,
            read_to=news[-1].recorded_at if len(news) == _LOOK_AHEAD else until,
            count=known.count + len(news),
            since=known.since or next((revision.recorded_at for revision in news), None),
            reason=_reason(tx, news),
        )


def _reason(tx: Tx, changes: list[Revision]) -> str | None:
    if shaking := next(filter(shakes_lineage, changes), None):
        return _REASONS.get(shaking.op, "correction")
    if any(revision.noted for revision in changes):
        return "new statement"  # it may correct an earlier one, which must not be shown alone
    receipts = filter(None, map(tx.receipts.get, {revision.receipt for revision in changes}))
    items = (item for stored in receipts for item in stored.receipt.items)
    return "dispute" if any(item.outcome is Outcome.DISPUTED for item in items) else None
