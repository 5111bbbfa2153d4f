"""The checks that look at a subject's past: rule 8's guard, and what a person has rejected."""

from grove.core.errors import Conflict
from grove.core.fold import RecordTimeline
from grove.core.ids import is_link
from grove.core.revisions import Evidence, Revision, flatten
from grove.graph.write.commit import GraphCommit
from grove.graph.write.submission import Declined


def check_expected(commit: GraphCommit, subject: str, expected: int) -> None:
    """Looks at the store as it was before this directive, whose own changes do not count."""
    before = [r for r in commit.timelines.revisions(subject) if r.receipt != commit.id]
    latest = max((revision.revision for revision in before), default=0)
    if expected == latest:
        return
    if expected == 0:
        raise Conflict(f"{subject} exists already, at revision {latest}. Nothing was written.")
    seen = [revision for revision in before if revision.revision <= expected]
    if expected > latest or _state(commit, subject, seen) != _state(commit, subject, before):
        raise Conflict(
            f"{subject} is at revision {latest}, not {expected}. Nothing was written. "
            "Read it again, then send the directive again."
        )


def _state(commit: GraphCommit, subject: str, revisions: list[Revision]) -> object:
    if is_link(subject):
        return commit.timelines.fold_slot(subject, revisions).signature()
    return RecordTimeline(commit.timelines.timeline(subject).kind, revisions).signature()


def check_not_rejected(commit: GraphCommit, draft: Revision) -> None:
    """What a person turned down comes back only with new evidence."""
    timelines = commit.timelines
    if not any(revision.op == "reject" for revision in timelines.revisions(draft.subject)):
        return
    rejected = []
    for review in timelines.subject(draft.subject).rejections():
        for number in review.settles:
            old = timelines.revision(draft.subject, number)
            if old and _repeats(draft, old, review.settled_fields):
                rejected.append(old)
    heard = {_gist(item) for revision in rejected for item in revision.evidence}
    has_new_evidence = any(_gist(item) not in heard for item in draft.evidence)
    if rejected and not has_new_evidence:
        raise Declined("a person rejected this before, and there is no new evidence")


def _repeats(draft: Revision, old: Revision, part: list[str]) -> bool:
    if (draft.op, draft.target) != (old.op, old.target):
        return False
    new_fields, old_fields = flatten(draft.fields), flatten(old.fields)
    if part:
        return all(new_fields.get(name) == old_fields.get(name) for name in part)
    return new_fields == old_fields


def _gist(item: Evidence) -> tuple[str, str]:
    return " ".join((item.quote or "").split()), item.locator or ""
