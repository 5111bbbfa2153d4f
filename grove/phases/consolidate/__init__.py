"""The consolidation phase. It reads the ledger from a mark, so its cost follows the change."""

from collections.abc import Callable
from datetime import datetime, timedelta
from itertools import islice
from typing import Literal

from grove.core.revisions import Revision
from grove.core.schemas.runs import PhaseName, PhaseState
from grove.core.times import start_of
from grove.core.values import Outcome
from grove.phases.consolidate.progress import (
    Window,
    advance,
    changes_after,
    next_window,
    progress,
    shakes_lineage,
)
from grove.phases.consolidate.reflection import Reflection
from grove.phases.consolidate.rules import apply_rules
from grove.phases.consolidate.summaries import WEEK, weeks_owed
from grove.phases.phase import Parts, Work
from grove.phases.shared.plan_writer import Desk
from grove.store import Tx

_REVISIONS_A_WINDOW = 300
_LOOK_AHEAD = 1_000  # revisions, and receipts, that `due` reads for a reason
_LISTED = 1_000  # records in a run's report
_LONGEST_WAIT = timedelta(days=1)
_REASONS = {"retract": "retraction", "reinstate": "reinstatement"}


class Consolidate:
    name: PhaseName = "consolidate"

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._settings = parts.settings.consolidate
        self._opened_at = parts.store.clock()

    def due(self, tx: Tx, state: PhaseState) -> str | None:
        marks, enough = progress(tx), self._settings.after_changes
        waiting = list(islice(changes_after(tx, marks.rules), max(enough, _LOOK_AHEAD)))
        if waiting and (reason := _reason(tx, waiting, marks.rules)):
            return reason
        pace = timedelta(seconds=self._settings.every_seconds)
        if tx.now < (state.last_run or self._opened_at) + pace:
            return None
        if len(waiting) >= enough or (waiting and tx.now >= waiting[0].recorded_at + _LONGEST_WAIT):
            return "changes"
        if not self._parts.model.name or marks.rules is None:
            return None
        if marks.model != marks.rules:
            return "backlog"
        owed = weeks_owed(marks.summaries, tx.now, self._parts.settings.zone)
        return "new week" if owed else None

    def run(self, work: Work) -> None:
        desk = Desk(work)
        with self._parts.store.read() as tx:
            now = tx.now  # so that a run ends, however fast the ledger grows
        self._follow(desk, "rules", now, lambda window: apply_rules(desk, window))
        with self._parts.store.read() as tx:
            marks = progress(tx)
        if not self._parts.model.name or marks.rules is None:
            return
        reflection = Reflection(desk)
        self._follow(desk, "model", marks.rules, reflection.on_changes)
        zone, desk.left_undone = self._parts.settings.zone, False
        for monday in weeks_owed(marks.summaries, now, zone):
            reflection.on_week(monday)
            if desk.carry_on() and not desk.left_undone:
                with work.write() as tx:
                    advance(tx, summaries=start_of(monday + WEEK, zone))

    def _follow(
        self,
        desk: Desk,
        mark: Literal["rules", "model"],
        until: datetime,
        handle: Callable[[Window], None],
    ) -> None:
        """Goes on past a window that left something undone, but the mark waits before it."""
        work, desk.left_undone = desk.work, False
        with self._parts.store.read() as tx:
            after: datetime | None = getattr(progress(tx), mark)
        while desk.carry_on():
            with self._parts.store.read() as tx:
                window = next_window(tx, after, until, _REVISIONS_A_WINDOW)
            if window is None:
                return
            work.looked_at = list(dict.fromkeys([*work.looked_at, *window.changed]))[:_LISTED]
            calls, after = work.meter.calls, window.end
            handle(window)
            if not desk.left_undone:
                with work.write() as tx:
                    advance(tx, **{mark: window.end})
            if work.meter.calls > calls and not work.forced:
                return  # the next run takes the next window, so a backlog is spent at a pace


def _reason(tx: Tx, waiting: list[Revision], mark: datetime | None) -> str | None:
    if shaking := next(filter(shakes_lineage, waiting), None):
        return _REASONS.get(shaking.op, "correction")
    theirs = {revision.receipt for revision in waiting}
    receipts = (stored.receipt for stored in islice(tx.receipts.scan(mark), _LOOK_AHEAD))
    items = (item for receipt in receipts if receipt.id in theirs for item in receipt.items)
    return "dispute" if any(item.outcome is Outcome.DISPUTED for item in items) else None
