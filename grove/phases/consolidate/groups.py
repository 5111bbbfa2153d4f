"""A bounded group of one project's records for the model, and the plans that its reply earns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from grove.core.changes import Change, Put
from grove.core.ids import RecordId, slugify
from grove.core.records import Link, Record
from grove.core.values import Basis
from grove.graph import Graph
from grove.graph.names import Names
from grove.graph.volunteering import showable
from grove.phases.consolidate.consolidator import Conclusion
from grove.phases.consolidate.contradictions import dispute, is_asserted
from grove.phases.consolidate.support import first_hand
from grove.phases.shared.for_prompt import Sizes, cited
from grove.phases.shared.plans import Plan, connect, guessed_link, pair_key
from grove.phases.shared.provenance import has_two_independent
from grove.phases.shared.records import is_established, pointing_to, similar, stands

_NEARBY_EACH = 4


@dataclass(frozen=True, slots=True)
class RecordGroup:
    changed: Sequence[Record]
    nearby: Sequence[Record]
    links: Sequence[Link]

    @property
    def shown(self) -> list[Record]:
        return [*self.changed, *self.nearby]


def gather(graph: Graph, changed: Sequence[Record], sizes: Sizes) -> RecordGroup:
    ids = {record.id for record in changed}
    links = graph.links(ids)
    nearby: dict[str, Record] = {}
    for record in changed:
        joined = graph.records([link.other(record.id) for link in links[record.id][: sizes.nearby]])
        for found in (similar(graph, f"{record.title} {record.body}"), joined.values()):
            others = [r for r in found if r.id not in ids and is_established(r)]
            nearby |= {other.id: other for other in others[:_NEARBY_EACH]}
    around = list(nearby.values())[: sizes.nearby]
    patterns = _patterns_on(graph, [*changed, *around])[: sizes.patterns]
    around = showable(graph.tx, [*around, *patterns])
    shown = ids | {record.id for record in around}
    between = {
        link.id: link
        for found in graph.links(sorted(shown)).values()
        for link in found
        if {link.from_, link.to} <= shown
    }
    return RecordGroup(changed, around, list(between.values()))


def weigh(graph: Graph, group: RecordGroup, conclusions: Iterable[Conclusion]) -> list[Plan | None]:
    """None stands for a conclusion that the rules do not bear out."""
    return [_plan(graph, group, conclusion) for conclusion in conclusions]


def _plan(graph: Graph, group: RecordGroup, conclusion: Conclusion) -> Plan | None:
    named = (cited(name, group.shown) for name in conclusion.records)
    records = list({record.id: record for record in named}.values())
    if conclusion.kind == "pattern":
        return _pattern(graph, conclusion, first_hand(graph, records))
    if len(records) != 2 or not all(map(is_established, records)):
        return None
    if conclusion.kind == "link":
        return guessed_link(graph, records[0], conclusion.verb, records[1])
    if all(map(is_asserted, records)):
        return dispute(records[0], records[1], "a model read them as contradicting each other")
    return None


def _patterns_on(graph: Graph, records: Sequence[Record]) -> list[Record]:
    links = graph.links(record.id for record in records)
    resting = {k.from_ for key in links for k in links[key] if k.verb == "derived_from"}
    found = graph.records(sorted(resting)).values()
    derived = [r for r in found if r.type == "pattern" and r.basis is Basis.DERIVED]
    return list(filter(stands, derived))


def _pattern(graph: Graph, conclusion: Conclusion, sources: Sequence[Record]) -> Plan | None:
    title, project = conclusion.title.strip(), graph.project
    if not title or not project:
        return None
    wanted = RecordId(project, "pattern", slugify(title))
    names = Names(graph.tx, graph.ontology, graph.caller)
    taken = names.matches(wanted, project) or names.matches(
        RecordId(project, "pattern", title), project
    )
    if taken:
        return _extension(graph, taken[0], sources)
    if not has_two_independent(graph.tx, sources):
        return None
    put = Put(
        id=str(wanted),
        title=title,
        body=conclusion.body.strip() or None,
        basis=Basis.DERIVED,
        evidence=list(map(pointing_to, sources)),
    )
    changes: list[Change] = [put, *(connect(str(wanted), "derived_from", s.id) for s in sources)]
    # Keyed by its sources, so that other words cannot bring back what a person turned down.
    return Plan("patterns", pair_key("pattern", *sources), changes, sources)


def _extension(graph: Graph, key: str, sources: Sequence[Record]) -> Plan | None:
    pattern = graph.records([key]).get(key)
    if pattern is None or pattern.basis is not Basis.DERIVED or not stands(pattern):
        return None
    known = {link.other(key) for link in graph.links([key], proposed=True)[key]}
    new = [source for source in sources if source.id not in known]
    if not new:
        return None
    changes = [connect(key, "derived_from", source.id) for source in new]
    return Plan("patterns_extended", pair_key("extend", pattern, *new), changes, [pattern, *new])
