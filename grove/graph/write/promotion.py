"""Rule 1: a directive's `stated` takes effect when the person's turn arrives."""

from collections.abc import Sequence
from typing import NamedTuple

from grove.core.ids import SHARED
from grove.core.revisions import Evidence, Revision
from grove.core.turns import EVERYONE, Turn
from grove.core.values import Basis, Value, digest
from grove.graph.write.commit import DraftRevision, GraphCommit
from grove.graph.write.persons_word import Vouched, newest_first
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
    still_waits = exists and not confirmed
    return theirs if still_waits and ours is None else None


UNCONFIRMED = StoredKind("unconfirmed", Unconfirmed, merge=_merge_claim, forget=_forget_claim)


class Quoted(NamedTuple):
    """A waiting claim, and each new turn of a person's that holds one of its quotes."""

    revision: Revision
    candidates: list[tuple[Turn, Evidence]]


def await_quote(commit: GraphCommit, claim: Revision) -> None:
    """Unless it is stated already, a later turn may yet bear the claim out."""
    has_quote = any(cited.quote for cited in claim.evidence)
    if has_quote and (claim.basis is not Basis.STATED or _is_outdated(commit, claim)):
        waiting = Unconfirmed(
            subject=claim.subject,
            revision=claim.revision,
            project=claim.project,
            owner=commit.caller.owner,
        )
        UNCONFIRMED.on(commit.tx.session).put(_key(claim), waiting)


def stop_waiting(commit: GraphCommit, claim: Quoted) -> None:
    if not _is_outdated(commit, claim.revision):
        UNCONFIRMED.on(commit.tx.session).delete(_key(claim.revision))


def quoted_in(tx: Tx, turns: Sequence[Turn]) -> dict[str, list[Quoted]]:
    """The waiting claims that quote these turns, by project, in the order of their writing."""
    spoken = newest_first(turn for turn in turns if turn.role == "human")
    projects = {SHARED} if spoken else set()
    for slug in {turn.project for turn in spoken}:
        projects.update(tx.merges.with_same_readers(slug))
    found: dict[str, list[Quoted]] = {}
    for project in sorted(projects):
        waiting = UNCONFIRMED.on(tx.session).all(f"{project}/")
        revisions = tx.revisions.of({claim.subject for claim in waiting})
        members = tx.merges.with_same_readers(project)
        own = [turn for turn in spoken if project == SHARED or turn.project in members]
        for claim in waiting:
            for revision in revisions[claim.subject]:
                is_the_claim = revision.revision == claim.revision
                if is_the_claim and (candidates := _candidates(claim, revision, own)):
                    found.setdefault(project, []).append(Quoted(revision, candidates))
    return {project: sorted(claims, key=_written_order) for project, claims in found.items()}


def is_news(commit: GraphCommit, claim: Quoted, vouched: Vouched) -> bool:
    """A claim that waits on after its quote was found needs the person to say it again, later."""
    number = claim.revision.revision
    for revision in commit.timelines.revisions(claim.revision.subject):
        concerns_it = number in (revision.revision, revision.target)
        if concerns_it and revision.quoted_at and revision.quoted_at >= vouched.at:
            return False
    return True


def draft_confirmation(claim: Quoted, vouched: Vouched) -> DraftRevision:
    revision = claim.revision
    fields = revision.fields
    parts = {
        "op": "confirm",
        "fields": {name: fields[name] for name in ("from", "verb", "to") if name in fields},
        "target": revision.revision,
        "basis": Basis.STATED,
        "evidence": vouched.evidence,
        "quoted_at": vouched.at,
        "reason": "the quote was found in a person's turn",
        "project": revision.project,
    }
    return DraftRevision(revision.subject, parts)


def _candidates(
    claim: Unconfirmed, revision: Revision, turns: list[Turn]
) -> list[tuple[Turn, Evidence]]:
    visible = [turn for turn in turns if turn.audience in (claim.owner, EVERYONE)]
    candidates = []
    for cited in revision.evidence:
        if cited.quote and not cited.answered_in:
            candidates += [(turn, cited) for turn in visible if turn.holds(cited.quote)]
    return candidates


def _is_outdated(commit: GraphCommit, claim: Revision) -> bool:
    return claim.revision in commit.timelines.subject(claim.subject).outdated


def _key(claim: Revision) -> str:
    return f"{claim.project}/{digest(claim.subject, claim.revision)}"


def _written_order(claim: Quoted) -> tuple[object, ...]:
    return claim.revision.recorded_at, claim.revision.position
