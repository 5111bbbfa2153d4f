"""Cuts a conversation's uninterpreted turns into batches, and moves its update cursor."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from grove.core.callers import GROVE, Caller, audience_reader
from grove.core.changes import Receipt
from grove.core.errors import Conflict, InvalidInput
from grove.core.failures import Failure
from grove.core.record_lists import OPEN_BLOCKERS
from grove.core.records import Record
from grove.core.schemas.reads import PendingBatch
from grove.core.turns import ConversationState, Turn
from grove.core.values import Standing
from grove.graph import Graph
from grove.graph.kept import seeing_kept
from grove.graph.lookups import records_citing
from grove.graph.record_lists import from_list
from grove.graph.write import Submission
from grove.phases.extract.doubles import retire_doubles
from grove.phases.extract.excerpt import STEP
from grove.phases.phase import Context
from grove.phases.update.choosing import LOOK_AHEAD
from grove.phases.update.cursor import advance
from grove.phases.update.declined import close_if_retried
from grove.phases.update.judging import awaits_judgement, extracted_from, with_own_quotes
from grove.phases.update.packing import (
    LONGEST_SPAN,
    BatchPart,
    Limits,
    earlier_speech,
    fitting,
    pack,
)
from grove.phases.update.queue import oldest_first, waiting_projects
from grove.store import Tx
from grove.store.failures import close_failure

PHASE = "update"
_RELATED = 25
_DIRECTED = 15
_BLOCKERS = 5
MOST_RELATED = _RELATED + _DIRECTED + _BLOCKERS
_RECENT_RECEIPTS = 50
_DIGEST_CONVERSATIONS = 10  # so that the batch's name stays within its limit
_DIGEST_RELATED = 15


def sees_thread(caller: Caller, thread: ConversationState) -> bool:
    return caller.sees_turn(thread.project, thread.audience)


def batch_name(parts: Sequence[BatchPart]) -> str:
    return "+".join(part.name for part in parts)


class Batches:
    """The update phase and a working agent take batches by the same rules and the same cursor."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._settings = context.settings.update

    def next_for(self, graph: Graph) -> PendingBatch:
        """The next turns of one conversation, whole."""
        tx, settings = graph.tx, self._settings
        for thread in self._waiting_for(graph):
            most = min(thread.batch_turns or settings.batch_turns, settings.batch_turns)
            waiting = tx.turns.after(thread.key, thread.cursor, most)
            if turns := fitting(waiting, settings.batch_characters):
                return self._batch(
                    tx, [BatchPart(thread, turns, turns, earlier_speech(tx, thread))]
                )
        return PendingBatch(batch=None)

    def next_digest(self, graph: Graph) -> PendingBatch:
        """Digests are short, so one batch holds several conversations of the same readers."""
        waiting = list(islice(self._waiting_for(graph), LOOK_AHEAD))
        alike = [thread for thread in waiting if _readers(thread) == _readers(waiting[0])]
        limits = Limits(self._settings.batch_characters, _DIGEST_CONVERSATIONS)
        parts = pack(graph.tx, alike, limits)
        if not parts:
            return PendingBatch(batch=None)
        batch = self._batch(graph.tx, parts)
        # What structure proves needs no judging, and would only take up room.
        related = [record for record in batch.related if not record.extracted]
        return batch.model_copy(update={"related": related[:_DIGEST_RELATED]})

    def shown(self, tx: Tx, parts: Sequence[BatchPart]) -> PendingBatch:
        """For the model. On a second reading, the first one's records come first."""
        batch = self._batch(tx, parts)
        again = [turn.id for part in parts if part.thread.read_to for turn in part.span]
        citing = records_citing(self.graph_of(tx, parts[0].thread), again) if again else []
        first = [record for record in citing if not record.extracted]
        related = {record.id: record for record in (*first, *batch.related)}
        return batch.model_copy(update={"related": list(related.values())})

    def pass_over(self, tx: Tx, part: BatchPart) -> bool:
        """For turns with nothing new. False if they have changed since they were looked at."""
        try:
            thread, turns = self._claim(tx, GROVE, part.name)
        except (Conflict, InvalidInput):
            return False
        self._consume(tx, thread, turns)
        return True

    def commit(self, tx: Tx, batch: str, submission: Submission) -> Receipt:
        """The changes, their receipt and the cursor, all or nothing."""
        reconciler = self._context.reconciler
        first = reconciler.replay(
            tx, submission.caller, submission.operation_id, submission.payload
        )
        if first:
            return first
        quotable: dict[str, Turn] = {}
        threads = []
        for name in batch.split("+"):
            thread, turns = self._claim(tx, submission.caller, name)
            quotable |= {turn.id: turn for turn in (*earlier_speech(tx, thread), *turns)}
            threads.append(thread)
            self._consume(tx, thread, turns)
        if len({_readers(thread) for thread in threads}) > 1:
            raise _no_such_batch(batch)
        graph, project = self.graph_of(tx, threads[0]), threads[0].project
        within = replace(
            submission,
            changes=with_own_quotes(graph, submission.changes, quotable),
            caller=submission.caller.within(*tx.merges.with_same_readers(project)),
            project=project,
            turns=quotable,
        )
        receipt = reconciler.apply(tx, within)
        retire_doubles(reconciler, tx, graph.caller, receipt)
        return receipt

    def skip(self, tx: Tx, failure: Failure) -> None:
        """Moves past the batch that failed. Its turns stay searchable."""
        thread = tx.threads.get(failure.key)
        if thread and thread.failed_turns:
            turns = tx.turns.after(thread.key, thread.cursor, thread.failed_turns)
            if turns:
                advance(tx, thread, turns, self._settings.batch_turns)

    def retry(self, tx: Tx, failure: Failure) -> None:
        if thread := tx.threads.get(failure.key):
            fresh = {"parked": False, "attempts": 0, "attempted_at": None}
            tx.threads.put(thread.key, thread.model_copy(update=fresh))

    def _consume(self, tx: Tx, thread: ConversationState, turns: list[Turn]) -> None:
        advance(tx, thread, turns, self._settings.batch_turns)
        close_failure(tx, PHASE, thread.key)
        close_if_retried(tx, thread)

    def _waiting_for(self, graph: Graph) -> Iterator[ConversationState]:
        for slugs in waiting_projects(graph.tx, self._context.projects, graph.caller):
            waiting = oldest_first(graph.tx, slugs, {})
            yield from (thread for thread in waiting if sees_thread(graph.caller, thread))

    def graph_of(self, tx: Tx, thread: ConversationState) -> Graph:
        """Shows nothing that a reader of the conversation may not see."""
        members = tx.merges.with_same_readers(thread.project)
        reader = seeing_kept(self._context.store, audience_reader(thread, members))
        return Graph(tx, self._context.ontology, reader, project=thread.project)

    def _batch(self, tx: Tx, parts: Sequence[BatchPart]) -> PendingBatch:
        thread = parts[0].thread
        graph = self.graph_of(tx, thread)
        turns = [turn for part in parts for turn in part.shown]
        extracted = extracted_from(graph, turns)
        noted = {record.id: record for record in extracted if awaits_judgement(record)}
        related = {r.id: r for r in (*extracted, *self._related(graph, thread.project, turns))}
        return PendingBatch(
            batch=batch_name(parts),
            project=tx.merges.head(thread.project, graph.caller),
            turns=turns,
            context=[turn for part in parts for turn in part.context],
            related=[record for record in related.values() if record.id not in noted],
            noted=list(noted.values()),
        )

    def _related(self, graph: Graph, project: str, turns: list[Turn]) -> list[Record]:
        """Rule 6: what was lately directed is shown, so that it is not made a second time."""
        receipts = graph.tx.receipts.latest([project], _RECENT_RECEIPTS)
        directed = [receipt for receipt in receipts if receipt.author != STEP]
        written = [item.record for receipt in directed for item in receipt.items if item.revision]
        recent = graph.abridged().detailed(list(dict.fromkeys(filter(None, written)))[:_DIRECTED])
        speech = [turn.text for turn in turns if turn.role != "tool" or turn.source.locator]
        similar = self._context.recaller.related(graph, "\n".join(speech), _RELATED)
        records = {record.id: record for record in similar if not _is_old_work(record)} | recent
        # A few words in a long batch may end a blocker, and a search would miss it.
        blockers = (r for r in from_list(graph, OPEN_BLOCKERS, _BLOCKERS) if r.active)
        records = {record.id: record for record in islice(blockers, _BLOCKERS)} | records
        return [record for record in records.values() if record.standing is not Standing.RETRACTED]

    def _claim(self, tx: Tx, caller: Caller, batch: str) -> tuple[ConversationState, list[Turn]]:
        key, *numbers = batch.split(".")
        thread = tx.threads.get(key)
        well_formed = len(numbers) == 2 and all(number.isdecimal() for number in numbers)
        if not well_formed or thread is None or not sees_thread(caller, thread):
            raise _no_such_batch(batch)
        if thread.cursor != int(numbers[0]):
            raise Conflict("The batch has been interpreted already. Fetch the next pending batch.")
        # Read again, since a turn may have been forgotten while it was being interpreted.
        last = int(numbers[1])
        most = min(max(last - thread.cursor, 0), LONGEST_SPAN)
        turns = [t for t in tx.turns.after(thread.key, thread.cursor, most) if t.seq <= last]
        if not turns or turns[-1].seq != last:
            raise Conflict("The batch's turns have changed. Fetch the pending batch again.")
        return thread, turns


def _is_old_work(record: Record) -> bool:
    return record.extracted and record.type in ("event", "system")


def _readers(thread: ConversationState) -> tuple[str, str]:
    return thread.project, thread.audience


def _no_such_batch(batch: str) -> InvalidInput:
    return InvalidInput(f"There is no batch {batch[:80]!r}. Use the one from /v1/pending.")
