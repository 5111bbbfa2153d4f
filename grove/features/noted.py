"""The statements that extraction noted, for a person to keep or drop."""

from itertools import islice

from grove.core.notes import chance_of
from grove.core.records import Record
from grove.core.schemas.browsing import NotedStatement, NotedStatements
from grove.core.shelves import NOTES_TO_REVIEW
from grove.core.turns import Turn
from grove.graph import Graph
from grove.graph.lookups import turns_by_id
from grove.graph.shelves import from_shelf, shelf_sizes

_SOURCES = 5


def noted_statements(graph: Graph, limit: int) -> NotedStatements:
    first = list(islice(from_shelf(graph, NOTES_TO_REVIEW, limit), limit))
    total = shelf_sizes(graph, [NOTES_TO_REVIEW]).total()
    turns = turns_by_id(graph, {item.locator or "" for r in first for item in r.evidence})
    statements = [_with_sources(record, turns) for record in first]
    statements.sort(key=lambda each: (each.times, chance_of(each.record, 0)), reverse=True)
    return NotedStatements(total=total, statements=statements)


def _with_sources(record: Record, turns: dict[str, Turn]) -> NotedStatement:
    said = [
        turn.model_copy(update={"text": item.quote})
        for item in record.evidence
        if item.quote and (turn := turns.get(item.locator or "")) and turn.role == "human"
    ]
    said.sort(key=lambda turn: turn.at, reverse=True)
    times = len({turn.thread for turn in said})
    return NotedStatement(record=record, times=times, sources=said[:_SOURCES])
