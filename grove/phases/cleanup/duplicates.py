"""Records that may be one thing under two names. A merge is only ever proposed."""

from collections.abc import Iterable
from datetime import datetime, tzinfo

from grove.core.changes import Citation
from grove.core.ids import RecordId, canonical
from grove.core.records import Record
from grove.core.rendering import day
from grove.phases.shared.plans import Plan, connect, pair_key
from grove.phases.shared.records import is_established, quoting
from grove.phases.shared.wording import Relation, figures, relation

_APART = (Relation.OPPOSITE, Relation.DISTINCT)
_OCCASIONS = ("event", "observation")  # the same words on another day tell of another one
_SETTLING_VERBS = ("same_as", "supersedes", "contradicts")


def twins(record: Record, candidates: Iterable[Record], zone: tzinfo) -> dict[str, Relation]:
    """The candidates that are the same as the record, or near it, the best survivor first."""
    found = {c.id: _likeness(record, c, zone) for c in sorted(candidates, key=seniority)}
    return {key: how for key, how in found.items() if how in (Relation.SAME, Relation.NEAR)}


def seniority(record: Record) -> tuple[int, datetime, str]:
    """The first survives a merge: the better vouched for, then the older."""
    return -record.basis.strength, record.created_at, record.id


def merge(duplicate: Record, survivor: Record, reason: str) -> Plan:
    sides: list[Citation] = [quoting(duplicate), quoting(survivor)]
    link = connect(duplicate.id, "same_as", survivor.id, sides)
    return Plan(
        "duplicates",
        pair_key("merge", duplicate, survivor),
        [link.model_copy(update={"reason": reason})],
        [duplicate, survivor],
        held=True,
        unless_linked_by=_SETTLING_VERBS,
    )


def _likeness(record: Record, other: Record, zone: tzinfo) -> Relation:
    comparable = (record.project, record.type) == (other.project, other.type)
    if record.id == other.id or not comparable or not is_established(other):
        return Relation.UNLIKE
    titles = relation(record.title, other.title)
    named_alike = not _names(record).isdisjoint(_names(other))
    if titles in _APART or (titles is Relation.UNLIKE and not named_alike):
        return Relation.UNLIKE
    if _differ_in_fact(record, other, zone):
        return Relation.UNLIKE
    bodies = relation(record.body, other.body) if record.body and other.body else Relation.SAME
    if bodies is Relation.OPPOSITE:
        return Relation.UNLIKE
    if bodies is Relation.DISTINCT:
        return Relation.NEAR if titles is Relation.SAME else Relation.UNLIKE
    if named_alike:
        return Relation.SAME
    # In a person's name, one letter is no slip: Ann is not Anne.
    return Relation.NEAR if record.type == "person" else titles


def _names(record: Record) -> set[str]:
    return {canonical(name) for name in (record.title, *record.aliases)}


def _differ_in_fact(record: Record, other: Record, zone: tzinfo) -> bool:
    if record.active != other.active and record.type in ("task", "blocker", "question"):
        return True  # it has come back
    if record.type in _OCCASIONS and day(record.valid_from, zone) != day(other.valid_from, zone):
        return True
    numbers = [figures(RecordId.split(side.id).key) for side in (record, other)]
    if all(numbers) and numbers[0] != numbers[1]:
        return True
    return any(
        other.attributes.get(name, value) != value for name, value in record.attributes.items()
    )
