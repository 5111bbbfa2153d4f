"""The revisions of one transaction, gathered and then stored with their receipt."""

from typing import Any, NamedTuple

from grove.core.callers import Caller
from grove.core.changes import Receipt, ReceiptItem
from grove.core.fold.merging import SAME_AS
from grove.core.ids import is_link
from grove.core.ontology import Ontology
from grove.core.revisions import Revision
from grove.core.times import micros
from grove.core.values import Basis, Outcome, digest
from grove.graph.projection import update_projections
from grove.graph.timelines import Timelines
from grove.store import Tx
from grove.store.ledger import StoredReceipt


def operation_key(caller: Caller, operation_id: str) -> str:
    """Two people's agents may both number their operations from 1."""
    return digest(caller.owner, operation_id)


class DraftRevision(NamedTuple):
    """What a change, a verdict or a found quote asks to have stored."""

    subject: str
    parts: dict[str, Any]  # of the revision


class GraphCommit:
    """One write: it numbers the revisions, says what came of each, and stores them together.

    Only the reconciler opens one.
    """

    def __init__(
        self, tx: Tx, ontology: Ontology, caller: Caller, author: str, run: str | None = None
    ) -> None:
        self.tx = tx
        self.timelines = Timelines(tx, ontology)
        self.caller = caller
        self.author = author or caller.token
        self.run = run
        self.recorded_at = tx.next_stamp()
        self.now = min(tx.now, self.recorded_at)  # earlier only after a wrong clock was set back
        self.id = f"r{micros(self.recorded_at):x}"
        self._revisions: list[Revision] = []

    def next_revision(self, subject: str, **parts: Any) -> Revision:
        """The subject's next revision. It counts for nothing until it is appended."""
        return Revision(
            subject=subject,
            revision=self._next_number(subject),
            recorded_at=self.recorded_at,
            clock_at=self.now if self.now < self.recorded_at else None,
            author=self.author,
            token=self.caller.token,
            receipt=self.id,
            run=self.run,
            **{"said_at": self.now, "position": len(self._revisions), **parts},
        )

    def retargeted(self, revision: Revision, target: int) -> Revision:
        """The same claim as the subject's next revision, about another of its revisions."""
        place = {"revision": self._next_number(revision.subject), "position": len(self._revisions)}
        return revision.model_copy(update={**place, "target": target})

    def write(self, draft: DraftRevision, op: str | None = None) -> ReceiptItem:
        return self.append(self.next_revision(draft.subject, **draft.parts), op)

    def append(self, revision: Revision, op: str | None = None) -> ReceiptItem:
        """Adds the revision and any that follow from it. `op` is its name in the receipt."""
        timelines = self.timelines
        # A put that only repeats a survivor's own value still displaces its duplicate's.
        is_survivor = revision.op == "put" and timelines.merges_into(revision.subject)
        before = self._shown(revision.subject) if is_survivor else None
        self._add(revision)
        claim = self._confirmed(revision) or revision
        outcome, reason = timelines.subject(claim.subject).outcome(claim.revision)
        if is_survivor and outcome is Outcome.UNCHANGED and before != self._shown(claim.subject):
            outcome, reason = Outcome.WRITTEN, None
        record, link = revision.subject, None
        if is_link(record):
            link, replaced = record, timelines.replaced(record)
            record = replaced or revision.fields["from"]
            if replaced and claim.op == "link" and outcome is Outcome.WRITTEN:
                note = self._note_replacement(replaced, claim, revision.basis)
                if op == "supersede":
                    revision, link = note, None
        state = timelines.record(record, self.now)
        if timelines.is_retracted(record) and revision.op == "put":
            reason = "stored, but the record is retracted; reinstate it to use it"
        return ReceiptItem(
            op=op or revision.op,
            record=record,
            outcome=outcome,
            revision=revision.revision,
            status=state.status if state else None,
            standing=state.standing if state else None,
            reason=reason,
            link=link,
        )

    def finish(
        self,
        items: list[ReceiptItem],
        project_slug: str,
        operation_id: str | None = None,
        payload: str | None = None,
    ) -> Receipt:
        receipt = Receipt(
            id=self.id,
            operation_id=operation_id,
            recorded_at=self.recorded_at,
            items=items,
            project=project_slug,
            author=self.author,
            token=self.caller.token,
            run=self.run,
        )
        operation = operation_key(self.caller, operation_id) if operation_id else None
        self.tx.revisions.add(self._revisions)
        self.tx.receipts.add([StoredReceipt(receipt=receipt, operation=operation, payload=payload)])
        update_projections(
            self.tx, self.timelines, {revision.subject for revision in self._revisions}
        )
        return receipt

    def _next_number(self, subject: str) -> int:
        return max((r.revision for r in self.timelines.revisions(subject)), default=0) + 1

    def _add(self, revision: Revision) -> None:
        self._revisions.append(revision)
        self.timelines.append(revision)

    def _shown(self, record: str) -> object:
        state = self.timelines.record(record, self.now)
        return state and (state.body, state.status, state.attributes)

    def _confirmed(self, revision: Revision) -> Revision | None:
        if revision.op != "confirm":
            return None
        return self.timelines.revision(revision.subject, revision.target or 0)

    def _note_replacement(self, record: str, link: Revision, basis: Basis) -> Revision:
        """So that the record's own history tells of it, and an older guard goes stale."""
        [successor] = {link.fields["from"], link.fields["to"]} - {record}
        note = self.next_revision(
            record,
            op="supersede",
            fields={"by": successor, "verb": link.fields["verb"]},
            basis=basis,
            **link.model_dump(include={"said_at", "valid_from", "reason", "project"}),
        )
        self._add(note)
        if link.fields["verb"] == SAME_AS:
            self._pass_on_protection(record, successor, link)
        return note

    def _pass_on_protection(self, duplicate: str, survivor: str, link: Revision) -> None:
        """Rule 3: the survivor now shows a person's decision, so it must stand as theirs does."""
        timeline = self.timelines.timeline
        if timeline(duplicate).persons_word and not timeline(survivor).persons_word:
            reason = "a person's own record was merged into this one"
            parts = {"op": "put", "basis": Basis.STATED, "reason": reason, "project": link.project}
            self._add(self.next_revision(survivor, **parts))
