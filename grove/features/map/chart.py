"""Chooses what to draw, and puts the map together."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date, datetime, tzinfo
from itertools import chain, islice

from grove.core.ids import RecordId
from grove.core.schemas.maps import Calendar, Map, MapNode, MapRequest, Region
from grove.core.settings import Settings
from grove.features.map.cache import Survey, survey_of
from grove.features.map.layout import COMMONS
from grove.features.map.selection import Selection
from grove.graph import Graph
from grove.store import Store


def chart(store: Store, graph: Graph, request: MapRequest, settings: Settings) -> Map:
    survey = survey_of(store, graph.tx)
    selection = Selection(graph, survey, request, settings.zone)
    drawn = _choose(selection, request)
    index = {key: number for number, key in enumerate(drawn)}
    return Map(
        totals=selection.totals,
        today=selection.today,
        calendar=_calendar(graph, survey, settings.zone),
        types=Counter(record.type for record in selection.records.values()),
        regions=list(_regions(graph, survey, selection, drawn, settings)),
        nodes=[_node(selection, key) for key in drawn],
        links=sorted(
            (index[tie.source], tie.verb, index[tie.target], selection.marks_tie(tie))
            for tie in selection.every_tie
            if tie.source in index and tie.target in index
        ),
        bridges=_bridges(selection),
        folded=len(selection.passing) > request.limit,
    )


def _choose(selection: Selection, request: MapRequest) -> list[str]:
    """All that passes the filters. If that is too much: what is in focus, marked or opened."""
    records, region = selection.everything, selection.layout.region
    focus = [request.focus] if request.focus in records else []
    around = {
        tie.target if tie.source in focus else tie.source
        for tie in selection.every_tie
        if tie.source in focus or tie.target in focus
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


def _node(selection: Selection, key: str) -> MapNode:
    seat = selection.layout.seat(key)
    x, y = round(seat.real, 2), round(seat.imag, 2)
    return MapNode(**selection.entry(key), x=x, y=y, marked=key in selection.marked)


def _regions(
    graph: Graph, survey: Survey, selection: Selection, drawn: list[str], settings: Settings
) -> Iterator[Region]:
    """Empty ones too, so that the others stay where they are."""
    layout, pins = survey.layout, settings.viewer.anchors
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


def _bridges(selection: Selection) -> list[tuple[str, str, int]]:
    region, passing = selection.layout.region, selection.passing
    pairs = Counter(
        (min(here, there), max(here, there))
        for tie in selection.ties
        if (here := region[tie.source]) != (there := region[tie.target])
        and tie.source in passing
        and tie.target in passing
    )
    return sorted((*pair, count) for pair, count in pairs.items())


def _calendar(graph: Graph, survey: Survey, zone: tzinfo) -> Calendar:
    def by_day(moments: Iterable[datetime]) -> dict[date, int]:
        days: Counter[date] = Counter()
        for moment, count in Counter(moments).items():
            days[moment.astimezone(zone).date()] += count
        return dict(sorted(days.items()))

    records = [record for key, record in survey.records.items() if graph.caller.sees_record(key)]
    return Calendar(
        today=graph.tx.now.astimezone(zone).date(),
        began=by_day(record.valid_from for record in records),
        learned=by_day(record.created_at for record in records),
    )
