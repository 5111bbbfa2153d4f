"""Which revisions a retraction withdraws, or a reinstatement restores."""

from typing import NamedTuple

from grove.core.changes import Retract
from grove.core.fold.claims import Timeline
from grove.core.ids import is_link
from grove.graph.timelines import Timelines
from grove.graph.write.submission import Declined

_WITHDRAWABLE = ("put", "link", "unlink", "verify", "reject")


class RetractionPlan(NamedTuple):
    """The revisions that a retraction or a reinstatement acts on."""

    op: str  # a rejection is undone by retracting it, so this may differ from the change's
    targets: list[int]  # none for the record as a whole


def plan_retraction(timelines: Timelines, subject: str, change: Retract) -> RetractionPlan:
    if change.revision:
        return _of_revision(timelines, subject, change.op, change.revision)
    if change.op == "reinstate":
        return _reinstatement(timelines, subject)
    if not is_link(subject):
        return RetractionPlan("retract", [])
    slot = timelines.slot(subject)
    latest = max(slot.held(), key=lambda link: link.revision, default=None)
    if latest is None:
        raise Declined(f"{subject} has nothing to retract")
    # A repeat that stayed would take the link's place.
    return RetractionPlan("retract", sorted({latest.revision, *slot.revisions_behind(latest)}))


def _of_revision(timelines: Timelines, subject: str, op: str, number: int) -> RetractionPlan:
    revision, timeline = timelines.revision(subject, number), timelines.subject(subject)
    if revision is None:
        raise Declined(f"{subject} has no revision {number}")
    rejections = [review for review in timeline.rejections() if number in review.settles]
    if op == "reinstate" and rejections:
        return RetractionPlan("retract", [review.revision for review in rejections])
    if revision.op not in _WITHDRAWABLE:
        raise Declined(
            f"revision {number} is not a claim; undo it with reinstate, retract or unlink"
        )
    for review in timeline.revisions:
        settles_it = number in review.settles and not review.settled_fields
        if op == "retract" and settles_it and review.revision not in timeline.withdrawn:
            raise Declined(f"revision {review.revision} settled this one in review; name that")
    return RetractionPlan(op, [number])


def _reinstatement(timelines: Timelines, subject: str) -> RetractionPlan:
    """Undoes whatever took the subject away last: a retraction, a withdrawal or a rejection."""
    if not is_link(subject):
        record = timelines.timeline(subject)
        if record.retraction or record.heard:
            return RetractionPlan("reinstate", [])
    timeline = timelines.subject(subject)
    rejection = max((review.revision for review in timeline.rejections()), default=0)
    withdrawn_at, withdrawn = _last_withdrawal(timeline)
    if rejection > withdrawn_at:
        return RetractionPlan("retract", [rejection])
    if not withdrawn and is_link(subject):
        raise Declined(f"{subject} has nothing to reinstate")
    return RetractionPlan("reinstate", withdrawn)


def _last_withdrawal(timeline: Timeline) -> tuple[int, list[int]]:
    """The number of the last retraction in force, and the claims that its write withdrew."""
    claims = timeline.withdrawn - {r.revision for r in timeline.revisions if r.op == "reject"}
    retractions = [r for r in timeline.revisions if r.op == "retract" and r.target in claims]
    if not retractions:
        return 0, []
    last = retractions[-1]
    together = {r.target or 0 for r in retractions if r.receipt == last.receipt}
    return last.revision, sorted(together)
