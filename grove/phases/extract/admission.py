"""Which findings may be written: none twice, and none over what somebody has judged."""

from collections.abc import Sequence

from grove.core.changes import Connect, Put
from grove.core.extracted import owner_mark, private_mark
from grove.core.ontology import Ontology
from grove.core.revisions import Revision
from grove.core.turns import ConversationState
from grove.core.values import Basis
from grove.graph.write.targets import mentioned
from grove.phases.extract.excerpt import Finding
from grove.store import Tx
from grove.store.tombstones import finding_name, tombstoned


def admitted(
    tx: Tx, ontology: Ontology, conversation: ConversationState, findings: Sequence[Finding]
) -> list[Finding]:
    subjects = [_subject(ontology, finding) for finding in findings]
    held = tx.revisions.of(set(subjects))
    names = [
        finding_name(subject, finding.change.evidence[-1].locator)
        for subject, finding in zip(subjects, findings, strict=True)
    ]
    forgotten = tombstoned(tx, "finding", names)
    return [
        finding
        for finding, subject, name in zip(findings, subjects, names, strict=True)
        if name not in forgotten
        and _keeps_its_audience(finding, conversation)
        and not any(map(_judges, held[subject]))
        and not any(_repeats(finding, revision) for revision in held[subject])
    ]


def _subject(ontology: Ontology, finding: Finding) -> str:
    change = finding.change
    if isinstance(change, Connect):
        return ontology.slot(change.from_, change.verb, change.to)
    return change.id or ""


def _keeps_its_audience(finding: Finding, conversation: ConversationState) -> bool:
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
