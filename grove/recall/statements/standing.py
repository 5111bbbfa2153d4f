"""What has become of a sentence since it was said: the records that quote it."""

from collections.abc import Iterable

from grove.core.records import Record
from grove.core.turns import Turn
from grove.core.values import Flag, Standing
from grove.graph import Graph
from grove.graph.lookups import records_citing
from grove.recall.text.wording import is_permission


def records_resting_on(graph: Graph, turns: Iterable[Turn]) -> list[Record]:
    return records_citing(graph, [turn.id for turn in turns])


def quoting(records: Iterable[Record], turn: Turn, sentence: str) -> list[Record]:
    """Those that speak for the sentence. An event or a task only mentions its request."""
    return [
        record
        for record in records
        if record.type not in ("event", "task", "system") and _quotes(record, turn, sentence)
    ]


def is_withheld(record: Record, *, curated: bool) -> bool:
    """Words whose record was dropped, replaced or retired must not come back as a plain quote."""
    if record.standing in (Standing.RETRACTED, Standing.SUPERSEDED) or record.status == "retired":
        return Flag.MERGED not in record.flags
    return curated and Flag.NOTED in record.flags


def may_be_repeated(
    records: Iterable[Record], turn: Turn, sentence: str, *, curated: bool = False
) -> bool:
    """It is no permission, and no record of it is withheld."""
    resting = quoting(records, turn, sentence)
    is_dropped = any(is_withheld(record, curated=curated) for record in resting)
    return not (is_dropped or is_permission(sentence))


def _quotes(record: Record, turn: Turn, sentence: str) -> bool:
    quotes = [item.quote for item in record.evidence if item.locator == turn.id and item.quote]
    return any(quote in sentence or sentence in quote for quote in quotes)
