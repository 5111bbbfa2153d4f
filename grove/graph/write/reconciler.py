"""Takes a submission through the rules, inside the caller's write transaction."""

from dataclasses import replace

from grove.core.callers import Caller
from grove.core.changes import Change, Connect, Receipt, ReceiptItem
from grove.core.errors import Conflict, Forbidden
from grove.core.ids import SHARED, RecordId, is_link, project_of
from grove.core.ontology import Ontology
from grove.core.projects import Project
from grove.core.redaction.changes import redacted
from grove.core.revisions import Revision
from grove.core.settings import Settings
from grove.core.times import claimed_from
from grove.core.values import Basis, Outcome
from grove.graph.projects import Projects
from grove.graph.write.commit import Commit, operation_key
from grove.graph.write.drafting import Drafter, DraftRevision
from grove.graph.write.evidence import (
    CheckedEvidence,
    check_evidence,
    is_overtaken,
    quote_already_used,
)
from grove.graph.write.guards import check_expected, check_not_rejected
from grove.graph.write.promotion import await_quote
from grove.graph.write.submission import Declined, Missing, Origin, Submission
from grove.graph.write.targets import Targets, mentioned
from grove.store import Tx

OVERTAKEN = "counts as inferred: the words quoted are no newer than the person's last on this"


class Reconciler:
    def __init__(self, settings: Settings, ontology: Ontology, projects: Projects) -> None:
        self.settings = settings
        self.ontology = ontology
        self.projects = projects

    def replay(
        self, tx: Tx, caller: Caller, operation_id: str | None, payload: str | None
    ) -> Receipt | None:
        """Rule 6: the first receipt, if this operation was done before."""
        stored = operation_id and tx.receipts.for_operation(operation_key(caller, operation_id))
        if not stored:
            return None
        if stored.payload != payload or not caller.sees_project(stored.receipt.project):
            raise Conflict(
                f"The operation_id {operation_id!r} was used for another directive. Use a new one."
            )
        return stored.receipt.model_copy(update={"replayed": True})

    def apply(self, tx: Tx, submission: Submission) -> Receipt:
        """Raises Conflict for a stale guard, which must end the transaction."""
        first = self.replay(tx, submission.caller, submission.operation_id, submission.payload)
        return first or _Reconciliation(self, tx, submission).run()

    def project_for(self, tx: Tx, caller: Caller, name: str | None) -> str | None:
        if name is None:
            only = caller.project_list or []
            return only[0] if len(only) == 1 else None
        slug = self.projects.for_writing(tx, caller, name)
        if self.projects.is_ignored(slug, self.projects.place(name)):
            raise Forbidden(f"The settings ignore the project {slug!r}, so nothing is stored.")
        return slug


