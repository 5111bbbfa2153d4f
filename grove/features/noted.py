"""The statements that extraction noted, for a person to keep or drop."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from grove.core.extracted import private_mark
from grove.core.notes import chance_of
from grove.core.record_lists import NOTES_TO_REVIEW, is_to_review
from grove.core.records import Record
from grove.core.schemas.browsing import NotedStatement, NotedStatements
from grove.core.turns import Turn
from grove.graph import Graph
from grove.graph.lookups import records_citing, turns_by_id
from grove.graph.record_lists import from_list, list_sizes
from grove.phases.shared.wording import includes, says_the_same

_SOURCES = 5


def noted_statements(graph: Graph, limit: int) -> NotedStatements:
    first = list(islice(from_list(graph, NOTES_TO_REVIEW, limit), limit))
    total = list_sizes(graph, [NOTES_TO_REVIEW]).total()
    turns = turns_by_id(graph, {turn for record in first for turn in _cited(record)})
    statements = [_with_sources(*each, turns) for each in _with_twins(graph, first)]
    statements.sort(key=lambda each: (each.times, chance_of(each.record)), reverse=True)
    return NotedStatements(total=total, statements=statements)


def _with_twins(graph: Graph, records: list[Record]) -> Iterator[tuple[Record, list[Record]]]:
    """One sentence may be noted both for seeming to last, and as a request that recurs."""
    repeated = {turn for record in records if len(record.evidence) > 1 for turn in _cited(record)}
    citing = defaultdict(list)
    for other in filter(is_to_review, records_citing(graph, repeated)):
        for turn in _cited(other):
            citing[turn].append(other)
    placed: set[str] = set()
    for record in records:
        if record.id in placed:
            continue
        placed.add(record.id)
        beside = {o.id: o for turn in _cited(record) for o in citing[turn] if o.id not in placed}
        twins = [other for other in beside.values() if _are_twins(record, other)]
        placed.update(twin.id for twin in twins)
        yield record, twins


def _are_twins(one: Record, other: Record) -> bool:
    same_audience = private_mark(one.id) == private_mark(other.id)
    adds_nothing = says_the_same(one.title, other.title) or includes(one.title, other.title)
    return same_audience and adds_nothing


def _cited(record: Record) -> list[str]:
    return [item.locator for item in record.evidence if item.locator]


def _with_sources(record: Record, twins: list[Record], turns: dict[str, Turn]) -> NotedStatement:
    said = [
        turn.model_copy(update={"text": item.quote})
        for item in record.evidence
        if item.quote and (turn := turns.get(item.locator or "")) and turn.role == "human"
    ]
    said.sort(key=lambda turn: turn.at, reverse=True)
    times = len({turn.thread for turn in said})
    return NotedStatement(record=record, times=times, sources=said[:_SOURCES], twins=twins)
