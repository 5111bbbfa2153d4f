"""Projects that turn out to work on the same things. Found by code, since no prompt sees two."""

from collections import defaultdict
from collections.abc import Iterator

from grove.core.changes import Change, Put
from grove.core.ids import RecordId, canonical
from grove.core.records import Record
from grove.core.values import Basis, digest
from grove.graph import Graph
from grove.graph.lookups import named, records_of_type
from grove.phases.shared.plans import Plan, connect
from grove.phases.shared.records import is_established, pointing_to

ANCHORS = ("system", "goal", "blocker")
_ANCHORS_READ = 200  # of each type
_ANCHORS_NEEDED = 3


def converging(graph: Graph, project: str) -> Iterator[Plan]:
    """The proposal joins two project records, so only a reader of both projects sees it."""
    ours = {_name(record): record for record in _anchors(graph, project)}
    names = named(graph, {name for _, name in ours})
    own = [None, *graph.tx.merges.members(project)]
    common: dict[str, list[Record]] = defaultdict(list)
    for record in graph.records(sorted({n.record for n in names if n.kind == "title"})).values():
        if record.project not in own and _name(record) in ours and _is_live(record):
            common[record.project or ""].append(ours[_name(record)])
    for other, anchors in common.items():
        if len({anchor.id for anchor in anchors}) >= _ANCHORS_NEEDED:
            yield from _proposal(graph, sorted((project, other)), anchors)


def _anchors(graph: Graph, project: str) -> list[Record]:
    found = (records_of_type(graph, project, kind, _ANCHORS_READ) for kind in ANCHORS)
    return [record for records in found for record in records if _is_live(record)]


def _is_live(record: Record) -> bool:
    return record.active and is_established(record)


def _name(record: Record) -> tuple[str, str]:
    return record.type, canonical(record.title)


def _proposal(graph: Graph, slugs: list[str], anchors: list[Record]) -> Iterator[Plan]:
    first, second = ends = [f"project:{slug}" for slug in slugs]
    slots = [graph.ontology.slot(a, "related_to", b) for a, b in (ends, ends[::-1])]
    if any(map(graph.timelines.revisions, slots)):
        return
    # A project has no record of its own until something links to it.
    puts: list[Change] = [
        Put(id=end, title=RecordId.split(end).key, basis=Basis.OBSERVED)
        for end in ends
        if not graph.timelines.revisions(end)
    ]
    if puts:
        yield Plan("project_records", digest("projects", ends), puts, [])
    link = connect(first, "related_to", second, list(map(pointing_to, anchors[:_ANCHORS_NEEDED])))
    reason = f"they have {len(anchors)} systems, goals or blockers of the same name"
    changes = [link.model_copy(update={"reason": reason})]
    yield Plan("converging_projects", digest("converge", ends), changes, anchors, held=True)
