"""The one way into the graph: directives, found quotes and verdicts all commit here."""

from collections.abc import Sequence

from grove.core.callers import GROVE, Caller
from grove.core.changes import Change, Connect, Receipt, ReceiptItem
from grove.core.errors import Conflict, Forbidden
from grove.core.ids import SHARED, RecordId, is_link, project_of
from grove.core.ontology import Ontology
from grove.core.projects import Project
from grove.core.redaction.changes import redacted
from grove.core.revisions import Revision
from grove.core.schemas.review import Verdict
from grove.core.settings import Settings
from grove.core.speech import Doubt
from grove.core.times import claimed_from
from grove.core.turns import Turn
from grove.core.values import Basis, Outcome
from grove.graph import merge_proposals
from grove.graph.projects import Projects
from grove.graph.write import promotion, review
from grove.graph.write.commit import GraphCommit, operation_key
from grove.graph.write.companions import read_together
from grove.graph.write.drafting import DraftChange, Drafter
from grove.graph.write.evidence import CheckedEvidence, check_evidence
from grove.graph.write.guards import check_expected, check_not_rejected
from grove.graph.write.persons_word import PersonsWord, Vouched
from grove.graph.write.submission import Declined, Missing, Submission, WriteOrigin
from grove.graph.write.targets import Targets, mentioned
from grove.store import Tx

_AWAITS_QUOTE = "counts as inferred until its quote is found in a person's turn"
_NO_QUOTE = "counts as inferred: it has no quote"
_SETTLED_ALREADY = "an earlier verdict of this review settled it"


class Reconciler:
    """Takes every write through the rules, inside the caller's transaction, and gives a receipt."""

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

    def promote(self, tx: Tx, turns: Sequence[Turn]) -> None:
        """Rule 1: confirms the claims that waited for these turns, as they are stored."""
        for project, waiting in promotion.quoted_in(tx, turns).items():
            commit = GraphCommit(tx, self.ontology, GROVE, "capture")
            persons_word = PersonsWord(tx, commit.timelines)
            items = []
            for claim in waiting:
                verdict = persons_word.check(claim.revision, claim.candidates)
                if isinstance(verdict, Vouched) and promotion.is_news(commit, claim, verdict):
                    items.append(commit.write(promotion.draft_confirmation(claim, verdict)))
                    promotion.stop_waiting(commit, claim)
            if items:
                commit.finish(items, project)

    def review(self, tx: Tx, caller: Caller, ids: list[str], verdict: Verdict) -> Receipt:
        """Rule 9: a person's verdict on inbox items, with one receipt for all, in order."""
        merges = {item.id: item for item in merge_proposals.proposals(self.projects, tx, caller)}
        asked = [merges.get(id) or review.find_item(tx, caller, id) for id in dict.fromkeys(ids)]
        asks_for_a_merge = any(id in merges for id in ids)
        if asks_for_a_merge and not caller.may("admin"):
            raise Forbidden("A merge of projects needs admin access.")
        commit = GraphCommit(tx, self.ontology, caller, caller.owner)
        verdict = redacted(verdict)
        results = []
        for item in asked:
            if item.id in merges:
                results.append(merge_proposals.settle(self.projects, tx, item, verdict))
            elif current := review.still_open(commit, item):
                draft = review.draft_verdict(commit, current, verdict, self.settings.zone)
                results.append(commit.write(draft, verdict.decision))
            else:
                results.append(_unchanged(verdict.decision, item.record, _SETTLED_ALREADY))
        return commit.finish(results, review.project_of_receipt(asked))

    def project_for(self, tx: Tx, caller: Caller, name: str | None) -> str | None:
        if name is None:
            heads = {tx.merges.head(slug, caller) for slug in caller.project_list or []}
            return min(heads) if len(heads) == 1 else None
        slug = self.projects.for_writing(tx, caller, name)
        return next(filter(caller.sees_project, tx.merges.with_same_readers(slug)))


