"""The update phase: one model call a batch, and a cursor that moves only with the result."""

from datetime import datetime, timedelta
from typing import Any

from grove.core.callers import GROVE
from grove.core.errors import BadReply, Conflict, Forbidden, LeaseLost, ModelOutage
from grove.core.failures import Trouble
from grove.core.schemas.reads import PendingBatch
from grove.core.schemas.runs import PhaseName, PhaseState
from grove.core.turns import Thread
from grove.graph.write import Submission, Voice
from grove.phases.phase import Parts, Work
from grove.phases.runner import back_off
from grove.phases.update.batches import Batches, live_first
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

    def __init__(self, parts: Parts, batches: Batches, interpreter: Interpreter) -> None:
        self._parts = parts
        self._settings = parts.settings.update
        self._batches = batches
        self._interpreter = interpreter
        self._met_outage: str | None = None

    def due(self, tx: Tx, state: PhaseState) -> str | None:
        if self._parts.model.name and any(self._is_ready(t, tx.now) for t in tx.threads.weighty()):
            return "new turns"
        return None

    def run(self, work: Work) -> None:
        if not self._parts.model.name:
            work.note = NO_MODEL
            return
        done: set[str] = set()
        with self._parts.store.read() as tx:
            last_seq = tx.head.seq  # so that a run ends, however fast the logs grow
        while self._parts.pace.carry_on() and (work.forced or len(work.looked_at) < _BATCHES_A_RUN):
            with self._parts.store.read() as tx:
                thread = self._choose(tx, work, done)
                if thread is None:
                    return
                batch = self._batches.cut(tx, thread)
            if not self._interpret(work, thread, batch, last_seq):
                done.add(thread.key)

    def _choose(self, tx: Tx, work: Work, done: set[str]) -> Thread | None:
        threads = [
            thread
            for thread in live_first(tx.threads.weighty())
            if thread.key not in done and (work.forced or self._is_ready(thread, tx.now))
        ]
        # What looked like an outage may be that one conversation's doing, so others go first.
        return min(threads, key=lambda thread: thread.key == self._met_outage, default=None)

    def _is_ready(self, thread: Thread, now: datetime) -> bool:
        if thread.parked:
            return False
        if thread.attempted_at:
            return now >= thread.attempted_at + back_off(
                self._settings.retry_seconds, thread.attempts
            )
        quiet = timedelta(seconds=self._settings.quiet_seconds)
        return (
            now >= thread.captured_at + quiet
            or now >= thread.waiting_since + quiet * BUSY_PATIENCE
            or thread.pending >= self._settings.batch_turns
        )

    def _interpret(self, work: Work, thread: Thread, batch: PendingBatch, last_seq: int) -> bool:
        """False if the conversation is to be left alone for the rest of this run."""
        if batch.batch is None or batch.turns[0].seq > last_seq:
            return False
        work.looked_at.append(batch.batch)
        work.at = batch.turns[0].source
        try:
            self._note_attempt(work, thread, len(batch.turns))
            changes = self._interpreter.batch(batch, work.meter)
            submission = Submission(changes, GROVE, Voice.LOG, author=self.name, run=work.id)
            with work.write() as tx:
                receipt = self._batches.commit(tx, batch.batch, submission)
        except ModelOutage:
            self._met_outage = thread.key
            before = thread.model_dump(
                include={"attempts", "attempted_at", "batch_turns", "failed_turns"}
            )
            with work.write() as tx:
                _amend(tx, thread, before)  # no batch is to blame
            raise
        except (BadReply, Forbidden) as error:
            self._blame(work, thread, batch, str(error))
            return False
        except LeaseLost:
            raise
        except Conflict:
            return False  # a working agent took it meanwhile, or some of it was forgotten
        work.took(receipt)
        work.counts.update(batches=1, turns=len(batch.turns))
        return True

    def _note_attempt(self, work: Work, thread: Thread, size: int) -> None:
        """Written before the call as if it had failed, so that a crash counts."""
        if size == 1 and thread.attempts >= _GIVE_UP_AFTER and not work.forced:
            raise BadReply("Grove stopped each time that it interpreted this turn.")
        attempts = thread.attempts + 1
        with work.write() as tx:
            update = {"attempts": attempts, "attempted_at": tx.now, "failed_turns": size}
            smaller = {"batch_turns": max(size // 2, 1)} if attempts >= _SPLIT_AFTER else {}
            _amend(tx, thread, update | smaller)

    def _blame(self, work: Work, thread: Thread, batch: PendingBatch, cause: str) -> None:
        attempts, source = thread.attempts + 1, batch.turns[0].source
        parked = len(batch.turns) == 1 and attempts >= _PARK_AFTER
        work.error = cause
        work.counts.update(failed=1)
        with work.write() as tx:
            if not _amend(tx, thread, {"parked": parked}):
                return
            trouble = Trouble(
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
            record_failure(tx, trouble)


def _amend(tx: Tx, seen: Thread, update: dict[str, Any]) -> bool:
    """Capture may have added turns since; a cursor that moved means the batch is gone."""
    thread = tx.threads.get(seen.key)
    if thread is None or thread.cursor != seen.cursor:
        return False
    tx.threads.put(thread.key, thread.model_copy(update=update))
    return True
