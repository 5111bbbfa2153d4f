"""Runs a phase under its lease, and keeps the account of every run."""

import threading
import time
import traceback
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path

from grove.core.errors import GroveError, LeaseLost, ModelOutage, NotFound, StoreUnavailable
from grove.core.extracted import private_mark
from grove.core.failures import NewFailure
from grove.core.logging import log
from grove.core.redaction.text import redact
from grove.core.schemas.runs import PhaseName, PhaseState, Run
from grove.core.times import has_come, micros
from grove.core.values import digest
from grove.phases.leases import Lease
from grove.phases.phase import Context, Phase, PhaseRun
from grove.phases.retries import back_off
from grove.store import Forgetting, StoredKind, Tx
from grove.store.failures import close_failure, record_failure
from grove.store.write_queue import see_the_request_through

PHASE_KEY = "phase"  # of the one ledger entry for a phase that is paused or broken
_LONGEST_PAUSE = 86_400
_LEASE_PATIENCE = 10
_IDLE_RUNS_KEPT = timedelta(days=7)
_RUNS_KEPT = timedelta(days=90)


def _forget_run(forgetting: Forgetting, run: Run) -> Run:
    update = {
        "looked_at": [name for name in run.looked_at if name not in forgetting.records],
        "error": forgetting.cleaned(run.error),
        "note": forgetting.cleaned(run.note),
    }
    return run.model_copy(update=update)


def _is_old(run: Run, now: datetime) -> bool:
    """What it wrote stays in the receipts, and what it spent in the day's usage."""
    return run.started_at < now - (_RUNS_KEPT if run.receipts or run.calls else _IDLE_RUNS_KEPT)


def _forget_state(forgetting: Forgetting, state: PhaseState) -> PhaseState:
    return state.model_copy(update={"pause_reason": forgetting.cleaned(state.pause_reason)})


RUNS = StoredKind("run", Run, forget=_forget_run, is_expired=_is_old)
STATES = StoredKind("phase", PhaseState, forget=_forget_state)


