"""The conversations behind records: what may be shown to a model, and what is independent."""

from collections.abc import Collection, Iterable, Sequence
from itertools import combinations

from grove.core.changes import Citation
from grove.core.records import Record
from grove.core.turns import Turn
from grove.store import Tx


def on_the_record(tx: Tx, turns: Collection[Turn]) -> list[Turn]:
    threads = tx.threads.get_many({turn.thread for turn in turns})
    private = {key for key, thread in threads.items() if thread.off_the_record}
    return [turn for turn in turns if turn.thread not in private]


def showable(tx: Tx, records: Iterable[Record]) -> list[Record]:
    """Leaves out what was taken from a conversation that is now off the record."""
    given = list(records)
    turns = _cited_turns(tx, given)
    private = turns.keys() - {turn.id for turn in on_the_record(tx, turns.values())}
    return [r for r in given if not any(item.locator in private for item in r.evidence)]


def citing_turn(turn: Turn, quote: str | None = None) -> Citation:
    """Records are read by the whole project, so an unshared turn is named and never quoted."""
    if turn.shared and quote:
        return Citation(locator=turn.id, quote=quote)
    return Citation(source=f"{turn.role} turn", locator=turn.id)


def has_two_independent(tx: Tx, records: Sequence[Record]) -> bool:
    """No conversation in common; and where one cites none, not written together either."""
    turns = _cited_turns(tx, records)

    def origins(record: Record) -> set[str]:
        locators = filter(None, (item.locator for item in record.evidence))
        return {turns[found].thread if found in turns else found for found in locators}

    def are_independent(first: Record, second: Record) -> bool:
        one, other = origins(first), origins(second)
        told_apart = bool(one and other) or first.created_at != second.created_at
        return told_apart and one.isdisjoint(other)

    return any(are_independent(*pair) for pair in combinations(records, 2))


def _cited_turns(tx: Tx, records: Iterable[Record]) -> dict[str, Turn]:
    return tx.turns.by_id({e.locator for record in records for e in record.evidence if e.locator})
