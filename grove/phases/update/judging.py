"""The extracted records of a batch, which its reader keeps, rewords or drops."""

from collections.abc import Mapping, Sequence

from grove.core.changes import Change, Citation, Put, Retract
from grove.core.errors import InvalidInput, NotFound
from grove.core.records import Record
from grove.core.turns import Turn
from grove.core.values import Flag, Standing
from grove.graph import Graph
from grove.graph.lookups import records_citing
from grove.graph.names import locate


def extracted_from(graph: Graph, turns: Sequence[Turn]) -> list[Record]:
    """Those that nobody has judged yet, in the order in which they were first said."""
    citing = records_citing(graph, [turn.id for turn in turns])
    unjudged = [r for r in citing if r.extracted and r.standing is Standing.CURRENT]
    return sorted(unjudged, key=lambda record: record.valid_from)


def awaits_judgement(record: Record) -> bool:
    return Flag.NOTED in record.flags and record.status != "retired"


def with_own_quotes(
    graph: Graph, changes: Sequence[Change], turns: Mapping[str, Turn]
) -> list[Change]:
    """A change to a noted record that cites nothing cites the words that were noted."""
    return [
        change.model_copy(update={"evidence": _own_quotes(graph, change.id, turns)})
        if isinstance(change, Put | Retract) and change.id and not change.evidence
        else change
        for change in changes
    ]


def _own_quotes(graph: Graph, id: str, turns: Mapping[str, Turn]) -> list[Citation]:
    try:
        records = graph.records([locate(graph, id)]).values()
    except (NotFound, InvalidInput):
        return []  # the reconciler says what is wrong
    evidence = [item for r in records if Flag.NOTED in r.flags for item in r.evidence]
    quoted = [item for item in evidence if item.quote and item.locator in turns]
    return [Citation(locator=item.locator, quote=item.quote) for item in quoted[-1:]]