class _Reconciliation:
    """One submission on its way through the rules."""

    def __init__(self, reconciler: Reconciler, tx: Tx, submission: Submission) -> None:
        self._tx = tx
        self._submission = submission
        self._settings = reconciler.settings
        self._projects = reconciler.projects
        self._ontology = reconciler.ontology
        self._changes = read_together([redacted(change) for change in submission.changes])
        self._project = reconciler.project_for(tx, submission.caller, submission.project)
        if submission.project and submission.origin in (WriteOrigin.LOG, WriteOrigin.EXTRACTION):
            self._project = submission.project  # with its turns, in case a merge is undone
        self._registered = {SHARED, self._project} if submission.project else {SHARED}
        self._commit = GraphCommit(
            tx, self._ontology, submission.caller, submission.author, submission.run
        )
        self._targets = Targets(self._commit, self._project, self._settings.zone)
        self._drafter = Drafter(self._commit.timelines, self._targets, self._settings.zone)
        self._persons_word = PersonsWord(tx, self._commit.timelines)

    def run(self) -> Receipt:
        self._targets.preload(self._changes)
        items: dict[int, ReceiptItem] = {}
        # A change may name a record that a later one creates, so it gets a second try.
        for last_try in (False, True):
            for index, change in enumerate(self._changes):
                if index in items:
                    continue
                try:
                    items[index] = self._take(index, change)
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
        checked = check_evidence(self._tx, self._submission, change, project, self._commit.now)
        when, zone = change.valid_from, self._settings.zone
        valid_from = claimed_from(when, checked.said_at, zone) if when else None
        if isinstance(change, Connect):
            self._ensure_project_record(change, checked)
        draft = self._drafter.draft(change, valid_from)
        revision = self._revision(index, change, draft, checked).model_copy(
            update={"valid_from": valid_from, "project": project or project_of(draft.subject)}
        )
        note = None
        if checked.wants_stated:
            revision, note = self._as_persons_word(revision, project)
        self._check(change, draft, revision, checked)
        item = self._write(change, revision, checked)
        for target in draft.also_targets:
            item = self._write(change, self._commit.retargeted(revision, target), checked)
        reason = "; ".join(filter(None, [item.reason, note]))
        return item.model_copy(update={"reason": reason or None})

    def _write(self, change: Change, revision: Revision, checked: CheckedEvidence) -> ReceiptItem:
        item = self._commit.append(revision, change.op)
        if not is_link(revision.subject):
            self._register(revision)
        if checked.wants_stated and self._submission.origin is WriteOrigin.AGENT:
            promotion.await_quote(self._commit, revision)
        return item

    def _revision(
        self, index: int, change: Change, draft: DraftChange, checked: CheckedEvidence
    ) -> Revision:
        submission = self._submission
        noted = index in submission.noted
        needs_no_review = submission.origin is WriteOrigin.PERSON or noted  # rule 9
        curated = self._settings.review == "curated" and not needs_no_review
        return self._commit.next_revision(
            draft.subject,
            **draft.parts,
            said_at=checked.said_at,
            basis=Basis.INFERRED if noted else checked.basis,
            evidence=checked.evidence,
            reason=change.reason,
            held=curated or index in submission.held,
            extracted=submission.origin is WriteOrigin.EXTRACTION,
            noted=noted,
        )

    def _as_persons_word(self, claim: Revision, project: str) -> tuple[Revision, str | None]:
        """The claim as `stated` if its quotes bear it out; else as it is, with the reason."""
        submission = self._submission
        if not any(cited.quote for cited in claim.evidence):
            return claim, _NO_QUOTE
        if submission.origin is WriteOrigin.LOG:
            candidates = iter([(submission.turns[e.locator or ""], e) for e in claim.evidence])
        else:
            reader = self._tx.merges.within(submission.caller, project or None)
            candidates = self._persons_word.search(reader, claim)
        verdict = self._persons_word.check(claim, candidates)
        if verdict is None:
            return claim, _AWAITS_QUOTE
        if isinstance(verdict, Doubt):
            return claim, f"counts as inferred: {verdict}"
        found = {item.quote for item in verdict.evidence}
        evidence = [*verdict.evidence, *(e for e in claim.evidence if e.quote not in found)]
        stated = {"basis": Basis.STATED, "evidence": evidence, "quoted_at": verdict.at}
        return claim.model_copy(update=stated), None

    def _check(
        self, change: Change, draft: DraftChange, revision: Revision, checked: CheckedEvidence
    ) -> None:
        """Rules 8 and 7, the ignore rules, and what a person has rejected before."""
        if change.expected_revision is not None:
            check_expected(self._commit, draft.guarded, change.expected_revision)
        altered = RecordId.split(draft.alters or "")
        only_a_tool = checked.from_tool and revision.quoted_at is None
        takes_back_its_own = revision.extracted and revision.op == "retract"
        rests_on_a_tool = only_a_tool and not takes_back_its_own
        if rests_on_a_tool and self._ontology.type(altered.type).protected:
            raise Declined(f"a tool's output cannot set a {altered.type}; quote a person")
        if altered.project and self._projects.ignores(self._tx, altered.project):
            raise Declined(f"the settings ignore the project {altered.project!r}")
        if self._submission.origin is not WriteOrigin.PERSON:
            check_not_rejected(self._commit, revision)

    def _register(self, revision: Revision) -> None:
        """Later changes of this directive may use the record's names."""
        record, names = revision.subject, self._targets.names
        parts = RecordId.split(record)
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
        is_named = self._project and record in (change.from_, change.to)
        if is_named and not self._commit.timelines.revisions(record):
            put = self._commit.next_revision(
                record,
                op="put",
                fields={"title": self._project},
                said_at=checked.said_at,
                basis=Basis.OBSERVED,
                project=self._project,
            )
            self._commit.append(put)
            self._register(put)


def _unchanged(op: str, record: str, reason: str) -> ReceiptItem:
    return ReceiptItem(op=op, record=record, outcome=Outcome.UNCHANGED, reason=reason)


def _declined(change: Change, reason: str) -> ReceiptItem:
    record = next(iter(mentioned(change)), None)
    return ReceiptItem(op=change.op, record=record, outcome=Outcome.DECLINED, reason=reason)
