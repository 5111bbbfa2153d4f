"""What an operator can do about a failure: retry it, or skip it."""

from grove.capture.scanner import Scanner
from grove.capture.tailer import read_from_the_start
from grove.core.callers import Caller
from grove.core.errors import InvalidInput, NotFound
from grove.core.failures import Failure, Remedied
from grove.phases.extract.excerpt import STEP
from grove.phases.extract.extraction import Extraction
from grove.phases.runner import PHASE_KEY, Runner
from grove.phases.update import declined
from grove.phases.update.batches import Batches
from grove.store import Store, Tx
from grove.store.failures import sees_failure


class FailureActions:
    """Retries or skips a failure, through the phase that it belongs to."""

    def __init__(
        self,
        store: Store,
        runner: Runner,
        batches: Batches,
        scanner: Scanner,
        extraction: Extraction,
    ) -> None:
        self._store = store
        self._runner = runner
        self._batches = batches
        self._scanner = scanner
        self._extraction = extraction

    def retry(self, caller: Caller, failure_id: str) -> Remedied:
        """A file is read again now. Anything else is queued for its phase's next run."""
        with self._store.write() as tx:
            failure = _find(tx, caller, failure_id)
            tx.failures.put(failure.id, failure.model_copy(update={"next_retry": tx.now}))
            if failure.phase == "capture":
                read_from_the_start(tx, failure.key.partition("/")[0])
            elif failure.phase == STEP:
                self._extraction.retry(tx, failure)
            elif failure.key == PHASE_KEY:
                self._runner.resume(tx, failure.phase)
            elif declined.is_declined(failure):
                declined.interpret_again(tx, failure)
            else:
                self._batches.retry(tx, failure)
        if failure.phase == "capture":
            self._scanner.retry(failure)
        with self._store.read() as tx:
            return Remedied(id=failure_id, action="retry", failure=tx.failures.get(failure_id))

    def skip(self, caller: Caller, failure_id: str) -> Remedied:
        with self._store.write() as tx:
            failure = _find(tx, caller, failure_id)
            if failure.key == PHASE_KEY:
                raise InvalidInput(f"A paused phase has nothing to skip. {failure.next_step}")
            if failure.phase == "update" and not declined.is_declined(failure):
                self._batches.skip(tx, failure)
                # Under a key of its own, so that the conversation's next failure is a new one.
                tx.failures.delete(failure.id)
                failure = failure.model_copy(
                    update={"id": f"{failure.id}-{failure.line}-{tx.head.seq}"}
                )
            update = {"skipped_at": tx.now, "skipped_by": caller.token, "next_retry": None}
            failure = failure.model_copy(update=update)
            tx.failures.put(failure.id, failure)
        return Remedied(id=failure_id, action="skip", failure=failure)


def _find(tx: Tx, caller: Caller, failure_id: str) -> Failure:
    failure = tx.failures.get(failure_id)
    if failure is None or not sees_failure(caller, failure):
        raise NotFound(f"There is no failure {failure_id[:80]!r}. `grove failures` lists them.")
    if failure.skipped_at and failure.phase != "capture":
        raise InvalidInput("That batch was skipped, and the cursor has moved on.")
    return failure
