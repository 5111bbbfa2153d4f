"""A plan: what one finding would write. It is made outside the write transaction."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from grove.core.changes import Change, Citation, Connect
from grove.core.errors import BadReply
from grove.core.records import Record
from grove.core.values import Basis, digest
from grove.graph import Graph
from grove.phases.shared.records import has_persons_word, pointing_to

# These change a record's state or speak for a person, which a guess must never do.
_NOT_FOR_GUESSING = ("blocks", "resolves", "decided", "contradicts", "derived_from")


@dataclass(frozen=True, slots=True)
class Plan:
    finding: str  # the name under which the run counts it
    key: str  # a hash, so that the same finding is acted on once
    changes: Sequence[Change]
    read: Sequence[Record]  # it is dropped if one of them changes first
    held: bool = False  # it only proposes
    unless_linked_by: Collection[str] = ()  # verbs that ever joined the two records read


def connect(source: str, verb: str, target: str, evidence: Sequence[Citation] = ()) -> Connect:
    return Connect(from_=source, verb=verb, to=target, basis=Basis.DERIVED, evidence=list(evidence))


def pair_key(purpose: str, *records: Record) -> str:
    return digest(purpose, sorted((record.id, record.created_at) for record in records))


def missing_link(
    graph: Graph,
    finding: str,
    source: Record,
    verb: str,
    target: Record,
    evidence: Sequence[Citation] = (),
) -> Plan:
    """Only between records that nothing ever joined, so a link that was undone stays undone."""
    cited = evidence or [pointing_to(source), pointing_to(target)]
    return Plan(
        finding,
        pair_key("link", source, target),
        [connect(source.id, verb, target.id, cited)],
        [source, target],
        unless_linked_by=graph.ontology.verbs.keys() - {"same_as"},
    )


def guessable_verbs(graph: Graph) -> dict[str, str]:
    return {
        name: verb.description
        for name, verb in graph.ontology.verbs.items()
        if not verb.exclusive and name not in _NOT_FOR_GUESSING
    }


def guessed_link(graph: Graph, source: Record, verb: str, target: Record) -> Plan | None:
    """A model's link. None if the ontology or rule 3 has no room for it."""
    if verb not in guessable_verbs(graph):
        raise BadReply("The reply uses a verb that it was not offered, so none of it is used.")
    rule, suits = graph.ontology.verb(verb), graph.ontology.suits
    resting = {"from": source, "to": target}.get(rule.rests or "")
    if source.id == target.id or (resting and has_persons_word(graph, resting)):
        return None
    if not (suits(source.type, rule.from_) and suits(target.type, rule.to)):
        return None
    return missing_link(graph, "links", source, verb, target)
