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
from grove.phases.extract.doubles import retire_doubles
from grove.phases.extract.excerpt import STEP
from grove.phases.phase import Context
from grove.phases.update.declined import close_if_retried
from grove.phases.update.digest import digest_of
from grove.phases.update.judging import awaits_judgement, extracted_from, with_own_quotes
from grove.store import Tx
from grove.store.failures import close_failure

PHASE = "update"
_CONTEXT_TURNS = 4
_CONTEXT_REACH = 40
_RELATED = 25
_DIRECTED = 15
_RECENT_RECEIPTS = 50
_LONGEST_SPAN = 2_000  # turns of one conversation, behind a digest
_DIGEST_CONVERSATIONS = 10  # so that the batch's name stays within its limit
_DIGEST_RELATED = 15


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
        waiting = self._waiting_for(graph)
        return self.cut(graph.tx, waiting[0]) if waiting else PendingBatch(batch=None)

    def next_digest(self, graph: Graph) -> PendingBatch:
        """Digests are short, so one batch holds several conversations of the same readers."""
        tx, waiting = graph.tx, self._waiting_for(graph)
        if not waiting:
            return PendingBatch(batch=None)
        first, room = waiting[0], self._settings.batch_characters
        alike = [t for t in waiting if (t.project, t.audience) == (first.project, first.audience)]
        names: list[str] = []
        turns: list[Turn] = []
        context: list[Turn] = []
        for thread in alike[:_DIGEST_CONVERSATIONS]:
            span = tx.turns.after(thread.key, thread.cursor, _LONGEST_SPAN)
            whole = digest_of(span)
            fitting = _fitting(whole, room)
            if not span or (names and _size(whole) > room):
                continue
            last = span[-1] if len(fitting) == len(whole) else fitting[-1]
            names.append(_batch_name(thread, last))
            turns += fitting
            context += digest_of(_earlier_speech(tx, thread))[-1:] if fitting else []
            room -= _size(fitting)
        if not names:
            return PendingBatch(batch=None)
        batch = self._batch(tx, first, "+".join(names), turns, context)
        # What structure proves needs no judging, and would only take up room.
        related = [record for record in batch.related if not record.extracted]
        return batch.model_copy(update={"related": related[:_DIGEST_RELATED]})

    def cut(self, tx: Tx, thread: ConversationState) -> PendingBatch:
        turns = self._turns(tx, thread)
        if not turns:
            return PendingBatch(batch=None)
        name = _batch_name(thread, turns[-1])
        return self._batch(tx, thread, name, turns, _earlier_speech(tx, thread))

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
            quotable |= {turn.id: turn for turn in (*_earlier_speech(tx, thread), *turns)}
            threads.append(thread)
            self._advance(tx, thread, turns)
            close_failure(tx, PHASE, thread.key)
            close_if_retried(tx, thread)
        if len({(thread.project, thread.audience) for thread in threads}) > 1:
            raise _no_such_batch(batch)
        graph, project = self._graph(tx, threads[0]), threads[0].project
        within = replace(
            submission,
            changes=with_own_quotes(graph, submission.changes, quotable),
            caller=submission.caller.within(project),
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
                self._advance(tx, thread, turns)

    def retry(self, tx: Tx, failure: Failure) -> None:
        if thread := tx.threads.get(failure.key):
            fresh = {"parked": False, "attempts": 0, "attempted_at": None}
            tx.threads.put(thread.key, thread.model_copy(update=fresh))

    def _turns(self, tx: Tx, thread: ConversationState) -> list[Turn]:
        most = min(thread.batch_turns or self._settings.batch_turns, self._settings.batch_turns)
        turns = tx.turns.after(thread.key, thread.cursor, most)
        return _fitting(turns, self._settings.batch_characters)

    def _waiting_for(self, graph: Graph) -> list[ConversationState]:
        return live_first([t for t in self.waiting(graph.tx) if sees_thread(graph.caller, t)])

    def _graph(self, tx: Tx, thread: ConversationState) -> Graph:
        """Shows nothing that a reader of the conversation may not see."""
        reader = seeing_kept(self._context.store, audience_reader(thread))
        return Graph(tx, self._context.ontology, reader, project=thread.project)

    def _batch(
        self, tx: Tx, thread: ConversationState, name: str, turns: list[Turn], context: list[Turn]
    ) -> PendingBatch:
        graph = self._graph(tx, thread)
        extracted = extracted_from(graph, turns)
        noted = {record.id: record for record in extracted if awaits_judgement(record)}
        related = {r.id: r for r in (*extracted, *self._related(graph, thread.project, turns))}
        return PendingBatch(
            batch=name,
            project=thread.project,
            turns=turns,
            context=context,
            related=[record for record in related.values() if record.id not in noted],
            noted=list(noted.values()),
        )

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
        most = min(max(last - thread.cursor, 0), _LONGEST_SPAN)
        turns = [t for t in tx.turns.after(thread.key, thread.cursor, most) if t.seq <= last]
        if not turns or turns[-1].seq != last:
            raise Conflict("The batch's turns have changed. Fetch the pending batch again.")
        return thread, turns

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


def _batch_name(thread: ConversationState, last: Turn) -> str:
    return f"{thread.key}.{thread.cursor}.{last.seq}"


def _no_such_batch(batch: str) -> InvalidInput:
    return InvalidInput(f"There is no batch {batch[:80]!r}. Use the one from /v1/pending.")


def _size(turns: Sequence[Turn]) -> int:
    return sum(prompt_size(turn.role, turn.text, turn.source.locator) for turn in turns)


def _fitting(turns: list[Turn], room: int) -> list[Turn]:
    """The first turns that fit, and the very first even if it does not."""
    for count, turn in enumerate(turns):
        room -= _size([turn])
        if count and room < 0:
            return turns[:count]
    return turns


def _earlier_speech(tx: Tx, thread: ConversationState) -> list[Turn]:
    earlier = tx.turns.before(thread.key, thread.cursor + 1, _CONTEXT_REACH)
    return [turn for turn in earlier if turn.role != "tool"][-_CONTEXT_TURNS:]
