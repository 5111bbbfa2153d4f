"""Cuts a conversation's uninterpreted turns into batches, and moves its update cursor."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from grove.core.callers import Caller, audience_reader
from grove.core.changes import Receipt
from grove.core.errors import Conflict, InvalidInput
from grove.core.failures import Failure
from grove.core.records import Record
from grove.core.schemas.reads import PendingBatch
from grove.core.turns import UNTRIED, ConversationState, Turn, prompt_size
from grove.core.values import Standing
from grove.graph import Graph
from grove.graph.kept import seeing_kept
from grove.graph.write import Submission
from grove.phases.extract.extraction import STEP
from grove.phases.phase import Context
from grove.phases.update.declined import close_if_retried
from grove.store import Tx
from grove.store.failures import close_failure

PHASE = "update"
_CONTEXT_TURNS = 4
_CONTEXT_REACH = 40
_RELATED = 25
_DIRECTED = 15
_RECENT_RECEIPTS = 50


def sees_thread(caller: Caller, thread: ConversationState) -> bool:
    return caller.sees_turn(thread.project, thread.audience)


def live_first(threads: Sequence[ConversationState]) -> list[ConversationState]:
    return sorted(threads, key=lambda thread: thread.last_turn_at, reverse=True)


class Batches:
    """The update phase and a working agent take batches by the same rules and the same cursor."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._settings = context.settings.update

    def waiting(self, tx: Tx) -> list[ConversationState]:
        """The conversations with turns to interpret, but for those of ignored projects."""
        threads = tx.threads.with_pending()
        projects = {thread.project for thread in threads}
        ignored = {slug for slug in projects if self._context.projects.ignores(tx, slug)}
        return [thread for thread in threads if thread.project not in ignored]

    def next_for(self, graph: Graph) -> PendingBatch:
        waiting = [t for t in self.waiting(graph.tx) if sees_thread(graph.caller, t)]
        return self.cut(graph.tx, live_first(waiting)[0]) if waiting else PendingBatch(batch=None)

    def cut(self, tx: Tx, thread: ConversationState) -> PendingBatch:
        turns = self._turns(tx, thread)
        if not turns:
            return PendingBatch(batch=None)
        reader = seeing_kept(self._context.store, audience_reader(thread))
        graph = Graph(tx, self._context.ontology, reader)
        return PendingBatch(
            batch=f"{thread.key}.{thread.cursor}.{turns[-1].seq}",
            project=thread.project,
            turns=turns,
            context=_earlier_speech(tx, thread),
            related=self._related(graph, thread.project, turns),
        )

    def commit(self, tx: Tx, batch: str, submission: Submission) -> Receipt:
        """The changes, their receipt and the cursor, all or nothing."""
        reconciler = self._context.reconciler
        first = reconciler.replay(
            tx, submission.caller, submission.operation_id, submission.payload
        )
        if first:
            return first
        thread, last = self._claim(tx, submission.caller, batch)
        # Read again, since a turn may have been forgotten while it was being interpreted.
        span = tx.turns.after(thread.key, thread.cursor, self._settings.batch_turns)
        turns = [turn for turn in span if turn.seq <= last]
        if not turns or turns[-1].seq != last:
            raise Conflict("The batch's turns have changed. Fetch the pending batch again.")
        quotable = {turn.id: turn for turn in (*_earlier_speech(tx, thread), *turns)}
        within = submission.caller.within(thread.project)
        receipt = reconciler.apply(
            tx, replace(submission, caller=within, project=thread.project, turns=quotable)
        )
        self._advance(tx, thread, turns)
        close_failure(tx, PHASE, thread.key)
        close_if_retried(tx, thread)
        return receipt

    def skip(self, tx: Tx, failure: Failure) -> None:
        """Moves past the batch that failed. Its turns stay searchable."""
        thread = tx.threads.get(failure.key)
        if thread and thread.failed_turns:
            turns = tx.turns.after(thread.key, thread.cursor, thread.failed_turns)
            if turns:
                self._advance(tx, thread, turns)

    def retry(self, tx: Tx, failure: Failure) -> None:
        if thread := tx.threads.get(failure.key):
            fresh = {"parked": False, "attempts": 0, "attempted_at": None}
            tx.threads.put(thread.key, thread.model_copy(update=fresh))

    def _turns(self, tx: Tx, thread: ConversationState) -> list[Turn]:
        most = min(thread.batch_turns or self._settings.batch_turns, self._settings.batch_turns)
        turns: list[Turn] = []
        size = 0
        for turn in tx.turns.after(thread.key, thread.cursor, most):
            size += prompt_size(turn.role, turn.text, turn.source.locator)
            if turns and size > self._settings.batch_characters:
                break
            turns.append(turn)
        return turns

    def _related(self, graph: Graph, project: str, turns: list[Turn]) -> list[Record]:
        """Rule 6: what was lately directed is shown, so that it is not made a second time."""
        receipts = graph.tx.receipts.latest([project], _RECENT_RECEIPTS)
        directed = [receipt for receipt in receipts if receipt.author != STEP]
        written = [item.record for receipt in directed for item in receipt.items if item.revision]
        recent = graph.detailed(list(dict.fromkeys(filter(None, written)))[:_DIRECTED])
        speech = [turn.text for turn in turns if turn.role != "tool" or turn.source.locator]
        similar = self._context.recaller.related(graph, "\n".join(speech), _RELATED)
        records = {record.id: record for record in similar} | recent
        return [record for record in records.values() if record.standing is not Standing.RETRACTED]

    def _claim(self, tx: Tx, caller: Caller, batch: str) -> tuple[ConversationState, int]:
        key, *numbers = batch.split(".")
        thread = tx.threads.get(key)
        well_formed = len(numbers) == 2 and all(number.isdecimal() for number in numbers)
        if not well_formed or thread is None or not sees_thread(caller, thread):
            raise InvalidInput(f"There is no batch {batch[:80]!r}. Use the one from /v1/pending.")
        if thread.cursor != int(numbers[0]):
            raise Conflict("The batch has been interpreted already. Fetch the next pending batch.")
        return thread, int(numbers[1])

    def _advance(self, tx: Tx, thread: ConversationState, turns: list[Turn]) -> None:
        # After a split, batches grow back by steps, in case the bad turn is still ahead.
        grown = thread.batch_turns and thread.batch_turns * 2
        update: dict[str, Any] = {
            "cursor": turns[-1].seq,
            "pending": max(thread.pending - len(turns), 0),
            "batch_turns": grown if grown and grown < self._settings.batch_turns else None,
            **UNTRIED,
        }
        tx.threads.put(thread.key, thread.model_copy(update=update))


def _earlier_speech(tx: Tx, thread: ConversationState) -> list[Turn]:
    earlier = tx.turns.before(thread.key, thread.cursor + 1, _CONTEXT_REACH)
    return [turn for turn in earlier if turn.role != "tool"][-_CONTEXT_TURNS:]
