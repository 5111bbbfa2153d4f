"""What a derived record still rests on, and what follows when a source falls or returns."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from grove.core.changes import Change, Put, Retract, Verify
from grove.core.records import Link, Record
from grove.core.values import Basis, Standing, digest
from grove.graph import Graph
from grove.graph.lineage import SOURCE_CORRECTED, SOURCE_RETRACTED, walk
from grove.phases.consolidate.consolidator import Rederived
from grove.phases.shared.plans import Plan, connect
from grove.phases.shared.provenance import has_two_independent
from grove.phases.shared.records import by_upkeep, fingerprint, pointing_to, stands

_CITED = 50


@dataclass(frozen=True, slots=True)
class Footing:
    record: Record
    links: Sequence[Link]  # to all that it rests on directly
    sound: Sequence[Record]
    fallen: Sequence[Record]

    @property
    def read(self) -> list[Record]:
        return [self.record, *self.sound, *self.fallen]

    @property
    def key(self) -> str:
        """Differs after each retraction or correction of a source."""
        sound = sorted((fingerprint(source), str(source.corrected_at)) for source in self.sound)
        fallen = sorted((source.id, source.revision) for source in self.fallen)
        return digest("footing", self.record.id, self.record.created_at, sound, fallen)

    @property
    def is_flagged(self) -> bool:
        return not {SOURCE_RETRACTED, SOURCE_CORRECTED}.isdisjoint(self.record.flags)


def derived_downstream(graph: Graph, ids: Collection[str]) -> list[str]:
    """A person's or an agent's own record is not among them: it stays flagged."""
    steps = walk(graph, ids, downstream=True)
    reached = {link.other(record) for record, links in steps.items() for link in links}
    return [key for key, r in graph.records(sorted(reached)).items() if r.basis is Basis.DERIVED]


def footings(graph: Graph, ids: Collection[str]) -> list[Footing]:
    steps = walk(graph, ids)
    found = []
    for key, record in graph.detailed(ids).items():
        sources = graph.records(link.other(key) for link in steps[key]).values()
        fallen = [source for source in sources if source.standing is Standing.RETRACTED]
        sound = [source for source in sources if source not in fallen]
        found.append(Footing(record, steps[key], sound, fallen))
    return found


def first_hand(graph: Graph, records: Sequence[Record]) -> list[Record]:
    """A conclusion is no support for another, even after a person has accepted it."""
    links = graph.links(record.id for record in records)
    return [
        record
        for record in records
        if record.basis is not Basis.DERIVED
        and not any(k.verb == "derived_from" and k.from_ == record.id for k in links[record.id])
    ]


def is_enough(graph: Graph, footing: Footing) -> bool:
    if footing.record.type != "pattern":
        return bool(footing.sound)
    sources = first_hand(graph, footing.sound)
    # An agent that derived a pattern was never asked for independent sources.
    return has_two_independent(graph.tx, sources) if footing.record.run else len(sources) > 1


def by_the_rules(graph: Graph, footing: Footing) -> Plan | None:
    if footing.record.standing is Standing.RETRACTED:
        return _restored(graph, footing)
    if not (stands(footing.record) and footing.fallen) or is_enough(graph, footing):
        return None
    if _kept_by_a_person(graph, footing):
        return None
    return _retracted(footing, "too little supports it, now that a source is retracted")


def derived_again(footing: Footing, answer: Rederived) -> Plan:
    record = footing.record
    if not answer.holds:
        return _retracted(footing, "its sources no longer bear it out")
    title, body = answer.title.strip() or record.title, answer.body.strip() or record.body
    cited = list(map(pointing_to, footing.sound[:_CITED]))
    change: Change = Verify(id=record.id, basis=Basis.DERIVED, evidence=cited)
    if (title, body) != (record.title, record.body):
        change = Put(
            id=record.id,
            title=title,
            body=body,
            corrects=record.set_by.get("body") or record.set_by.get("title"),
            basis=Basis.DERIVED,
            evidence=cited,
            reason="derived again from its sources as they are now",
            expected_revision=record.revision,
        )
    gone = {source.id for source in footing.fallen}
    unlinks = [
        connect(link.from_, link.verb, link.to).model_copy(update={"op": "unlink"})
        for link in footing.links
        if link.other(record.id) in gone and link.basis is not Basis.STATED
    ]
    return Plan("derived_again", digest("again", footing.key), [change, *unlinks], footing.read)


def _kept_by_a_person(graph: Graph, footing: Footing) -> bool:
    """They reinstated it when all these sources had already fallen."""
    fell_at = max(source.recorded_at for source in footing.fallen)
    return any(
        (revision.op, revision.basis) == ("reinstate", Basis.STATED)
        and revision.recorded_at > fell_at
        for revision in graph.folder.revisions(footing.record.id)
    )


def _retracted(footing: Footing, reason: str) -> Plan:
    change = Retract(
        id=footing.record.id,
        basis=Basis.DERIVED,
        reason=reason,
        evidence=list(map(pointing_to, footing.fallen[:_CITED])),
        expected_revision=footing.record.revision,
    )
    return Plan("retracted", digest("retract", footing.key), [change], footing.read)


def _restored(graph: Graph, footing: Footing) -> Plan | None:
    """Undoes only consolidation's own retraction, once a source that it named is back."""
    retraction = graph.folder.timeline(footing.record.id).retraction
    if retraction is None or not by_upkeep(retraction.source) or not is_enough(graph, footing):
        return None
    named = {item.locator for item in retraction.evidence}
    back = [source for source in footing.sound if source.id in named]
    if not back:
        return None
    change = Retract(
        op="reinstate",
        id=footing.record.id,
        basis=Basis.DERIVED,
        reason="its source was reinstated",
        evidence=list(map(pointing_to, back)),
        expected_revision=footing.record.revision,
    )
    key = digest("restore", footing.record.id, retraction.source.recorded_at)
    return Plan("reinstated", key, [change], footing.read)
