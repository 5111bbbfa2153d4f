"""All the projections in one read, kept until a record or a link changes."""

from datetime import datetime
from weakref import WeakKeyDictionary

import orjson

from grove.core.times import micros
from grove.features.map.items import MapLink, MapRecord
from grove.features.map.layout import Layout
from grove.graph.projection import CLOCK_STEPS
from grove.store import Store, Tx


class MapCache:
    """The same for every caller, so nothing of it may be shown unfiltered."""

    def __init__(self, tx: Tx) -> None:
        self._version = _version(tx)
        rows = tx.session.run("map_records")
        self.ids: list[str] = [row["id"] for row in rows]
        self.records = {
            row["id"]: MapRecord.of(orjson.loads(row["doc"])) for row in rows if row["doc"]
        }
        self._refresh_at: dict[str, int] = {
            row["id"]: row["refresh_at"] for row in rows if row["refresh_at"] is not None
        }
        map_links = (MapLink.of(orjson.loads(row["doc"])) for row in tx.session.run("map_links"))
        # Neo4j reads no snapshot, so a link may have arrived, with its ends, since the records.
        known = set(self.ids)
        self.map_links = [
            link for link in map_links if link.source in known and link.target in known
        ]
        # A merged project is one region, under a name that all its readers may know.
        self._regions: dict[str, str] = {}

        def shown_as(project: str) -> str:
            if project not in self._regions:
                self._regions[project] = _region(tx, project)
            return self._regions[project]

        self.layout = Layout(self.ids, self.records, self.map_links, shown_as)

    def holds_in(self, tx: Tx) -> bool:
        same_regions = all(_region(tx, slug) == region for slug, region in self._regions.items())
        return same_regions and self._version == _version(tx)

    def outdated(self, moment: datetime) -> set[str]:
        """The records that the passing of time alone has changed by then."""
        limit = micros(moment)
        return {record for record, due in self._refresh_at.items() if due <= limit}


def _version(tx: Tx) -> object:
    """Captured turns and idle runs move the head, and change nothing on the map."""
    return tx.head.epoch, tx.revisions.last_time(), CLOCK_STEPS.on(tx.session).all()


def _region(tx: Tx, project: str) -> str:
    return tx.merges.with_same_readers(project)[0]


_LATEST: WeakKeyDictionary[Store, MapCache] = WeakKeyDictionary()


def survey_of(store: Store, tx: Tx) -> MapCache:
    map_cache = _LATEST.get(store)
    if map_cache is None or not map_cache.holds_in(tx):
        map_cache = _LATEST[store] = MapCache(tx)
    return map_cache


def revised(tx: Tx, after: datetime, until: datetime) -> list[tuple[str, int]]:
    """The subject and number of each revision recorded in that time."""
    rows = tx.session.run("map_revisions", low=micros(after), high=micros(until))
    return [(row["subject"], row["revision"]) for row in rows]