class _Reconciliation:
    def __init__(self, reconciler: Reconciler, tx: Tx, submission: Submission) -> None:
        self._tx = tx
        self._submission = submission
        self._settings = reconciler.settings
        self._projects = reconciler.projects
        self._ontology = reconciler.ontology
        self._changes = [redacted(change) for change in submission.changes]
        self._project = reconciler.project_for(tx, submission.caller, submission.project)
        self._registered = {SHARED, self._project} if submission.project else {SHARED}
        self._commit = Commit(
            tx, self._ontology, submission.caller, submission.author, submission.run
        )
        self._targets = Targets(self._commit, self._project, self._settings.zone)
        self._drafter = Drafter(self._commit.timelines, self._targets, self._settings.zone)

    def run(self) -> Receipt:
        self._targets.preload(self._changes)
        items: dict[int, ReceiptItem] = {}
        # A change may name a record that a later one creates, so it gets a second try.
        for last_try in (False, True):
            for index, change in enumerate(self._changes):
                try:
                    items[index] = items.get(index) or self._take(index, change)
                except Declined as refusal:
                    if last_try or not isinstance(refusal, Missing):
                        items[index] = _declined(change, str(refusal))
        ordered = [items[index] for index in sorted(items)]
        written_to = (project_of(item.record or "") for item in ordered if item.revision)
        project = self._project or next(filter(None, written_to), SHARED)
        submission = self._submission
        return self._commit.finish(ordered, project, submission.operation_id, submission.payload)

    def _take(self, index: int, change: Change) -> ReceiptItem:
        project = self._project or next(filter(None, map(project_of, mentioned(change))), SHARED)
        if not self._submission.caller.sees_project(project):
            raise Declined(f"this token may not write to the project {project!r}")
        checked = check_evidence(
            self._tx, self._submission, change, project, self._commit.recorded_at
        )
        when, zone = change.valid_from, self._settings.zone
        valid_from = claimed_from(when, checked.said_at, zone) if when else None
        if isinstance(change, Connect):
            self._ensure_project_record(change, checked)
        draft_revision = self._drafter.draft(change, valid_from)
        self._check(change, draft_revision, checked)
        if self._quotes_an_older_word(draft_revision, checked):
            checked = replace(checked, basis=Basis.INFERRED, note=OVERTAKEN)
        by_person = self._submission.origin is Origin.PERSON
        noted = index in self._submission.noted
        if noted:
            checked = replace(checked, basis=Basis.INFERRED)
        curated = self._settings.review == "curated" and not (by_person or noted)
        draft = self._commit.draft(
            draft_revision.subject,
            **draft_revision.parts,
            said_at=checked.said_at,
            valid_from=valid_from,
            basis=checked.basis,
            evidence=checked.evidence,
            reason=change.reason,
            held=curated or index in self._submission.held,
            extracted=self._submission.origin is Origin.EXTRACTION,
            noted=noted,
            project=project or project_of(draft_revision.subject),
        )
        if not by_person:
            check_not_rejected(self._commit, draft)
        return self._write(change, draft, checked)

    def _check(
        self, change: Change, draft_revision: DraftRevision, checked: CheckedEvidence
    ) -> None:
        if change.expected_revision is not None:
            check_expected(self._commit, draft_revision.guarded, change.expected_revision)
        altered = RecordId.split(draft_revision.alters or "")
        if checked.from_tool and self._ontology.type(altered.type).protected:
            raise Declined(f"a tool's output cannot set a {altered.type}; quote a person")
        if altered.project and self._projects.is_ignored(altered.project):
            raise Declined(f"the settings ignore the project {altered.project!r}")

    def _quotes_an_older_word(
        self, draft_revision: DraftRevision, checked: CheckedEvidence
    ) -> bool:
        """Rule 3: a directive is said now, so last week's quote would beat yesterday's decision."""
        if self._submission.origin is not Origin.AGENT or checked.basis is not Basis.STATED:
            return False
        if (
            not draft_revision.alters
            or not self._ontology.type(RecordId.split(draft_revision.alters).type).protected
        ):
            return False
        revisions = self._commit.timelines.revisions(draft_revision.alters)
        fields = (
            draft_revision.parts["fields"]
            if draft_revision.parts["op"] in ("put", "reinstate")
            else None
        )
        return quote_already_used(checked, revisions, fields) or is_overtaken(
            self._tx, checked, revisions
        )

    def _write(self, change: Change, draft: Revision, checked: CheckedEvidence) -> ReceiptItem:
        item = self._commit.append(draft, change.op)
        if not is_link(draft.subject):
            self._register(draft)
        if checked.awaits_quote:
            await_quote(self._tx, draft, self._submission.caller)
        reason = "; ".join(filter(None, [item.reason, checked.note]))
        return item.model_copy(update={"reason": reason or None})

    def _register(self, revision: Revision) -> None:
        """Later changes of this directive may use the record's names."""
        record, parts, names = (
            revision.subject,
            RecordId.split(revision.subject),
            self._targets.names,
        )
        names.add(parts.key, "key", record)
        if title := revision.fields.get("title"):
            names.add(title, "title", record)
        for alias in revision.fields.get("aliases", []):
            names.add(alias, "alias", record)
        if parts.project not in self._registered and not self._tx.projects.get(parts.project):
            self._tx.projects.put(parts.project, Project(slug=parts.project))
        self._registered.add(parts.project)

    def _ensure_project_record(self, change: Connect, checked: CheckedEvidence) -> None:
        """A project exists from its first log, so a link to it need not wait for a put."""
        record = f"project:{self._project}"
        named = self._project and record in (change.from_, change.to)
        if named and not self._commit.timelines.revisions(record):
            put = self._commit.draft(
                record,
                op="put",
                fields={"title": self._project},
                said_at=checked.said_at,
                basis=Basis.OBSERVED,
                project=self._project,
            )
            self._commit.append(put)
            self._register(put)


def _declined(change: Change, reason: str) -> ReceiptItem:
    record = next(iter(mentioned(change)), None)
    return ReceiptItem(op=change.op, record=record, outcome=Outcome.DECLINED, reason=reason)
