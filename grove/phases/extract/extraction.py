"""Runs the extractors over each new turn, exactly once."""

import math
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from grove.core.callers import GROVE, audience_reader
from grove.core.changes import Put, Receipt
from grove.core.conversation_summary import SUBAGENT
from grove.core.errors import StoreUnavailable
from grove.core.failures import Failure, NewFailure
from grove.core.ids import RecordId
from grove.core.logging import log
from grove.core.turns import ConversationState, Turn
from grove.graph import Graph
from grove.graph.kept import seeing_kept
from grove.graph.write import Submission, WriteOrigin
from grove.phases.extract import withdrawals
from grove.phases.extract.admission import admitted, keeps_its_audience
from grove.phases.extract.cursor import Overtaken, UnextractedTurns, extracted_to, rewind
from grove.phases.extract.doubles import without_decided
from grove.phases.extract.excerpt import STEP, Excerpt, Extractor, Finding
from grove.phases.extract.merged import settle_merges
from grove.phases.phase import Context
from grove.store import Tx
from grove.store.failures import close_failure, record_failure

_FINDINGS_A_COMMIT = 200  # so that other writers do not wait long


def reopen(tx: Tx, turns: Sequence[Turn]) -> None:
    """Has turns read again that were corrected."""
    rewind(tx, min(turn.seq for turn in turns) - 1)


@dataclass(slots=True)
class _Outcome:
    """What one excerpt gave, until it is stored."""

    conversation: ConversationState
    turns: list[Turn]
    findings: list[Finding] = field(default_factory=list)
    cited: dict[str, Turn] = field(default_factory=dict)
    is_looked_for: bool = False  # later excerpts must be able to find its records
    error: Exception | None = None


