"""Single records, filtered lists, and walks along links."""

from grove.core.errors import NotFound
from grove.core.records import Link, Record
from grove.core.schemas.reads import ListRequest, Neighbours, NeighboursRequest, RecordList
from grove.core.times import iso
from grove.core.values import Standing
from grove.graph.names import locate
from grove.graph.view import FEW_LINKS, Graph

_STEP = 500


def get_record(graph: Graph, text: str, revision: int | None = None) -> Record:
    """With `revision`, the record as it was known when that revision was recorded."""
    record = locate(graph, text)
    if revision is not None:
        found = [r for r in graph.timelines.revisions(record) if r.revision == revision]
        if not found:
            raise NotFound(f"{record} has no revision {revision}.")
        then = found[0].recorded_at
        valid_at = max(then, found[0].valid_from or then)
        graph = Graph(graph.tx, graph.ontology, graph.caller, valid_at, then)
    state = graph.detailed([record]).get(record)
    if state is None:
        known = f", as known at {iso(graph.known_at)}" if graph.known_at else ""
        raise NotFound(f"{record} had not begun at {iso(graph.valid_at)}{known}.")
    return state


def list_records(graph: Graph, request: ListRequest) -> RecordList:
    if request.type:
        graph.ontology.require_type(request.type)
    if request.verb:
        graph.ontology.require_verb(request.verb)
    found: list[Record] = []
    after = request.after or ""
    while len(found) <= request.limit and (ids := graph.ids(request.type, after, _STEP)):
        records = [record for record in graph.records(ids).values() if _passes(record, request)]
        if request.verb:
            links = graph.links(record.id for record in records)
            records = [r for r in records if any(k.verb == request.verb for k in links[r.id])]
        found += records
        after = ids[-1]
    page = [record.id for record in found[: request.limit]]
    more = len(found) > request.limit
    return RecordList(records=list(graph.detailed(page).values()), next=page[-1] if more else None)


def _passes(record: Record, request: ListRequest) -> bool:
    wanted = request.standing
    return (
        (record.standing is wanted if wanted else record.standing is not Standing.RETRACTED)
        and request.status in (None, record.status)
        and request.active in (None, record.active)
    )


def neighbours(graph: Graph, text: str, request: NeighboursRequest) -> Neighbours:
    """Breadth first, so that the nearest records survive the limit."""
    if request.verb:
        graph.ontology.require_verb(request.verb)
    start = get_record(graph.abridged(), text).id
    # More than it can return, so that a link which was left out always shows as `truncated`.
    graph = graph.abridged(max(request.limit + 1, FEW_LINKS))
    reached, frontier = {start: None}, [start]
    followed: dict[tuple[str, str, str], Link] = {}
    for _ in range(request.depth):
        steps = [
            (link, link.other(record))
            for record, links in graph.links(frontier).items()
            for link in links
            if request.verb in (None, link.verb)
            and request.direction in ("both", "out" if link.from_ == record else "in")
        ]
        followed |= {(link.from_, link.verb, link.to): link for link, _ in steps}
        frontier = list(dict.fromkeys(other for _, other in steps if other not in reached))
        reached |= dict.fromkeys(frontier)
        if len(reached) > request.limit + 1:
            break
    kept = graph.detailed(list(reached)[: request.limit + 1])
    return Neighbours(
        id=start,
        records=[record for record in kept.values() if record.id != start],
        links=[link for link in followed.values() if link.from_ in kept and link.to in kept],
        truncated=len(reached) > request.limit + 1,
    )
