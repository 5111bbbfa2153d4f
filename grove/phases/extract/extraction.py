"""Runs the extractors over each new turn, exactly once."""

import threading
from collections.abc import Callable, Sequence
from itertools import groupby

from grove.core.callers import GROVE, audience_reader
from grove.core.changes import Receipt, Retract
from grove.core.conversation_summary import SUBAGENT
from grove.core.errors import StoreUnavailable
from grove.core.failures import Failure, NewFailure
from grove.core.logging import log
from grove.core.revisions import Revision
from grove.core.turn_details import TurnKind
from grove.core.turns import ConversationState, Turn
from grove.core.values import Value
from grove.graph import Graph
from grove.graph.kept import seeing_kept
from grove.graph.write import Origin, Submission
from grove.phases.extract.admission import admitted
from grove.phases.extract.excerpt import Excerpt, Extractor, Finding, citing
from grove.phases.extract.structure import structure_extractors
from grove.phases.phase import Context
from grove.store import StoredKind, Tx
from grove.store.failures import close_failure, record_failure
from grove.store.policies import only_if_empty

STEP = "extract"  # the author of its revisions, and its name in the failure ledger
_PAGE = 2_000
_OFF_THE_RECORD = "its conversation is off the record"
_NOT_A_PERSONS = "no person typed these words"
_NOT_TYPED = (TurnKind.RELAYED, TurnKind.PASTED, TurnKind.PLAN)


class ExtractionCursor(Value):
    seq: int = 0  # of the last turn read, in any conversation


CURSOR = StoredKind("extraction", ExtractionCursor, merge=only_if_empty, forget=None)
_KEY = "cursor"


def extracted_to(tx: Tx) -> int:
    return (CURSOR.on(tx.session).get(_KEY) or ExtractionCursor()).seq


def rewind(tx: Tx, seq: int = 0) -> None:
    """Has the turns after `seq` read again. What they gave before is not doubled."""
    CURSOR.on(tx.session).put(_KEY, ExtractionCursor(seq=min(seq, extracted_to(tx))))


def reopen(tx: Tx, turns: Sequence[Turn]) -> None:
    """Has turns read again that were corrected."""
    rewind(tx, min(turn.seq for turn in turns) - 1)


class _Overtaken(Exception):
    """Another process moved the cursor, or history changed, since the turns were read."""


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
        self.extractors = [*structure_extractors(context.settings), *extractors]
        self._running = threading.Lock()

    def backlog(self, tx: Tx) -> int:
        """At most this many turns wait."""
        return tx.head.seq - extracted_to(tx) if self._context.settings.update.extract else 0

    def catch_up(
        self, on_receipt: Callable[[Receipt], object] | None = None, run: str | None = None
    ) -> None:
        """Reads all the turns that are stored by now."""
        if not self._context.settings.update.extract:
            return
        self._mend_turns()  # an earlier release filed agents' words under the person
        with self._running:
            with self._context.store.read() as tx:
                last = tx.head.seq  # so that it ends, however fast the logs grow
            while self._context.throttle.carry_on():
                with self._context.store.read() as tx:
                    page = _Page(tx)
                if page.cursor >= last:
                    return
                try:
                    self._read(page, on_receipt or (lambda _: None), run)
                except _Overtaken:
                    continue

    def retry(self, tx: Tx, failure: Failure) -> None:
        for first in tx.turns.after(failure.key, 0, 1):
            rewind(tx, first.seq - 1)
        close_failure(tx, STEP, failure.key)

    def _read(
        self, page: "_Page", on_receipt: Callable[[Receipt], object], run: str | None
    ) -> None:
        store = self._context.store
        for key, group in groupby(page.turns, lambda turn: turn.thread):
            turns, conversation = list(group), page.conversations.get(key)
            if not self._context.throttle.carry_on():
                return
            if conversation is None or not self._is_read(conversation):
                continue
            try:
                findings, cited = self._find(conversation, turns)
                if not findings:
                    continue
                with store.write() as tx:
                    page.check(tx)
                    receipt = self._write(tx, conversation, findings, cited, run)
                    page.advance(tx, turns[-1].seq)
            except (_Overtaken, StoreUnavailable):
                raise
            except Exception as error:  # one conversation must not hold up all the others
                log.exception("extraction_crashed", conversation=conversation.conversation)
                with store.write() as tx:
                    page.check(tx)
                    record_failure(tx, _failure(conversation, turns[0], error))
                    page.advance(tx, turns[-1].seq)
                continue
            if receipt:
                on_receipt(receipt)
        if page.cursor < page.end:
            with store.write() as tx:
                page.check(tx)
                page.advance(tx, page.end)

    def _is_read(self, conversation: ConversationState) -> bool:
        """A subagent's errand holds no word of a person's."""
        with self._context.store.read() as tx:
            ignored = self._context.projects.ignores(tx, conversation.project)
        return not ignored and SUBAGENT not in conversation.conversation

    def _find(
        self, conversation: ConversationState, turns: list[Turn]
    ) -> tuple[list[Finding], dict[str, Turn]]:
        """The findings, and the turns that they cite."""
        context = self._context
        reader = seeing_kept(context.store, audience_reader(conversation))
        with context.store.read() as tx:
            graph = Graph(tx, context.ontology, reader, project=conversation.project)
            excerpt = Excerpt(conversation, turns, graph)
            if conversation.off_the_record:
                findings = _withdrawals(excerpt)
            else:
                findings = _misheard(excerpt)
                findings += [found for extract in self.extractors for found in extract(excerpt)]
            cited = {turn.id: turn for turn in turns}
            wanted = {item.locator or "" for found in findings for item in found.change.evidence}
            return findings, cited | tx.turns.by_id(wanted - cited.keys())

    def _write(
        self,
        tx: Tx,
        conversation: ConversationState,
        findings: list[Finding],
        cited: dict[str, Turn],
        run: str | None,
    ) -> Receipt | None:
        if not conversation.off_the_record:
            findings = admitted(tx, self._context.ontology, conversation, findings)
        if not findings:
            return None
        submission = Submission(
            [finding.change for finding in findings],
            GROVE,
            Origin.EXTRACTION,
            conversation.project,
            author=STEP,
            run=run,
            turns=cited,
            noted=frozenset(index for index, finding in enumerate(findings) if finding.noted),
        )
        return self._context.reconciler.apply(tx, submission)


