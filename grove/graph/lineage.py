"""What a record rests on, and what rests on it."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from grove.core.records import Link, Record
from grove.core.values import Flag, Standing

if TYPE_CHECKING:
    from grove.graph.view import Graph


def walk(graph: "Graph", ids: Iterable[str], *, downstream: bool = False) -> dict[str, list[Link]]:
    """For these records and all that they reach: the links one step further on."""
    steps: dict[str, list[Link]] = {}
    frontier = set(ids)
    while frontier:
        steps |= graph.lineage(frontier, downstream=downstream)
        frontier = {link.other(r) for r in frontier for link in steps[r]} - steps.keys()
    return steps


def reachable(steps: Mapping[str, list[Link]], start: str) -> dict[str, Link]:
    """Each record that `start` reaches, nearest first, with the link that led to it."""
    found: dict[str, Link] = {}
    queue = [start]
    for record in queue:
        for link in steps[record]:
            if (other := link.other(record)) != start and other not in found:
                found[other] = link
                queue.append(other)
    return found


def lineage_flags(graph: "Graph", records: Mapping[str, Record]) -> dict[str, list[str]]:
    """Computed on reading, so that reinstating a source clears them at once."""
    steps = walk(graph, records)
    sources = graph.records(steps)
    flags: dict[str, list[str]] = {}
    for key, record in records.items():
        raised = set()
        for source_id, link in reachable(steps, key).items():
            source = sources.get(source_id)
            if source and source.standing is Standing.RETRACTED:
                raised.add(Flag.SOURCE_RETRACTED)
            elif source and source.corrected_at:
                seen_at = max(record.reviewed_at, link.recorded_at)
                raised.update([Flag.SOURCE_CORRECTED] if source.corrected_at > seen_at else [])
        flags[key] = sorted(raised)
    return flags
