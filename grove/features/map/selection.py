"""The filters, the search and the day's growth, which the map and the list share."""

from collections import Counter
from collections.abc import Mapping
from datetime import tzinfo
from typing import Any

from grove.core.schemas.maps import Growth, MapFilter, Today, Totals
from grove.core.terms import index_terms, query_terms
from grove.core.values import Standing
from grove.core.work import opening
from grove.features.map.cache import MapCache
from grove.features.map.growth import DayOfGrowth
from grove.features.map.items import MapLink, MapRecord
from grove.features.map.moment import Moment
from grove.graph import Graph

_TITLE = 160


class MapSelection:
    """The records and links that pass the filters, and those of them that are highlighted."""

    def __init__(self, graph: Graph, map_cache: MapCache, wanted: MapFilter, zone: tzinfo) -> None:
        for name in wanted.type:
            graph.ontology.require_type(name)
        self._graph = graph
        self._wanted = wanted
        self._words = (wanted.q or "").casefold().split()
        self._terms = set(query_terms(wanted.q or ""))
        self.layout = map_cache.layout
        moment = Moment(graph, map_cache)
        growth = DayOfGrowth(graph, map_cache, moment.records, zone)
        self.everything = moment.records | growth.not_begun
        concerned = _concerning(graph.project, moment)
        self.records = {k: r for k, r in concerned.items() if r.standing != Standing.RETRACTED}
        self.map_links = self._between_records(moment.map_links)
        self.degree = Counter(end for link in self.map_links for end in (link.source, link.target))

        grown = self._count_growth(growth, concerned)
        self.every_tie = moment.map_links + growth.absent_links * (wanted.today == "links")
        self.marking = bool(self._words or wanted.today)
        # A retracted record is left off, unless it is what somebody is looking for.
        sought = grown[wanted.today] if wanted.today else filter(self._is_sought, concerned)
        self.marked = set(sought) if self.marking else set()
        self.passing = set(filter(self._passes, self.records)) | self.marked

    @property
    def totals(self) -> Totals:
        active = sum(record.active for record in self.records.values())
        return Totals(records=len(self.records), links=len(self.map_links), active=active)

    def marks_link(self, link: MapLink) -> bool:
        return self._wanted.today == "links" and link in self._new_links

    def entry(self, key: str) -> dict[str, Any]:
        """The fields of a MapEntry."""
        record = self.everything[key]
        return {
            "id": key,
            "type": record.type,
            "title": opening(record.title, _TITLE),
            "status": record.status,
            "standing": record.standing,
            "active": record.active,
            "ended": record.ended,
            "noted": record.noted,
            "project": record.project,
            "waiting": record.waiting,
            "region": self.layout.region[key],
            "degree": self.degree[key],
            "recorded_at": record.recorded_at,
        }

    def _count_growth(
        self, growth: DayOfGrowth, concerned: Mapping[str, MapRecord]
    ) -> dict[Growth, set[str]]:
        """The records that each counter highlights. It counts just those, under the filters."""
        added = [key for key, record in self.records.items() if record.created_at >= growth.dawn]
        links = [link for link in self.map_links if link.recorded_at >= growth.dawn]
        self._new_links = {
            link
            for link in [*links, *self._between_records(growth.absent_links)]
            if self._is_sought(link.source) and self._is_sought(link.target)
        }
        grown: dict[Growth, set[str]] = {
            "records": set(filter(self._is_sought, [*added, *growth.not_begun])),
            "links": {end for link in self._new_links for end in (link.source, link.target)},
            "revisions": set(filter(self._is_sought, growth.revised & concerned.keys())),
        }
        self.today = Today(
            day=growth.day,
            records=len(grown["records"]),
            links=len(self._new_links),
            revisions=len(grown["revisions"]),
        )
        return grown

    def _between_records(self, links: list[MapLink]) -> list[MapLink]:
        return [t for t in links if t.source in self.records and t.target in self.records]

    def _passes(self, key: str) -> bool:
        record = self.everything[key]
        if self._wanted.type and record.type not in self._wanted.type:
            return False
        if not self._wanted.active:
            return True
        return record.active and self._graph.ontology.type(record.type).family != "journal"

    def _is_sought(self, key: str) -> bool:
        """It passes the filters, and holds the words: as typed, or as recall would find them."""
        if not self._passes(key):
            return False
        if not self._words:
            return True
        record = self.everything[key]
        text = " ".join([key, record.title, *record.aliases])
        as_typed = all(word in text.casefold() for word in self._words)
        return as_typed or bool(self._terms and self._terms.issubset(index_terms(text).split()))


def _concerning(project: str | None, moment: Moment) -> dict[str, MapRecord]:
    """In one project, people and organizations with no tie to it would only be clutter."""
    if project is None:
        return moment.records
    kept = {key for key, r in moment.records.items() if r.type not in ("person", "organization")}
    ends = [(link.source, link.target) for link in moment.map_links]
    kept.update(*[pair for pair in ends if not kept.isdisjoint(pair)])
    kept.update([t.target for t in moment.map_links if t.verb == "member_of" and t.source in kept])
    return {key: record for key, record in moment.records.items() if key in kept}
