"""Chooses what to draw, and puts the map together."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date, datetime, tzinfo
from itertools import chain, islice

from grove.core.ids import RecordId
from grove.core.schemas.maps import Calendar, Map, MapNode, MapRequest, Region
from grove.core.settings import Settings
from grove.features.map.cache import MapCache, survey_of
from grove.features.map.layout import COMMONS
from grove.features.map.selection import MapSelection
from grove.graph import Graph
from grove.store import Store


def chart(store: Store, graph: Graph, request: MapRequest, settings: Settings) -> Map:
    map_cache = survey_of(store, graph.tx)
    selection = MapSelection(graph, map_cache, request, settings.zone)
    drawn = _choose(selection, request)
    index = {key: number for number, key in enumerate(drawn)}
    return Map(
        totals=selection.totals,
        today=selection.today,
        calendar=_calendar(graph, map_cache, settings.zone),
        types=Counter(record.type for record in selection.records.values()),
        regions=list(_regions(graph, map_cache, selection, drawn, settings)),
        nodes=[_node(selection, key) for key in drawn],
        links=sorted(
            (index[link.source], link.verb, index[link.target], selection.marks_link(link))
            for link in selection.every_tie
            if link.source in index and link.target in index
        ),
        bridges=_bridges(selection),
        folded=len(selection.passing) > request.limit,
    )


def _choose(selection: MapSelection, request: MapRequest) -> list[str]:
    """All that passes the filters. If that is too much: what is in focus, marked or opened."""
    records, region = selection.everything, selection.layout.region
    focus = [request.focus] if request.focus in records else []
    around = {
        link.target if link.source in focus else link.source
        for link in selection.every_tie
        if link.source in focus or link.target in focus
    }
    passing = selection.passing
    anchors = {key for key in passing if region[key] == key}
    anchors.update({region[key] for key in passing} & selection.records.keys())
    if len(passing) <= request.limit:
        return sorted({*focus, *passing, *anchors})

    def by_interest(keys: Iterable[str]) -> list[str]:
        return sorted(keys, key=lambda k: (records[k].active, records[k].recorded_at, k))[::-1]

    # The region that was opened last is served first.
    opened = (by_interest(k for k in passing if region[k] == name) for name in request.open[::-1])
    wanted = chain(by_interest(around & passing), by_interest(selection.marked), *opened)
    return sorted({*focus, *anchors, *islice(dict.fromkeys(wanted), request.limit)})


def _node(selection: MapSelection, key: str) -> MapNode:
    position = selection.layout.position(key)
    x, y = round(position.real, 2), round(position.imag, 2)
    return MapNode(**selection.entry(key), x=x, y=y, marked=key in selection.marked)


def _regions(
    graph: Graph, map_cache: MapCache, selection: MapSelection, drawn: list[str], settings: Settings
) -> Iterator[Region]:
    """Empty ones too, so that the others stay where they are."""
    layout, pins = map_cache.layout, settings.viewer.anchors
    passing, shown, marked = (
        Counter(layout.region[key] for key in keys)
        for keys in (selection.passing, selection.passing.intersection(drawn), selection.marked)
    )
    visible = [name for name in layout.regions if name == COMMONS or graph.caller.sees_record(name)]
    for name in visible:
        anchor, key = selection.everything.get(name), RecordId.split(name).key
        yield Region(
            id=name,
            title=anchor.title if anchor else key or "Shared",
            radius=round(layout.radius(name), 2),
            records=passing[name],
            drawn=shown[name],
            marked=marked[name],
            pinned=pins.get(name) or pins.get(key),
            neighbours=sorted(layout.neighbours.get(name, set()).intersection(visible)),
        )


def _bridges(selection: MapSelection) -> list[tuple[str, str, int]]:
    region, passing = selection.layout.region, selection.passing
    pairs = Counter(
        (min(here, there), max(here, there))
        for link in selection.map_links
        if (here := region[link.source]) != (there := region[link.target])
        and link.source in passing
        and link.target in passing
    )
    return sorted((*pair, count) for pair, count in pairs.items())


def _calendar(graph: Graph, map_cache: MapCache, zone: tzinfo) -> Calendar:
    def by_day(moments: Iterable[datetime]) -> dict[date, int]:
        days: Counter[date] = Counter()
        for moment, count in Counter(moments).items():
            days[moment.astimezone(zone).date()] += count
        return dict(sorted(days.items()))

    records = [record for key, record in map_cache.records.items() if graph.caller.sees_record(key)]
    return Calendar(
        today=graph.tx.now.astimezone(zone).date(),
        began=by_day(record.valid_from for record in records),
        learned=by_day(record.created_at for record in records),
    )