class Extraction:
    """The step of the update phase that needs no model.

    It takes no lease, and so goes on while the model is down. The cursor is checked and moved in
    the transaction that stores the records, which is all that two daemons need.
    """

    def __init__(
        self, context: Context, extractors: Sequence[Extractor], mend_turns: Callable[[], None]
    ) -> None:
        self._mend_turns = mend_turns
        self._context = context
        self.extractors = list(extractors)
        self._running = threading.Lock()

    def backlog(self, tx: Tx) -> int:
        """At most this many turns wait."""
        return tx.head.seq - extracted_to(tx) if self._context.settings.update.extract else 0

    def catch_up(
        self,
        on_receipt: Callable[[Receipt], object] = lambda _: None,
        run: str | None = None,
        *,
        seconds: float | None = None,
    ) -> None:
        """Reads all the turns that are stored by now, or about as many as `seconds` allow."""
        if not self._context.settings.update.extract:
            return
        self._mend_turns()  # an earlier release filed agents' words under the person
        # A caller in a hurry only wants progress, which another thread may be making.
        if not self._running.acquire(timeout=seconds or -1):
            return
        try:
            settle_merges(self._context)
            deadline = time.monotonic() + (seconds or math.inf)
            with self._context.store.read() as tx:
                last = tx.head.seq  # so that it ends, however fast the logs grow
            while self._read_page(last, on_receipt, run) and time.monotonic() < deadline:
                pass
        finally:
            self._running.release()

    def retry(self, tx: Tx, failure: Failure) -> None:
        for first in tx.turns.after(failure.key, 0, 1):
            rewind(tx, first.seq - 1)
        close_failure(tx, STEP, failure.key)

    def _read_page(
        self, last: int, on_receipt: Callable[[Receipt], object], run: str | None
    ) -> bool:
        """False if there is no more to do."""
        with self._context.store.read() as tx:
            page = UnextractedTurns(tx)
        if page.cursor >= last:
            return False
        try:
            for outcomes, end in self._commits(page):
                for receipt in self._store(page, outcomes, end, run):
                    on_receipt(receipt)
        except Overtaken:
            pass  # the next page starts where the cursor now is
        return self._context.throttle.carry_on()

    def _commits(self, page: UnextractedTurns) -> Iterator[tuple[list[_Outcome], int]]:
        """The outcomes to store together, each time with the seq that the cursor then reaches."""
        held: list[_Outcome] = []
        for key, group in groupby(page.turns, lambda turn: turn.thread):
            if not self._context.throttle.carry_on():
                return
            conversation = page.conversations.get(key)
            if conversation is None or not self._is_read(conversation):
                continue
            outcome = _Outcome(conversation, list(group))
            try:
                self._find(outcome)
            except StoreUnavailable:
                raise
            except Exception as error:  # one conversation must not hold up all the others
                log.exception("extraction_crashed", conversation=conversation.conversation)
                outcome.findings, outcome.error = [], error
            held.append(outcome)
            is_full = sum(len(each.findings) for each in held) >= _FINDINGS_A_COMMIT
            if outcome.is_looked_for or is_full:
                yield held, outcome.turns[-1].seq
                held = []
        if page.cursor < page.end:
            yield held, page.end

    def _is_read(self, conversation: ConversationState) -> bool:
        """A subagent's errand holds no word of a person's."""
        with self._context.store.read() as tx:
            ignored = self._context.projects.ignores(tx, conversation.project)
        return not ignored and SUBAGENT not in conversation.conversation

    def _find(self, outcome: _Outcome) -> None:
        context, conversation = self._context, outcome.conversation
        with context.store.read() as tx:
            projects = tx.merges.with_same_readers(conversation.project)
            reader = seeing_kept(context.store, audience_reader(conversation, projects))
            graph = Graph(tx, context.ontology, reader, project=conversation.project)
            excerpt = Excerpt(conversation, outcome.turns, graph)
            if conversation.off_the_record:
                outcome.findings = withdrawals.off_the_record(excerpt)
            else:
                found = [finding for extract in self.extractors for finding in extract(excerpt)]
                found = [finding for finding in found if keeps_its_audience(finding, conversation)]
                outcome.findings = withdrawals.misheard(excerpt) + without_decided(graph, found)
                outcome.is_looked_for = _makes_a_note_or_a_task(graph, found)
            own = {turn.id: turn for turn in outcome.turns}
            wanted = {e.locator or "" for each in outcome.findings for e in each.change.evidence}
            outcome.cited = own | tx.turns.by_id(wanted - own.keys())

    def _store(
        self, page: UnextractedTurns, outcomes: list[_Outcome], end: int, run: str | None
    ) -> list[Receipt]:
        """The records, their receipts, any failures and the cursor, all or nothing."""
        try:
            with self._context.store.write() as tx:
                page.check(tx)
                receipts = self._write(tx, outcomes, run)
                page.advance(tx, end)
        except (Overtaken, StoreUnavailable):
            raise
        except Exception as error:
            if not any(outcome.findings for outcome in outcomes):
                raise
            log.exception("extraction_crashed")
            return self._store_apart(page, outcomes, end, run, error)
        return receipts

    def _store_apart(
        self,
        page: UnextractedTurns,
        outcomes: list[_Outcome],
        end: int,
        run: str | None,
        error: Exception,
    ) -> list[Receipt]:
        """One at a time, so that only the conversation at fault is blamed."""
        if len(outcomes) == 1:
            outcomes[0].findings, outcomes[0].error = [], error
            return self._store(page, outcomes, end, run)
        ends = [*(outcome.turns[-1].seq for outcome in outcomes[:-1]), end]
        steps = zip(outcomes, ends, strict=True)
        return [receipt for one, seq in steps for receipt in self._store(page, [one], seq, run)]

    def _write(self, tx: Tx, outcomes: list[_Outcome], run: str | None) -> list[Receipt]:
        findings: dict[str, list[Finding]] = {}
        cited: dict[str, Turn] = {}
        for outcome in outcomes:
            findings.setdefault(outcome.conversation.project, []).extend(outcome.findings)
            cited |= outcome.cited
            if outcome.error:
                record_failure(tx, _failure(outcome.conversation, outcome.turns[0], outcome.error))
        receipts = []
        for project, found in findings.items():
            if new := admitted(tx, self._context.ontology, found):
                submission = Submission(
                    [finding.change for finding in new],
                    GROVE,
                    WriteOrigin.EXTRACTION,
                    project,
                    author=STEP,
                    run=run,
                    turns=cited,
                    noted=frozenset(index for index, finding in enumerate(new) if finding.noted),
                )
                receipts.append(self._context.reconciler.apply(tx, submission))
        return receipts


def _makes_a_note_or_a_task(graph: Graph, findings: list[Finding]) -> bool:
    """Extractors look for these, to strengthen or close them. The rest can wait for company."""
    puts = [(f.change.id or "", f.noted) for f in findings if isinstance(f.change, Put)]
    tasks = [id for id, _ in puts if RecordId.split(id).type == "task"]
    notes = {id for id, noted in puts if noted}
    return bool(tasks) or len(graph.records(notes)) < len(notes)


def _failure(conversation: ConversationState, first: Turn, error: Exception) -> NewFailure:
    return NewFailure(
        phase=STEP,
        key=conversation.key,
        source=first.source.path,
        line=first.source.line,
        project=conversation.project,
        owner=None if conversation.shared else conversation.owner,
        # The message is left out, since it may quote stored text.
        error=f"{type(error).__name__} in Grove itself, so some turns gave no records.",
        next_step="The turns are stored and searchable. Report it, and retry after an upgrade.",
    )
