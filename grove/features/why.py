"""From a claim down to the turns that it quotes, or up to all that rests on it."""

from collections import defaultdict

from grove.core.schemas.insight import Lineage, Step, WhyRequest
from grove.graph import Graph
from grove.graph.lineage import reachable, walk
from grove.graph.listing import get_record
from grove.graph.lookups import turns_by_id


def why(graph: Graph, text: str, request: WhyRequest) -> Lineage:
    start = get_record(graph, text).id
    reached = reachable(walk(graph, [start], downstream=request.downstream), start)
    kept = list(reached)[: request.limit]
    records = graph.detailed([start, *kept])
    quoted = {e.locator or "" for record in records.values() for e in record.evidence if e.checked}
    turns = turns_by_id(graph, quoted)
    below = defaultdict(list)
    for record in kept:
        below[reached[record].other(record)].append(record)

    steps, stack = [], [(start, 0)]
    while stack:
        key, depth = stack.pop()
        stack += [(child, depth + 1) for child in reversed(below[key])]
        if key in records:
            cited = dict.fromkeys(e.locator or "" for e in records[key].evidence if e.checked)
            own = [turns[turn] for turn in cited if turn in turns]
            steps.append(Step(record=records[key], depth=depth, via=reached.get(key), turns=own))
    return Lineage(
        id=start, downstream=request.downstream, steps=steps, truncated=len(kept) < len(reached)
    )
