"""A record's state at one valid time, read off its timeline."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from grove.core.fold.claims import SAME_TIME, Claim, Issue
from grove.core.fold.record import RecordTimeline
from grove.core.fold.track import Entry, Stretch
from grove.core.ids import RecordId
from grove.core.ontology import RecordType
from grove.core.records import Dispute, Link, Record, Verification
from grove.core.revisions import Evidence, nest
from grove.core.values import Basis, Flag, Outcome, Standing

MAX_EVIDENCE = 50  # the latest; history keeps the rest
MAX_DISPUTES = 10  # the latest; the inbox has the rest
USUAL_INTERVAL = timedelta(days=30)


def record_at(
    timeline: RecordTimeline,
    moment: datetime,
    replacements: Iterable[Link] = (),
    challenges: Iterable[Dispute] = (),
) -> Record | None:
    """None if the record had not begun.

    `replacements` are the links that replace it; `challenges` are those in dispute.
    """
    stretches = {
        name: stretch
        for name, track in timeline.tracks.items()
        if (stretch := track.stretch(moment))
    }
    claims = [claim for claim in timeline.heard.values() if claim.valid <= moment]
    standing = Standing.CURRENT
    if not claims:
        claims, standing = _never_in_force(timeline, moment)
        if not claims:
            return None
        stretches = _as_proposed(claims[-1])
    record = _assemble(timeline, moment, stretches, claims, standing)
    open_now = [issue for issue in timeline.issues if _disputes(issue, timeline, moment)]
    disputes = [*map(_other_value, open_now), *challenges]
    return _with_standing(record, timeline, moment, list(replacements), disputes)


def is_active(kind: RecordType, status: str | None, standing: Standing, ended: bool) -> bool:
    in_force = standing in (Standing.CURRENT, Standing.DISPUTED) and not ended
    return in_force and (not kind.active or status in kind.active)


def _never_in_force(timeline: RecordTimeline, moment: datetime) -> tuple[list[Claim], Standing]:
    """A record that was only proposed, or whose every claim is gone, can still be read."""
    if timeline.heard:
        return [], Standing.CURRENT
    proposals = [issue.claim for issue in timeline.issues if issue.claim.source.op == "put"]
    if proposals:
        return [claim for claim in proposals if claim.valid <= moment], Standing.PROPOSED
    # Every claim was rejected or withdrawn, so the first still gives the record its name.
    first = min(timeline.revisions, key=lambda revision: revision.revision)
    valid = first.valid_from or first.said_at
    fields = {name: value for name, value in first.fields.items() if name in ("title", "body")}
    claim = Claim(first, fields, first.basis, first.evidence, first.said_at, valid, dated=False)
    if moment < valid:
        return [], Standing.RETRACTED
    return [claim], Standing.RETRACTED


def _as_proposed(claim: Claim) -> dict[str, Stretch]:
    # The status is left out: a draft stays a draft until somebody accepts it.
    return {
        name: Stretch(Entry(claim.valid, value, claim, claim.basis), claim.basis, None)
        for name, value in claim.fields.items()
        if name not in ("status", "valid_to", "verify")
    }


def _assemble(
    timeline: RecordTimeline,
    moment: datetime,
    stretches: dict[str, Stretch],
    claims: list[Claim],
    standing: Standing,
) -> Record:
    revisions = timeline.revisions
    parts = RecordId.split(revisions[0].subject)
    firsts = {name: stretch.first for name, stretch in stretches.items()}
    values = nest({name: entry.value for name, entry in firsts.items() if entry.value is not None})
    values.setdefault("title", _proposed_title(timeline) or parts.key)
    values.setdefault("status", timeline.kind.first_status)
    # The leading field gives the record its basis and its reason.
    lead = stretches.get("status") or stretches.get("body") or stretches.get("title")
    source = lead.first.claim.source if lead else claims[0].source
    begun = min(claim.valid for claim in claims)
    ending = timeline.endings.bounding(moment)
    boundaries = _boundaries(timeline, stretches)
    passed = [edge for edge in boundaries if edge <= moment]
    ahead = [edge for edge in boundaries if edge > moment]
    reviews = [c.source.recorded_at for c in (*claims, *timeline.checks) if _vouches(c)]
    derived = [claim for claim in claims if claim.basis is Basis.DERIVED]
    return Record(
        id=str(parts),
        project=parts.project or None,
        type=parts.type,
        **values,
        basis=lead.basis if lead else claims[0].basis,
        standing=standing,
        active=False,
        revision=timeline.revision,
        set_by={name: entry.claim.number for name, entry in firsts.items()},
        valid_from=min(begun, ending.at) if ending else begun,
        valid_to=ending.at if ending else None,
        state_from=max([begun, *passed]),
        state_to=min(ahead, default=None),
        created_at=min(revision.recorded_at for revision in revisions),
        recorded_at=max(revision.recorded_at for revision in revisions),
        reviewed_at=max(reviews, default=source.recorded_at),
        corrected_at=timeline.corrected_at,
        reason=source.reason,
        reason_project=source.project,
        verify=_verification(timeline),
        run=derived[-1].source.run if derived else None,
        extracted=timeline.is_only_extracted,
        evidence=evidence_of(claims)[-MAX_EVIDENCE:],
    )


def _vouches(claim: Claim) -> bool:
    return not claim.fields.get("finding")


def _proposed_title(timeline: RecordTimeline) -> str | None:
    return next((i.fields["title"] for i in timeline.issues if "title" in i.fields), None)


def _boundaries(timeline: RecordTimeline, stretches: dict[str, Stretch]) -> list[datetime]:
    edges = timeline.endings.boundaries()
    for name, track in timeline.tracks.items():
        if name not in stretches and track.entries:
            edges.append(track.entries[0].valid)
    for stretch in stretches.values():
        edges.append(stretch.first.valid)
        if stretch.until:
            edges.append(stretch.until)
    return edges


def evidence_of(claims: Iterable[Claim]) -> list[Evidence]:
    distinct = {
        (evidence.source, evidence.locator, evidence.quote): evidence
        for claim in claims
        for evidence in claim.evidence
    }
    return list(distinct.values())


def _verification(timeline: RecordTimeline) -> Verification | None:
    if not timeline.checks:
        return None
    state, interval = Verification(), USUAL_INTERVAL
    for claim in timeline.checks:
        if claim.source.op == "put":
            state = Verification.model_validate(claim.fields["verify"])
            interval = USUAL_INTERVAL
            if state.due and state.due > claim.said:
                interval = state.due - claim.said
        elif finding := claim.fields.get("finding"):
            state = state.model_copy(update={"finding": finding, "checked_at": claim.said})
        else:
            due = claim.said + interval if state.due else None
            state = state.model_copy(update={"due": due, "checked_at": claim.said, "finding": None})
    return state


def _with_standing(
    record: Record,
    timeline: RecordTimeline,
    moment: datetime,
    replacements: list[Link],
    disputes: list[Dispute],
) -> Record:
    links = [link for link in replacements if link.standing is not Standing.PROPOSED]
    successor = next((link for link in links if link.holds_at(moment)), None)
    standing, reason, where = record.standing, record.reason, record.reason_project
    if timeline.retraction or standing is Standing.RETRACTED:
        why = timeline.retraction.source if timeline.retraction else timeline.revisions[-1]
        standing, reason, where = Standing.RETRACTED, why.reason, why.project
    elif successor:
        standing, reason, where = Standing.SUPERSEDED, successor.reason, successor.project
    elif disputes:
        standing = Standing.DISPUTED
    ended = timeline.endings.ended(moment)
    flags = {
        Flag.ENDED: ended,
        Flag.CORRECTED: record.corrected_at is not None,
        Flag.MERGED: successor is not None and successor.verb == "same_as",
        Flag.HAS_PROPOSAL: any(issue.outcome is Outcome.PROPOSED for issue in timeline.issues),
        Flag.CHECK_FAILED: bool(record.verify and record.verify.finding),
        Flag.NOTED: record.extracted and any(revision.noted for revision in timeline.revisions),
    }
    spans = [(link.valid_from, link.valid_to) for link in links]
    spans.append((record.state_from, record.state_to))
    edges = [edge for span in spans for edge in span if edge]
    return record.model_copy(
        update={
            "standing": standing,
            "reason": reason,
            "reason_project": where,
            "replaced_by": successor.other(record.id) if successor else None,
            "active": is_active(timeline.kind, record.status, standing, ended),
            "disputes": disputes[-MAX_DISPUTES:],
            "flags": [flag for flag, raised in flags.items() if raised],
            "state_from": max(edge for edge in edges if edge <= moment),
            "state_to": min((edge for edge in edges if edge > moment), default=None),
        }
    )


def _disputes(issue: Issue, timeline: RecordTimeline, moment: datetime) -> bool:
    """A quarrel over one moment ends, for a reader, when the field next changes."""
    if issue.outcome is not Outcome.DISPUTED:
        return False
    if issue.reason != SAME_TIME:
        return issue.claim.valid <= moment
    entries = (timeline.tracks[name].at(moment) for name in issue.contested)
    return any(entry and entry.valid == issue.claim.valid for entry in entries)


def _other_value(issue: Issue) -> Dispute:
    """The side of a dispute that the record does not show."""
    side, fields = issue.claim, issue.fields
    if issue.contested and not issue.whole and issue.rival:
        side = issue.rival
        fields = {name: side.fields.get(name) for name in sorted(issue.contested)}
    source = side.source
    return Dispute(
        op=source.op,
        fields=nest(fields),
        basis=side.basis,
        revision=source.revision,
        project=source.project,
    )
