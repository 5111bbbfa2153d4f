"""Which findings may be written: none twice, and none over what somebody has judged."""

from collections.abc import Sequence

from grove.core.changes import Connect, Put, Retract
from grove.core.extracted import owner_mark, private_mark
from grove.core.ontology import Ontology
from grove.core.revisions import Revision
from grove.core.turns import ConversationState
from grove.core.values import Basis
from grove.graph.write.targets import mentioned
from grove.phases.extract.excerpt import Finding
from grove.store import Tx
from grove.store.tombstones import finding_name, tombstoned


def admitted(tx: Tx, ontology: Ontology, findings: Sequence[Finding]) -> list[Finding]:
    subjects = [_subject(ontology, finding) for finding in findings]
    held = tx.revisions.of(set(subjects))
    names = [
        finding_name(subject, finding.change.evidence[-1].locator)
        for subject, finding in zip(subjects, findings, strict=True)
    ]
    forgotten = tombstoned(tx, "finding", names)
    new: dict[object, Finding] = {}
    for finding, subject, name in zip(findings, subjects, names, strict=True):
        change, revisions = finding.change, held[subject]
        is_withdrawal = isinstance(change, Retract)  # which holds even for a record that was kept
        is_judged = not is_withdrawal and any(map(_judges, revisions))
        is_known = any(_repeats(finding, revision) for revision in revisions)
        if not (name in forgotten or is_judged or is_known):
            # Two excerpts that are stored together may both tell of the same turns.
            new.setdefault(change.model_dump_json(), finding)
    return list(new.values())


def _subject(ontology: Ontology, finding: Finding) -> str:
    change = finding.change
    if isinstance(change, Connect):
        return ontology.slot(change.from_, change.verb, change.to)
    return change.id or ""


def keeps_its_audience(finding: Finding, conversation: ConversationState) -> bool:
    """Private words go only to a record that is as private, or to a link that touches one."""
    marks = map(private_mark, mentioned(finding.change))
    return conversation.shared or owner_mark(conversation.owner) in marks


def _judges(revision: Revision) -> bool:
    """Once a record is kept, reworded or dropped, extraction leaves it alone."""
    return not (revision.extracted or revision.held or revision.basis is Basis.DERIVED)


def _repeats(finding: Finding, revision: Revision) -> bool:
    """Turns are read again after a restore or a retry."""
    change = finding.change
    if revision.op != change.op:
        return False
    if isinstance(change, Connect):
        return True
    if not isinstance(change, Put):
        return revision.target == change.revision
    cited = {item.locator for item in revision.evidence}
    same_turns = all(item.locator in cited for item in change.evidence)
    return same_turns and revision.fields.get("status") == change.status
