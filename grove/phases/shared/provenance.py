"""The conversations behind records: how they are cited, and which are independent."""

from collections.abc import Sequence
from itertools import combinations

from grove.core.changes import Citation
from grove.core.records import Record
from grove.core.turns import Turn
from grove.graph.volunteering import cited_turns
from grove.store import Tx


def citing_turn(turn: Turn, quote: str | None = None) -> Citation:
    """Records are read by the whole project, so an unshared turn is named and never quoted."""
    if turn.shared and quote:
        return Citation(locator=turn.id, quote=quote)
    return Citation(source=f"{turn.role} turn", locator=turn.id)


def has_two_independent(tx: Tx, records: Sequence[Record]) -> bool:
    """No conversation in common; and where one cites none, not written together either."""
    turns = cited_turns(tx, records)

    def origins(record: Record) -> set[str]:
        locators = filter(None, (item.locator for item in record.evidence))
        return {turns[found].thread if found in turns else found for found in locators}

    def are_independent(first: Record, second: Record) -> bool:
        one, other = origins(first), origins(second)
        told_apart = bool(one and other) or first.created_at != second.created_at
        return told_apart and one.isdisjoint(other)

    return any(are_independent(*pair) for pair in combinations(records, 2))
