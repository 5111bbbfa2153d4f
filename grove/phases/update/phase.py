"""The update phase: one model call a batch, and a cursor that moves only with the result."""

from datetime import datetime, timedelta
from typing import Any

from grove.core.callers import GROVE
from grove.core.errors import BadReply, Conflict, Forbidden, LeaseLost, ModelOutage
from grove.core.failures import NewFailure
from grove.core.schemas.reads import PendingBatch
from grove.core.schemas.runs import PhaseName, PhaseState
from grove.core.times import has_passed
from grove.core.turns import ConversationState
from grove.graph.write import Origin, Submission
from grove.phases.extract.extraction import Extraction
from grove.phases.phase import Context, PhaseRun
from grove.phases.retries import back_off, halved
from grove.phases.update.batches import Batches, live_first
from grove.phases.update.declined import note_declined
from grove.phases.update.interpreter import Interpreter
from grove.store import Tx
from grove.store.failures import record_failure

NO_MODEL = (
    "No model is named, so turns wait to be interpreted. They are searchable meanwhile. "
    "Set GROVE_MODEL__NAME, or let the working agent take the pending batches."
)
_SPLIT_AFTER = 2  # failed attempts
_PARK_AFTER = 3
_GIVE_UP_AFTER = 12  # more than splitting can take, so only crashes get this far
_BATCHES_A_RUN = 20
BUSY_PATIENCE = 10  # quiet periods, for a conversation that never goes quiet


class Update:
    name: PhaseName = "update"

    def __init__(
        self, context: Context, extraction: Extraction, batches: Batches, interpreter: Interpreter
    ) -> None:
        self._context = context
        self._extraction = extraction
        self._settings = context.settings.update
        self._batches = batches
        self._interpreter = interpreter
        self._met_outage: str | None = None

    def due(self, tx: Tx, state: PhaseState) -> str | None:
        if self._context.model.name and any(
            self._is_ready(t, tx.now) for t in self._batches.waiting(tx)
        ):
            return "new turns"
        return None

    def run(self, phase_run: PhaseRun) -> None:
        self._extraction.catch_up(phase_run.took, phase_run.id)  # so that a model sees its records
        if not self._context.model.name:
            phase_run.note = NO_MODEL
            return
        done: set[str] = set()
        with self._context.store.read() as tx:
            last_seq = tx.head.seq  # so that a run ends, however fast the logs grow
        while self._context.throttle.carry_on() and (
            phase_run.forced or len(phase_run.looked_at) < _BATCHES_A_RUN
        ):
            with self._context.store.read() as tx:
                thread = self._choose(tx, phase_run, done)
                if thread is None:
                    return
                batch = self._batches.cut(tx, thread)
            if not self._interpret(phase_run, thread, batch, last_seq):
                done.add(thread.key)

    def _choose(self, tx: Tx, phase_run: PhaseRun, done: set[str]) -> ConversationState | None:
        threads = [
            thread
            for thread in live_first(self._batches.waiting(tx))
            if thread.key not in done and (phase_run.forced or self._is_ready(thread, tx.now))
        ]
        # What looked like an outage may be that one conversation's doing, so others go first.
        return min(threads, key=lambda thread: thread.key == self._met_outage, default=None)

    def _is_ready(self, thread: ConversationState, now: datetime) -> bool:
        if thread.parked:
            return False
        if thread.attempted_at:
            wait = back_off(self._settings.retry_seconds, thread.attempts)
            return has_passed(wait, thread.attempted_at, now)
        quiet = timedelta(seconds=self._settings.quiet_seconds)
        return (
            has_passed(quiet, thread.captured_at, now)
            or has_passed(quiet * BUSY_PATIENCE, thread.waiting_since, now)
            or thread.pending >= self._settings.batch_turns
        )

    def _interpret(
        self, phase_run: PhaseRun, thread: ConversationState, batch: PendingBatch, last_seq: int
    ) -> bool:
        """False if the conversation is to be left alone for the rest of this run."""
        if batch.batch is None or batch.turns[0].seq > last_seq:
            return False
        phase_run.looked_at.append(batch.batch)
        phase_run.at = batch.turns[0].source
        try:
            self._note_attempt(phase_run, thread, len(batch.turns))
            changes = self._interpreter.batch(batch, phase_run.usage)
            submission = Submission(changes, GROVE, Origin.LOG, author=self.name, run=phase_run.id)
            with phase_run.write() as tx:
                receipt = self._batches.commit(tx, batch.batch, submission)
                note_declined(tx, thread, batch.turns[0], receipt)
        except ModelOutage:
            self._met_outage = thread.key
            before = thread.model_dump(
                include={"attempts", "attempted_at", "batch_turns", "failed_turns"}
            )
            with phase_run.write() as tx:
                _amend(tx, thread, before)  # no batch is to blame
            raise
        except (BadReply, Forbidden) as error:
            self._record_failure(phase_run, thread, batch, str(error))
            return False
        except LeaseLost:
            raise
        except Conflict:
            return False  # a working agent took it meanwhile, or some of it was forgotten
        phase_run.took(receipt)
        phase_run.counts.update(batches=1, turns=len(batch.turns))
        return True

    def _note_attempt(self, phase_run: PhaseRun, thread: ConversationState, size: int) -> None:
        """Written before the call as if it had failed, so that a crash counts."""
        if size == 1 and thread.attempts >= _GIVE_UP_AFTER and not phase_run.forced:
            raise BadReply("Grove stopped each time that it interpreted this turn.")
        attempts = thread.attempts + 1
        with phase_run.write() as tx:
            update = {"attempts": attempts, "attempted_at": tx.now, "failed_turns": size}
            smaller = {"batch_turns": halved(size)} if attempts >= _SPLIT_AFTER else {}
            _amend(tx, thread, update | smaller)

    def _record_failure(
        self, phase_run: PhaseRun, thread: ConversationState, batch: PendingBatch, cause: str
    ) -> None:
        attempts, source = thread.attempts + 1, batch.turns[0].source
        parked = len(batch.turns) == 1 and attempts >= _PARK_AFTER
        phase_run.error = cause
        phase_run.counts.update(failed=1)
        with phase_run.write() as tx:
            if not _amend(tx, thread, {"parked": parked}):
                return
            new_failure = NewFailure(
                phase=self.name,
                key=thread.key,
                source=source.path,
                line=source.line,
                project=thread.project,
                owner=None if thread.shared else thread.owner,
                error=cause,
                next_step="This conversation waits for you: retry or skip this failure."
                if parked
                else "It is tried again, in smaller batches if need be. To move past it, skip it.",
                next_retry=None
                if parked
                else tx.now + back_off(self._settings.retry_seconds, attempts),
            )
            record_failure(tx, new_failure)


def _amend(tx: Tx, seen: ConversationState, update: dict[str, Any]) -> bool:
    """Capture may have added turns since; a cursor that moved means the batch is gone."""
    thread = tx.threads.get(seen.key)
    if thread is None or thread.cursor != seen.cursor:
        return False
    tx.threads.put(thread.key, thread.model_copy(update=update))
    return True
