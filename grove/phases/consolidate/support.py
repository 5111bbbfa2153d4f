"""What a derived record still rests on, and what follows when a source falls or returns."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from grove.core.changes import Change, Put, Retract, Verify
from grove.core.records import Link, Record
from grove.core.values import Basis, Flag, Standing, digest
from grove.graph import Graph
from grove.graph.lineage import walk
from grove.phases.consolidate.consolidator import Rederived
from grove.phases.shared.plans import Plan, connect
from grove.phases.shared.provenance import has_two_independent
from grove.phases.shared.records import by_upkeep, fingerprint, pointing_to, stands

_CITED = 50


@dataclass(frozen=True, slots=True)
class Sources:
    """The records that a derived record was drawn from, and how each now stands."""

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
        return not {Flag.SOURCE_RETRACTED, Flag.SOURCE_CORRECTED}.isdisjoint(self.record.flags)


def derived_downstream(graph: Graph, ids: Collection[str]) -> list[str]:
    """A person's or an agent's own record is not among them: it stays flagged."""
    steps = walk(graph, ids, downstream=True)
    reached = {link.other(record) for record, links in steps.items() for link in links}
    return [key for key, r in graph.records(sorted(reached)).items() if r.basis is Basis.DERIVED]


def sources_of(graph: Graph, ids: Collection[str]) -> list[Sources]:
    steps = walk(graph, ids)
    found = []
    for key, record in graph.detailed(ids).items():
        sources = graph.records(link.other(key) for link in steps[key]).values()
        fallen = [source for source in sources if source.standing is Standing.RETRACTED]
        sound = [source for source in sources if source not in fallen]
        found.append(Sources(record, steps[key], sound, fallen))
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


def is_enough(graph: Graph, sources: Sources) -> bool:
    if sources.record.type != "pattern":
        return bool(sources.sound)
    standing = first_hand(graph, sources.sound)
    # An agent that derived a pattern was never asked for independent standing.
    return has_two_independent(graph.tx, standing) if sources.record.run else len(standing) > 1


def by_the_rules(graph: Graph, sources: Sources) -> Plan | None:
    if sources.record.standing is Standing.RETRACTED:
        return _restored(graph, sources)
    if not (stands(sources.record) and sources.fallen) or is_enough(graph, sources):
        return None
    if _kept_by_a_person(graph, sources):
        return None
    return _retracted(sources, "too little supports it, now that a source is retracted")


def derived_again(sources: Sources, answer: Rederived) -> Plan:
    record = sources.record
    if not answer.holds:
        return _retracted(sources, "its sources no longer bear it out")
    title, body = answer.title.strip() or record.title, answer.body.strip() or record.body
    cited = list(map(pointing_to, sources.sound[:_CITED]))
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
    gone = {source.id for source in sources.fallen}
    unlinks = [
        connect(link.from_, link.verb, link.to).model_copy(update={"op": "unlink"})
        for link in sources.links
        if link.other(record.id) in gone and link.basis is not Basis.STATED
    ]
    return Plan("derived_again", digest("again", sources.key), [change, *unlinks], sources.read)


def _kept_by_a_person(graph: Graph, sources: Sources) -> bool:
    """They reinstated it when all these sources had already fallen."""
    fell_at = max(source.recorded_at for source in sources.fallen)
    return any(
        (revision.op, revision.basis) == ("reinstate", Basis.STATED)
        and revision.recorded_at > fell_at
        for revision in graph.timelines.revisions(sources.record.id)
    )


def _retracted(sources: Sources, reason: str) -> Plan:
    change = Retract(
        id=sources.record.id,
        basis=Basis.DERIVED,
        reason=reason,
        evidence=list(map(pointing_to, sources.fallen[:_CITED])),
        expected_revision=sources.record.revision,
    )
    return Plan("retracted", digest("retract", sources.key), [change], sources.read)


def _restored(graph: Graph, sources: Sources) -> Plan | None:
    """Undoes only consolidation's own retraction, once a source that it named is back."""
    retraction = graph.timelines.timeline(sources.record.id).retraction
    if retraction is None or not by_upkeep(retraction.source) or not is_enough(graph, sources):
        return None
    named = {item.locator for item in retraction.evidence}
    back = [source for source in sources.sound if source.id in named]
    if not back:
        return None
    change = Retract(
        op="reinstate",
        id=sources.record.id,
        basis=Basis.DERIVED,
        reason="its source was reinstated",
        evidence=list(map(pointing_to, back)),
        expected_revision=sources.record.revision,
    )
    key = digest("restore", sources.record.id, retraction.source.recorded_at)
    return Plan("reinstated", key, [change], sources.read)