class _Page:
    """The next turns after the cursor, and what must still hold when their records are stored."""

    def __init__(self, tx: Tx) -> None:
        head = tx.head
        self._epoch = head.epoch
        self.cursor = extracted_to(tx)
        self.turns = tx.turns.page(GROVE, self.cursor, _PAGE) if self.cursor < head.seq else []
        self.conversations = tx.threads.get_many({turn.thread for turn in self.turns})
        last = self.turns[-1].seq if self.turns else 0
        # The last turns may have been forgotten, and the cursor must still reach the head.
        self.end = last if len(self.turns) == _PAGE else max(last, head.seq)

    def check(self, tx: Tx) -> None:
        if tx.head.epoch != self._epoch or extracted_to(tx) != self.cursor:
            raise _Overtaken

    def advance(self, tx: Tx, seq: int) -> None:
        CURSOR.on(tx.session).put(_KEY, ExtractionCursor(seq=seq))
        self.cursor = seq


def _withdrawals(excerpt: Excerpt) -> list[Finding]:
    """Takes back what a conversation gave before the person said not to save it."""
    graph, key = excerpt.graph, excerpt.conversation.key
    return [
        _retraction(claim, sources, _OFF_THE_RECORD)
        for claim, sources in _claims(graph, graph.tx.projections.resting_on(key))
        if any(turn.thread == key for turn in sources)
    ]


def _misheard(excerpt: Excerpt) -> list[Finding]:
    """Takes back what was noted from a turn that has since proved not to be a person's."""
    graph = excerpt.graph
    untyped = {turn.id for turn in excerpt.turns if turn.detail.kind in _NOT_TYPED}
    return [
        _retraction(claim, sources, _NOT_A_PERSONS)
        for claim, sources in _claims(graph, graph.tx.projections.citing(untyped))
        if claim.noted and claim.evidence[-1].locator in untyped
    ]


def _claims(graph: Graph, records: list[str]) -> list[tuple[Revision, list[Turn]]]:
    """What extraction still says of these records, each with the turns that it cites."""
    if not records:
        return []
    graph.timelines.load(records)
    claims = [
        revision
        for record in records
        for revision in graph.timelines.revisions(record)
        if revision.extracted
        and revision.op == "put"
        and revision.revision not in graph.timelines.timeline(record).withdrawn
    ]
    turns = graph.tx.turns.by_id({item.locator or "" for c in claims for item in c.evidence})
    return [
        (claim, [turns[item.locator] for item in claim.evidence if item.locator in turns])
        for claim in claims
    ]


def _retraction(claim: Revision, sources: list[Turn], reason: str) -> Finding:
    evidence = [citing(turn) for turn in sources]
    return Finding(
        Retract(
            id=claim.subject,
            revision=claim.revision,
            basis=claim.basis,
            evidence=evidence,
            reason=reason,
        )
    )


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
