"""The filters, the search and the day's growth, which the map and the list share."""

import unicodedata
from collections import Counter
from datetime import tzinfo
from typing import Any

from grove.core.schemas.maps import MapFilter, Today, Totals
from grove.core.times import TICK, start_of
from grove.core.values import Standing
from grove.features.map.cache import MapCache, revised
from grove.features.map.items import MapLink, MapRecord
from grove.features.map.moment import Moment
from grove.graph import Graph

_TITLE = 160


class MapSelection:
    def __init__(self, graph: Graph, map_cache: MapCache, wanted: MapFilter, zone: tzinfo) -> None:
        for name in wanted.type:
            graph.ontology.require_type(name)
        self._graph = graph
        self._wanted = wanted
        self._words = _plain(wanted.q or "").split()
        self.layout = map_cache.layout
        moment = Moment(graph, map_cache)
        self.everything = moment.records
        self.records = {
            key: record
            for key, record in _concerning(graph.project, moment).items()
            if record.standing != Standing.RETRACTED
        }
        self.every_tie = moment.map_links
        self.map_links = [
            t for t in moment.map_links if t.source in self.records and t.target in self.records
        ]
        self.degree = Counter(end for link in self.map_links for end in (link.source, link.target))
        self._count_growth(zone)
        self.passing = {key for key, record in self._candidates().items() if self._passes(record)}
        self.marking = bool(self._words or wanted.today)
        self.marked = set(filter(self._is_marked, self.passing)) if self.marking else set()

    @property
    def totals(self) -> Totals:
        active = sum(record.active for record in self.records.values())
        return Totals(records=len(self.records), links=len(self.map_links), active=active)

    def marks_link(self, link: MapLink) -> bool:
        return self._wanted.today == "links" and link.recorded_at >= self._dawn

    def entry(self, key: str) -> dict[str, Any]:
        """The fields of a MapEntry."""
        record = self.everything[key]
        return {
            "id": key,
            "type": record.type,
            "title": record.title[:_TITLE],
            "status": record.status,
            "standing": record.standing,
            "active": record.active,
            "waiting": record.waiting,
            "region": self.layout.region[key],
            "degree": self.degree[key],
            "recorded_at": record.recorded_at,
        }

    def _count_growth(self, zone: tzinfo) -> None:
        tx = self._graph.tx
        until = min(self._graph.known_at or tx.recorded_until, tx.recorded_until)
        day = until.astimezone(zone).date()
        self._dawn = dawn = start_of(day, zone)
        map_links = [link for link in self.map_links if link.recorded_at >= dawn]
        revisions = [
            subject
            for subject, number in revised(tx, dawn - TICK, until)
            if number > 1 and subject in self.everything
        ]
        self._grown = {
            "records": {key for key, record in self.records.items() if record.created_at >= dawn},
            "links": {end for link in map_links for end in (link.source, link.target)},
            "revisions": set(revisions),
        }
        self.today = Today(
            day=day,
            records=len(self._grown["records"]),
            links=len(map_links),
            revisions=len(revisions),
        )

    def _candidates(self) -> dict[str, MapRecord]:
        """A retracted record is left off, unless it is what somebody is looking for."""
        if not (self._words or self._wanted.today == "revisions"):
            return self.records
        retracted = (r for r in self.everything.values() if r.standing == Standing.RETRACTED)
        return self.records | {r.id: r for r in retracted if self._is_marked(r.id)}

    def _passes(self, record: MapRecord) -> bool:
        if self._wanted.type and record.type not in self._wanted.type:
            return False
        if not self._wanted.active:
            return True
        return record.active and self._graph.ontology.type(record.type).family != "journal"

    def _is_marked(self, key: str) -> bool:
        if self._wanted.today and key not in self._grown[self._wanted.today]:
            return False
        record = self.everything[key]
        text = _plain(" ".join([key, record.title, *record.aliases]))
        return all(word in text for word in self._words)


def _concerning(project: str | None, moment: Moment) -> dict[str, MapRecord]:
    """In one project, people and organizations with no tie to it would only be clutter."""
    if project is None:
        return moment.records
    kept = {key for key, r in moment.records.items() if r.type not in ("person", "organization")}
    ends = [(link.source, link.target) for link in moment.map_links]
    kept.update(*[pair for pair in ends if not kept.isdisjoint(pair)])
    kept.update([t.target for t in moment.map_links if t.verb == "member_of" and t.source in kept])
    return {key: record for key, record in moment.records.items() if key in kept}


def _plain(text: str) -> str:
    if text.isascii():
        return text.lower()
    parts = unicodedata.normalize("NFKD", text.casefold())
    return "".join(char for char in parts if not "\u0300" <= char <= "\u036f")
