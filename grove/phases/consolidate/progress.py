"""How far consolidation has read the ledger, and what has changed since."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from grove.core.ids import is_link
from grove.core.revisions import Revision
from grove.core.times import Instant
from grove.core.values import Value
from grove.phases.shared.records import by_upkeep
from grove.store import Restoring, StoredKind, Tx


class Checkpoint(Value):
    """Recorded times. The model has its own, so that an outage holds up no rule."""

    rules: Instant | None = None
    model: Instant | None = None
    summaries: Instant | None = None  # the end of the last week that was summarised


def _earlier(
    restoring: Restoring, ours: Checkpoint | None, theirs: Checkpoint
) -> Checkpoint | None:
    """Consolidation goes back to where either side had got to, so that it misses neither."""
    if not restoring.in_use:
        return theirs
    if ours is None or not restoring.added_revisions:
        return None
    earlier = {}
    for name, our_time in ours:
        their_time = getattr(theirs, name)
        earlier[name] = our_time and their_time and min(our_time, their_time)
    return Checkpoint(**earlier)


PROGRESS = StoredKind("consolidation", Checkpoint, merge=_earlier, forget=None)
_KEY = "progress"


def progress(tx: Tx) -> Checkpoint:
    return PROGRESS.on(tx.session).get(_KEY) or Checkpoint()


def advance(tx: Tx, **checkpoint: datetime) -> None:
    PROGRESS.on(tx.session).put(_KEY, progress(tx).model_copy(update=checkpoint))


def changes_after(tx: Tx, mark: datetime | None) -> Iterator[Revision]:
    return (revision for revision in tx.revisions.scan(mark) if _is_change(revision))


def _is_change(revision: Revision) -> bool:
    return revision.noted or not (by_upkeep(revision) or revision.extracted)


def shakes_lineage(revision: Revision) -> bool:
    return revision.op in ("retract", "reinstate") or revision.corrects is not None


@dataclass(slots=True)
class Window:
    """Some whole commits, and the records that they concern."""

    end: datetime
    changed: dict[str, None] = field(default_factory=dict)  # in order of first change
    linked: set[str] = field(default_factory=set)  # the ends of links that changed
    shaken: set[str] = field(default_factory=set)  # what rests on these is to be reviewed

    def take(self, revision: Revision) -> None:
        if is_link(revision.subject):
            self.linked.update(filter(None, map(revision.fields.get, ("from", "to"))))
        else:
            self.changed[revision.subject] = None
            if shakes_lineage(revision):
                self.shaken.add(revision.subject)


def next_window(tx: Tx, after: datetime | None, until: datetime, size: int) -> Window | None:
    """Upkeep's own writes are passed over, so that the mark moves beyond them too."""
    window: Window | None = None
    taken = 0
    for revision in tx.revisions.scan(after):
        is_full = window and taken >= size and revision.recorded_at > window.end
        if is_full or revision.recorded_at > until:
            break
        window = window or Window(revision.recorded_at)
        window.end = revision.recorded_at
        if _is_change(revision):
            window.take(revision)
            taken += 1
    return window
