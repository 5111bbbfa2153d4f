"""The consolidation phase. It reads the ledger from a mark, so its cost follows the change."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Literal

from grove.core.schemas.runs import PhaseName, PhaseState
from grove.core.times import has_passed, start_of
from grove.phases.consolidate.matters import TitleVectors
from grove.phases.consolidate.progress import Window, advance, next_window, progress
from grove.phases.consolidate.reflection import Reflection
from grove.phases.consolidate.rules import apply_rules
from grove.phases.consolidate.summaries import WEEK, weeks_owed
from grove.phases.consolidate.waiting import Waiting
from grove.phases.phase import Context, PhaseRun
from grove.phases.shared.plan_writer import PlanWriter
from grove.store import Tx

_REVISIONS_A_WINDOW = 300
_LISTED = 1_000  # records in a run's report
_LONGEST_WAIT = timedelta(days=1)


class Consolidate:
    """The phase that draws conclusions from what has changed since its last run."""

    name: PhaseName = "consolidate"

    def __init__(self, context: Context) -> None:
        self._context = context
        self._settings = context.settings.consolidate
        self._opened_at = context.store.clock()
        self._waiting = Waiting()

    def due(self, tx: Tx, state: PhaseState) -> str | None:
        checkpoint, enough = progress(tx), self._settings.after_changes
        waiting = self._waiting = self._waiting.caught_up(tx, checkpoint.rules)
        if waiting.reason:
            return waiting.reason
        throttle = timedelta(seconds=self._settings.every_seconds)
        if not has_passed(throttle, state.last_run or self._opened_at, tx.now):
            return None
        if waiting.count >= enough or (
            waiting.since and has_passed(_LONGEST_WAIT, waiting.since, tx.now)
        ):
            return "changes"
        if not self._context.model.name or checkpoint.rules is None:
            return None
        if checkpoint.model != checkpoint.rules:
            return "backlog"
        owed = weeks_owed(checkpoint.summaries, tx.now, self._context.settings.zone)
        return "new week" if owed else None

    def run(self, phase_run: PhaseRun) -> None:
        writer = PlanWriter(phase_run)
        with self._context.store.read() as tx:
            now, until = (
                tx.now,
                tx.recorded_until,
            )  # so that a run ends, however fast the ledger grows
        titles = TitleVectors(self._context.recaller)
        self._follow(writer, "rules", until, lambda window: apply_rules(writer, window, titles))
        with self._context.store.read() as tx:
            checkpoint = progress(tx)
        if not self._context.model.name or checkpoint.rules is None:
            return
        reflection = Reflection(writer)
        self._follow(writer, "model", checkpoint.rules, reflection.on_changes)
        zone, writer.left_undone = self._context.settings.zone, False
        for monday in weeks_owed(checkpoint.summaries, now, zone):
            reflection.on_week(monday)
            if writer.carry_on() and not writer.left_undone:
                with phase_run.write() as tx:
                    advance(tx, summaries=start_of(monday + WEEK, zone))

    def _follow(
        self,
        writer: PlanWriter,
        mark: Literal["rules", "model"],
        until: datetime,
        handle: Callable[[Window], None],
    ) -> None:
        """Goes on past a window that left something undone, but the mark waits before it."""
        phase_run, writer.left_undone = writer.phase_run, False
        with self._context.store.read() as tx:
            after: datetime | None = getattr(progress(tx), mark)
        while writer.carry_on():
            with self._context.store.read() as tx:
                window = next_window(tx, after, until, _REVISIONS_A_WINDOW)
            if window is None:
                return
            phase_run.looked_at = list(dict.fromkeys([*phase_run.looked_at, *window.changed]))[
                :_LISTED
            ]
            calls, after = phase_run.usage.calls, window.end
            handle(window)
            if not writer.left_undone:
                with phase_run.write() as tx:
                    advance(tx, **{mark: window.end})
            if phase_run.usage.calls > calls and not phase_run.forced:
                return  # the next run takes the next window, so a backlog is spent at a pace
