"""Rule 1: a directive's `stated` takes effect when the person's turn arrives."""

from collections.abc import Sequence

from grove.core.callers import GROVE, Caller
from grove.core.changes import ReceiptItem
from grove.core.ids import SHARED
from grove.core.ontology import Ontology
from grove.core.revisions import Evidence, Revision
from grove.core.turns import EVERYONE, Turn
from grove.core.values import Basis, Value, digest
from grove.graph.write.commit import Commit
from grove.graph.write.evidence import found_in, is_persons_word
from grove.store import Forgetting, Restoring, StoredKind, Tx


class Unconfirmed(Value):
    """A claim that waits for its quote. Forgetting the claim removes it."""

    subject: str
    revision: int
    project: str
    owner: str


def _forget_claim(forgetting: Forgetting, claim: Unconfirmed) -> Unconfirmed | None:
    return None if (claim.subject, claim.revision) in forgetting.revisions else claim


def _merge_claim(
    restoring: Restoring, ours: Unconfirmed | None, theirs: Unconfirmed
) -> Unconfirmed | None:
    """The claim may have been forgotten in this store, or have had its quote found."""
    if not restoring.in_use:
        return theirs
    revisions = restoring.tx.revisions.of([theirs.subject])[theirs.subject]
    exists = any(r.revision == theirs.revision for r in revisions)
    confirmed = any(r.op == "confirm" and r.target == theirs.revision for r in revisions)
    return theirs if ours is None and exists and not confirmed else None


UNCONFIRMED = StoredKind("unconfirmed", Unconfirmed, merge=_merge_claim, forget=_forget_claim)


def await_quote(tx: Tx, revision: Revision, caller: Caller) -> None:
    waiting = Unconfirmed(
        subject=revision.subject,
        revision=revision.revision,
        project=revision.project,
        owner=caller.owner,
    )
    key = f"{revision.project}/{digest(revision.subject, revision.revision)}"
    UNCONFIRMED.on(tx.session).put(key, waiting)


def promote(tx: Tx, ontology: Ontology, turns: Sequence[Turn]) -> None:
    """Runs in the transaction that stores the turns."""
    spoken = [turn for turn in turns if turn.role == "human"]
    entries = UNCONFIRMED.on(tx.session)
    for project in sorted({turn.project for turn in spoken} | ({SHARED} if spoken else set())):
        waiting = entries.items(f"{project}/")
        revisions = tx.revisions.of({claim.subject for claim in waiting.values()})
        found = {
            key: (revision, evidence)
            for key, claim in waiting.items()
            for revision in revisions[claim.subject]
            if revision.revision == claim.revision
            and (evidence := _bears_out(claim, revision, spoken))
        }
        if found:
            commit = Commit(tx, ontology, GROVE, "capture")
            commit.finish([_confirm(commit, *pair) for pair in found.values()], project)
            entries.delete(*found)


def _bears_out(claim: Unconfirmed, revision: Revision, turns: list[Turn]) -> Evidence | None:
    for turn in turns:
        if claim.project in (turn.project, SHARED) and turn.audience in (claim.owner, EVERYONE):
            for cited in revision.evidence:
                if cited.quote and is_persons_word(turn, cited.quote):
                    return found_in(turn, cited.quote, cited.source)
    return None


def _confirm(commit: Commit, claim: Revision, evidence: Evidence) -> ReceiptItem:
    ends = {name: claim.fields[name] for name in ("from", "verb", "to") if name in claim.fields}
    return commit.append(
        commit.draft(
            claim.subject,
            op="confirm",
            fields=ends,
            target=claim.revision,
            basis=Basis.STATED,
            evidence=[evidence],
            reason="the quote was found in a person's turn",
            project=claim.project,
        )
    )