class Runner:
    """Runs each phase when it is due, pauses it in an outage, and stores its reports."""

    def __init__(self, context: Context, phases: Sequence[Phase]) -> None:
        self._context = context
        self._store = context.store
        self._phases = {phase.name: phase for phase in phases}
        self._running = {phase.name: threading.Lock() for phase in phases}
        model = context.settings.model
        key = model.api_key and model.api_key.get_secret_value()[-4:]
        self._model_settings = digest(model.model_dump(exclude={"api_key"}), key)

    def states(self, tx: Tx) -> dict[str, PhaseState]:
        stored = STATES.on(tx.session).items()
        return {name: stored.get(name, PhaseState()) for name in self._phases}

    def tick(self, name: PhaseName) -> Run | None:
        """Runs the phase if it is due, is not paused and is not running already."""
        if not self._running[name].acquire(blocking=False):
            return None
        try:
            with self._store.read() as tx:
                state = self.states(tx)[name]
                trigger = None if self._is_paused(state, tx.now) else self._due(name, tx, state)
            lease = self._lease(name)
            return self._run(name, trigger, lease) if trigger and lease.acquire() else None
        finally:
            self._running[name].release()

    def run_now(self, name: PhaseName, counts: dict[str, int] | None = None) -> Run:
        with self._running[name]:
            lease, deadline = self._lease(name), time.monotonic() + _LEASE_PATIENCE
            while not lease.acquire():
                if time.monotonic() > deadline or self._context.throttle.stopping.wait(0.1):
                    now, note = self._store.clock(), "Another process is running this phase."
                    return Run(
                        id="",
                        phase=name,
                        trigger="request",
                        outcome="busy",
                        started_at=now,
                        note=note,
                    )
            see_the_request_through()
            return self._run(name, "request", lease, counts)

    def runs(self, name: PhaseName | None, limit: int) -> list[Run]:
        with self._store.read() as tx:
            entries, names = RUNS.on(tx.session), [name] if name else self._phases
            runs = [
                run for phase in names for run in entries.items(f"{phase}-", last=limit).values()
            ]
        return sorted(runs, key=lambda run: run.id.partition("-")[2], reverse=True)[:limit]

    def report(self, run_id: str) -> Run:
        with self._store.read() as tx:
            run = RUNS.on(tx.session).get(run_id)
        if run is None:
            raise NotFound(
                f"There is no run {run_id[:80]!r}. `grove runs` lists them. "
                f"A report is kept for at most {_RUNS_KEPT.days} days."
            )
        return run

    def resume(self, tx: Tx, name: str) -> None:
        """Ends a pause early, so that the next tick tries again."""
        state = self.states(tx)[name]
        if state.paused_until:
            STATES.on(tx.session).put(name, state.model_copy(update={"paused_until": tx.now}))

    def _due(self, name: PhaseName, tx: Tx, state: PhaseState) -> str | None:
        return self._phases[name].due(tx, state) or ("retry" if state.paused_until else None)

    def _lease(self, name: str) -> Lease:
        return Lease(self._store, name, self._context.settings.store.lease_seconds)

    def _is_paused(self, state: PhaseState, now: datetime) -> bool:
        if state.paused_until is None or state.paused_under != self._model_settings:
            return False
        return not has_come(state.paused_until, state.last_run or now, now)

    def _run(
        self, name: PhaseName, trigger: str, lease: Lease, counts: dict[str, int] | None = None
    ) -> Run:
        try:
            with self._store.write() as tx:
                lease.check(tx)
                run_id, now = f"{name}-{micros(tx.next_stamp()):x}", tx.now
                run = Run(id=run_id, phase=name, trigger=trigger, outcome="running", started_at=now)
                RUNS.on(tx.session).put(run_id, run)
            phase_run = PhaseRun(run_id, name, trigger == "request", self._context, lease)
            phase_run.counts.update(counts or {})
            return self._finish(run, phase_run, self._attempt(phase_run))
        finally:
            lease.release()

    def _attempt(self, phase_run: PhaseRun) -> Exception | None:
        try:
            self._phases[phase_run.phase].run(phase_run)
        except StoreUnavailable:
            raise  # the ledger is in the store too
        except Exception as error:
            if not isinstance(error, GroveError):
                log.exception("phase_crashed", phase=phase_run.phase)
            return error
        return None

    def _finish(self, run: Run, phase_run: PhaseRun, error: Exception | None) -> Run:
        problem = redact(_explain(error)) if error else phase_run.error
        with self._store.write() as tx:
            run = run.model_copy(
                update={
                    "outcome": "paused"
                    if isinstance(error, ModelOutage)
                    else "failed"
                    if problem
                    else "ok",
                    "finished_at": tx.now,
                    # Anyone may read a report, so it names nobody's private record.
                    "looked_at": [id for id in phase_run.looked_at if not private_mark(id)],
                    "counts": dict(phase_run.counts),
                    "receipts": phase_run.receipts,
                    "model": phase_run.usage.model,
                    "calls": phase_run.usage.calls,
                    "tokens": phase_run.usage.tokens,
                    "error": problem,
                    "note": phase_run.note,
                }
            )
            RUNS.on(tx.session).put(run.id, run)
            if not isinstance(error, LeaseLost):  # the phase is its new holder's now
                state = self._paused(tx, run, phase_run, error) if error else self._sound(tx, run)
                STATES.on(tx.session).put(run.phase, state)
        is_idle = (
            run.outcome == "ok" and run.trigger == "schedule" and not (run.receipts or run.calls)
        )
        (log.debug if is_idle else log.info)(  # or the daemon's log would grow with time alone
            "phase_ran", **run.model_dump(include={"id", "phase", "outcome", "counts", "tokens"})
        )
        return run

    def _sound(self, tx: Tx, run: Run) -> PhaseState:
        close_failure(tx, run.phase, PHASE_KEY)
        success = tx.now if run.outcome == "ok" else self.states(tx)[run.phase].last_success
        return PhaseState(last_run=tx.now, last_success=success)

    def _paused(self, tx: Tx, run: Run, phase_run: PhaseRun, error: Exception) -> PhaseState:
        state = self.states(tx)[run.phase]
        wait = back_off(self._context.settings.update.retry_seconds, state.pauses + 1)
        next_step = "It is tried again by itself. If it persists, read the log, and report it."
        if isinstance(error, ModelOutage):
            wait = max(wait, timedelta(seconds=min(error.retry_after or 0, _LONGEST_PAUSE)))
            next_step = error.next_step
        new_failure = NewFailure(
            phase=run.phase,
            key=PHASE_KEY,
            source=phase_run.at.path if phase_run.at else run.phase,
            line=phase_run.at.line if phase_run.at else None,
            error=run.error or "",
            next_step=next_step,
            next_retry=tx.now + wait,
        )
        record_failure(tx, new_failure)
        return PhaseState(
            last_run=tx.now,
            last_success=state.last_success,
            paused_until=new_failure.next_retry,
            pause_reason=run.error,
            pauses=state.pauses + 1,
            paused_under=self._model_settings,
        )


def _explain(error: Exception) -> str:
    if isinstance(error, ModelOutage):
        return error.cause
    if isinstance(error, GroveError):
        return str(error)
    # The place, and not the message, which may quote stored text.
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} in Grove itself, at {Path(frame.filename).name}:{frame.lineno}."
