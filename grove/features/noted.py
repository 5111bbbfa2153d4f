"""The statements that extraction noted, for a person to keep or drop."""

from grove.core.records import Record
from grove.core.schemas.browsing import NotedStatement, NotedStatements
from grove.core.turns import Turn
from grove.core.values import Flag, Standing
from grove.graph import Graph
from grove.graph.lookups import turns_by_id
from grove.phases.extract.notes import chance_of

_SOURCES = 5


def noted_statements(graph: Graph, limit: int) -> NotedStatements:
    conventions = graph.records(graph.ids("convention")).values()
    noted = [r for r in conventions if Flag.NOTED in r.flags and r.standing is Standing.CURRENT]
    first = sorted(noted, key=lambda r: (len(r.evidence), chance_of(r, 0)), reverse=True)[:limit]
    turns = turns_by_id(graph, {item.locator or "" for r in first for item in r.evidence})
    statements = [_with_sources(record, turns) for record in first]
    statements.sort(key=lambda each: (each.times, chance_of(each.record, 0)), reverse=True)
    return NotedStatements(total=len(noted), statements=statements)


def _with_sources(record: Record, turns: dict[str, Turn]) -> NotedStatement:
    said = [
        turn.model_copy(update={"text": item.quote})
        for item in record.evidence
        if item.quote and (turn := turns.get(item.locator or "")) and turn.role == "human"
    ]
    said.sort(key=lambda turn: turn.at, reverse=True)
    times = len({turn.thread for turn in said})
    return NotedStatement(record=record, times=times, sources=said[:_SOURCES])
