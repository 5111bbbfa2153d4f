"""The map's records as a sorted list, a page at a time."""

from collections.abc import Callable
from datetime import tzinfo
from typing import Any

from grove.core.schemas.maps import MapEntry, Roster, RosterRequest
from grove.features.map.cache import survey_of
from grove.features.map.items import MapRecord
from grove.features.map.selection import MapSelection
from grove.graph import Graph
from grove.store import Store


def roster(store: Store, graph: Graph, request: RosterRequest, zone: tzinfo) -> Roster:
    selection = MapSelection(graph, survey_of(store, graph.tx), request, zone)
    orders: dict[str, Callable[[MapRecord], Any]] = {
        "recent": lambda record: -record.recorded_at.timestamp(),
        "title": lambda record: record.title.casefold(),
        "type": lambda record: (record.type, record.title.casefold()),
        "links": lambda record: -selection.degree[record.id],
    }
    keys = sorted(selection.marked if selection.marking else selection.passing)
    records = sorted((selection.everything[key] for key in keys), key=orders[request.sort])
    page = records[request.offset : request.offset + request.limit]
    return Roster(total=len(keys), records=[MapEntry(**selection.entry(r.id)) for r in page])
