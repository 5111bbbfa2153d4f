"""The update phase: one model call a batch, and cursors that move only with the result."""

from collections.abc import Sequence

from grove.core.callers import GROVE
from grove.core.changes import Change, Receipt
from grove.core.errors import BadReply, Conflict, Forbidden, LeaseLost, ModelOutage, RequestRefused
from grove.core.failures import NewFailure
from grove.core.schemas.runs import PhaseName, PhaseState
from grove.graph.write import Submission, WriteOrigin
from grove.llm.faults import UnclearOutage
from grove.phases.extract.extraction import Extraction
from grove.phases.phase import Context, PhaseRun
from grove.phases.retries import back_off, halved
from grove.phases.update.batches import Batches, batch_name
from grove.phases.update.choosing import Chooser, Suspects
from grove.phases.update.cursor import amend
from grove.phases.update.declined import note_declined
from grove.phases.update.interpreter import Interpreter, model_limits
from grove.phases.update.packing import BatchPart, pack
from grove.phases.update.second_reading import SecondReading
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
_REFUSALS_IN_A_ROW = 10  # of different conversations, before the settings get the blame
_REFUSED_PAUSE = 3_600  # seconds
_ATTEMPT = {"attempts", "attempted_at", "batch_turns", "failed_turns"}


class Update:
    """Has the model interpret the waiting turns, each project's oldest first."""

    name: PhaseName = "update"

    def __init__(
        self, context: Context, extraction: Extraction, batches: Batches, interpreter: Interpreter
    ) -> None:
        self._context = context
        self._extraction = extraction
        self._settings = context.settings.update
        self._limits = model_limits(context.settings)
        self._batches = batches
        self._interpreter = interpreter
        self._suspects = Suspects()
        self._refused: set[str] = set()  # since the last reply

    def due(self, tx: Tx, state: PhaseState) -> str | None:
        chooser = Chooser(self._context, self._suspects, forced=False)
        return "new turns" if self._context.model.name and chooser.next(tx) else None

    def run(self, phase_run: PhaseRun) -> None:
        self._extraction.catch_up(phase_run.took, phase_run.id)  # so that a model sees its records
        if not self._context.model.name:
            phase_run.note = NO_MODEL
            return
        chooser = Chooser(self._context, self._suspects, forced=phase_run.forced)
        with self._context.store.read() as tx:
            last_seq = tx.head.seq  # so that a run ends, however fast the logs grow
        while self._context.throttle.carry_on() and (
            phase_run.forced or len(phase_run.looked_at) < _BATCHES_A_RUN
        ):
            with self._context.store.read() as tx:
                threads = chooser.next(tx)
                parts = pack(tx, threads, self._limits)
            if not threads:
                return
            is_in_time = bool(parts) and parts[0].span[0].seq <= last_seq
            if not (is_in_time and self._take(phase_run, parts)):
                left = [part.thread for part in parts if part.shown and is_in_time] or threads
                chooser.done.add(left[0].key)

    def _take(self, phase_run: PhaseRun, parts: list[BatchPart]) -> bool:
        """False if the first conversation with news must wait for another run."""
        is_passed = self._pass_over(phase_run, [part for part in parts if not part.shown])
        news = [part for part in parts if part.shown]
        if not news:
            return is_passed
        return self._interpret(phase_run, news) or len(news) > 1

    def _pass_over(self, phase_run: PhaseRun, parts: list[BatchPart]) -> bool:
        """Moves past turns that hold nothing new, with no call."""
        if not parts:
            return False
        with phase_run.write() as tx:
            passed = [part for part in parts if self._batches.pass_over(tx, part)]
        phase_run.counts.update(skipped_turns=sum(len(part.span) for part in passed))
        return bool(passed)

    def _interpret(self, phase_run: PhaseRun, parts: list[BatchPart]) -> bool:
        keys = [part.thread.key for part in parts]
        with self._context.store.read() as tx:
            batch = self._batches.shown(tx, parts)
        phase_run.looked_at.append(batch_name(parts))
        phase_run.at = parts[0].shown[0].source
        try:
            self._note_attempt(phase_run, parts)
            changes = self._interpreter.batch(batch, phase_run.usage)
            with phase_run.write() as tx:
                receipt = self._commit(tx, phase_run, parts, changes)
        except ModelOutage as outage:
            if isinstance(outage, UnclearOutage):
                self._suspects.add(keys)
            self._withdraw_attempt(phase_run, parts, _ATTEMPT)  # no batch is to blame
            raise
        except LeaseLost:
            raise
        except (BadReply, Forbidden, Conflict) as error:
            self._failed(phase_run, parts, error)
            return False
        self._suspects.clear(keys)
        self._refused.clear()
        phase_run.took(receipt)
        phase_run.counts.update(batches=1, turns=sum(len(part.span) for part in parts))
        return True

    def _commit(
        self, tx: Tx, phase_run: PhaseRun, parts: list[BatchPart], changes: list[Change]
    ) -> Receipt:
        held: frozenset[int] = frozenset()
        if again := [turn for part in parts if part.thread.read_to for turn in part.span]:
            graph = self._batches.graph_of(tx, parts[0].thread)
            changes, held = SecondReading(graph, again).fit(changes)
        submission = Submission(
            changes, GROVE, WriteOrigin.LOG, author=self.name, run=phase_run.id, held=held
        )
        receipt = self._batches.commit(tx, batch_name(parts), submission)
        note_declined(tx, parts, changes, receipt)
        return receipt

    def _note_attempt(self, phase_run: PhaseRun, parts: Sequence[BatchPart]) -> None:
        """Written before the call as if it had failed, so that a crash counts."""
        is_hopeless = len(parts[0].shown) == 1 and parts[0].thread.attempts >= _GIVE_UP_AFTER
        if is_hopeless and not phase_run.forced:
            raise BadReply("Grove stopped each time that it interpreted this turn.")
        with phase_run.write() as tx:
            for part in parts:
                count = part.thread.attempts + 1
                update = {"attempts": count, "attempted_at": tx.now, "failed_turns": len(part.span)}
                if count >= _SPLIT_AFTER:
                    update["batch_turns"] = halved(len(part.shown))
                amend(tx, part.thread, update)

    def _withdraw_attempt(
        self, phase_run: PhaseRun, parts: Sequence[BatchPart], fields: set[str]
    ) -> None:
        with phase_run.write() as tx:
            for part in parts:
                amend(tx, part.thread, part.thread.model_dump(include=fields))

    def _failed(self, phase_run: PhaseRun, parts: list[BatchPart], error: Exception) -> None:
        if len(parts) > 1:
            # Nobody knows whose fault it was. With `failed_turns` left set, each now goes alone.
            self._withdraw_attempt(phase_run, parts, _ATTEMPT - {"failed_turns"})
            return
        if isinstance(error, Conflict):
            return  # a working agent took it meanwhile, or some of it was forgotten
        self._record_failure(phase_run, parts[0], str(error))
        if isinstance(error, RequestRefused) and not parts[0].thread.attempts:
            self._refused.add(parts[0].thread.key)
            if len(self._refused) >= _REFUSALS_IN_A_ROW:
                advice = "Mend the settings and restart, or run `grove run update`."
                raise ModelOutage(f"Every request is refused. {error}", advice, _REFUSED_PAUSE)

    def _record_failure(self, phase_run: PhaseRun, part: BatchPart, cause: str) -> None:
        thread, source = part.thread, part.shown[0].source
        attempts = thread.attempts + 1
        parked = len(part.shown) == 1 and attempts >= _PARK_AFTER
        phase_run.error = cause
        phase_run.counts.update(failed=1)
        with phase_run.write() as tx:
            if not amend(tx, thread, {"parked": parked}):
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
