"""Rule 5: what the survivor of a merge shows of its duplicate. No revision moves."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from grove.core.fold.record import RecordTimeline
from grove.core.fold.state import MAX_EVIDENCE, is_active
from grove.core.ids import canonical
from grove.core.records import Link, Record
from grove.core.revisions import Evidence
from grove.core.values import Basis, Flag

SAME_AS = "same_as"


class Backing(NamedTuple):
    """How well a field's value is founded. The greater of two wins."""

    by_a_person: bool  # on a type that rule 3 protects
    since: datetime


@dataclass(frozen=True, slots=True)
class Side:
    """One record of a merge at one valid time, with whatever was merged into it before."""

    record: Record
    backing: dict[str, Backing]

    @classmethod
    def of(cls, record: Record, timeline: RecordTimeline, moment: datetime) -> "Side":
        backing = {}
        for name, track in timeline.tracks.items():
            if stretch := track.stretch(moment):
                by_a_person = timeline.kind.protected and stretch.basis is Basis.STATED
                backing[name] = Backing(by_a_person, stretch.first.valid)
        return cls(record, backing)


def absorb(
    survivor: Side, timeline: RecordTimeline, duplicate: Side, link: Link, moment: datetime
) -> Side:
    """Both bodies, the newer of each other value, and all names and evidence."""
    ours, theirs = survivor.record, duplicate.record
    taken = {
        name: backing
        for name, backing in duplicate.backing.items()
        if _is_taken(name, backing, survivor, timeline, link, moment)
    }
    update: dict[str, Any] = {
        "aliases": _aliases(ours, theirs),
        "attributes": ours.attributes | _attributes(theirs, taken),
        "evidence": _evidence(ours, theirs),
        "state_from": max(ours.state_from, link.valid_from),
    }
    if "body" in taken and theirs.body not in ours.body:
        kept = "" if ours.body in theirs.body else ours.body
        update["body"] = f"{kept}\n\n{theirs.body}".strip()
    if "status" in taken and ours.type == theirs.type:
        active = is_active(timeline.kind, theirs.status, ours.standing, Flag.ENDED in ours.flags)
        update |= {"status": theirs.status, "basis": theirs.basis, "active": active}
    return Side(ours.model_copy(update=update), survivor.backing | taken)


def _is_taken(
    name: str,
    theirs: Backing,
    survivor: Side,
    timeline: RecordTimeline,
    link: Link,
    moment: datetime,
) -> bool:
    ours = survivor.backing.get(name)
    if _is_set_since(timeline, name, theirs, link, moment):
        return False
    if timeline.persons_word and name in ("body", "status"):
        # Rule 3: a merge is no way round a person's word.
        person_joined_the_bodies = name == "body" and link.basis is Basis.STATED
        if not (theirs.by_a_person or person_joined_the_bodies):
            return False
    return name == "body" or ours is None or theirs > ours


def _is_set_since(
    timeline: RecordTimeline, name: str, theirs: Backing, link: Link, moment: datetime
) -> bool:
    """What is said of the survivor after the merge is said of both."""
    for claim in timeline.heard.values():
        is_later = claim.said > link.recorded_at and claim.valid <= moment
        may_overrule = claim.stated or not theirs.by_a_person
        if name in claim.fields and is_later and may_overrule:
            return True
    return False


def _aliases(ours: Record, theirs: Record) -> list[str]:
    known = {canonical(name) for name in (ours.title, *ours.aliases)}
    others = dict.fromkeys((theirs.title, *theirs.aliases))
    return [*ours.aliases, *(name for name in others if canonical(name) not in known)]


def _attributes(theirs: Record, taken: dict[str, Backing]) -> dict[str, Any]:
    return {key: value for key, value in theirs.attributes.items() if f"attributes.{key}" in taken}


def _evidence(ours: Record, theirs: Record) -> list[Evidence]:
    others = [item for item in theirs.evidence if item not in ours.evidence]
    return [*others, *ours.evidence][-MAX_EVIDENCE:]
