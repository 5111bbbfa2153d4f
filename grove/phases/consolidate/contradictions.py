"""Contradictions that show in the wording or the shape of the graph. Both sides are kept."""

from collections.abc import Iterator

from grove.core.changes import Retract
from grove.core.fold.slot import CONTRADICTS
from grove.core.records import Link, Record
from grove.core.values import Basis, Standing, digest
from grove.graph import Graph
from grove.phases.shared.plans import Plan, connect, pair_key
from grove.phases.shared.records import is_established, quoting, similar, stands
from grove.phases.shared.wording import Relation, relation

_RULES = ("decision", "convention")
_ONE_WAY = ("part_of", "caused")


def dispute(first: Record, second: Record, reason: str) -> Plan:
    """The newer record challenges the older. Neither is changed."""
    older, newer = sorted((first, second), key=lambda record: (record.created_at, record.id))
    link = connect(newer.id, CONTRADICTS, older.id, [quoting(newer), quoting(older)])
    return Plan(
        "contradictions",
        pair_key("dispute", first, second),
        [link.model_copy(update={"reason": reason})],
        [newer, older],
        held=True,
        unless_linked_by=(CONTRADICTS, "supersedes"),
    )


def is_asserted(record: Record) -> bool:
    return is_established(record) and record.status not in ("rejected", "retired")


def opposite_claims(graph: Graph, record: Record) -> Iterator[Plan]:
    if record.type not in (*_RULES, "observation") or not is_asserted(record):
        return
    for other in similar(graph, record.title):
        if is_asserted(other) and _hold_together(record, other) and _are_opposite(record, other):
            yield dispute(record, other, "one denies what the other says")


def circles(graph: Graph, record: Record) -> Iterator[Plan]:
    links = [link for link in graph.links([record.id])[record.id] if link.verb in _ONE_WAY]
    held = {(link.from_, link.verb, link.to) for link in links}
    for source, verb, target in sorted(held):
        if source == record.id and (target, verb, source) in held:
            other = graph.records([target]).get(target)
            if other and is_established(other) and is_established(record):
                yield dispute(record, other, f"{verb} joins them in both directions")


def outlived_disputes(graph: Graph, record: Record) -> Iterator[Plan]:
    """A side that was replaced, ended or turned down has settled the dispute."""
    if stands(record) and record.status not in ("rejected", "retired"):
        return
    for link in filter(_is_found_dispute, graph.links([record.id])[record.id]):
        change = Retract(
            id=link.id,
            revision=link.revision,
            basis=Basis.DERIVED,
            reason="one side no longer stands",
        )
        key = digest("outlived", link.id, link.recorded_at)
        yield Plan("disputes_closed", key, [change], [record])


def _is_found_dispute(link: Link) -> bool:
    return (link.verb, link.standing, link.basis) == (CONTRADICTS, Standing.DISPUTED, Basis.DERIVED)


def _hold_together(record: Record, other: Record) -> bool:
    """Rule 4: a finding at a later time is a change. A project may differ from a shared rule."""
    if record.project != other.project:
        return False
    if record.type in _RULES:
        return other.type in _RULES
    return other.type == record.type and other.valid_from == record.valid_from


def _are_opposite(record: Record, other: Record) -> bool:
    titles = relation(record.title, other.title)
    if titles is Relation.SAME and record.body and other.body:
        return relation(record.body, other.body) is Relation.OPPOSITE
    return titles is Relation.OPPOSITE
