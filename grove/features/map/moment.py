"""The graph at two times: projections where they hold then too, and the fold for the rest."""

from grove.core.ids import is_link
from grove.core.values import Standing
from grove.features.map.cache import MapCache, revised
from grove.features.map.items import MapLink, MapRecord
from grove.graph import Graph


class Moment:
    """`records` and `ties` hold what the graph's caller may see, and nothing else."""

    def __init__(self, graph: Graph, map_cache: MapCache) -> None:
        self._graph = graph
        self._map_cache = map_cache
        later = revised(graph.tx, graph.known_at, graph.tx.recorded_until) if graph.known_at else []
        self._unknown = {subject for subject, number in later if number == 1}
        self._revised = {subject for subject, _ in later} - self._unknown
        self._slots = self._slots_to_fold()
        self.records = self._records()
        self.map_links = [
            link
            for link in self._ties()
            if link.source in self.records
            and link.target in self.records
            and link.holds_at(graph.valid_at)
        ]

    def _slots_to_fold(self) -> set[str]:
        """Those revised since, and those that depend on a record that was."""
        timelines = self._graph.timelines
        records = {subject for subject in self._revised if not is_link(subject)}
        stored = self._graph.tx.revisions.of(records)
        voided = [record for record in records if any(r.op == "retract" for r in stored[record])]
        slots = (self._revised - records) | self._graph.tx.revisions.slots_touching(voided)
        slots.update(slot for record in records for slot in timelines.replacing_slots(record))
        timelines.load(slots := slots - self._unknown)
        return {slot for slot in slots if timelines.revisions(slot)}

    def _ties(self) -> list[MapLink]:
        changed = self._slots | self._unknown
        folded = [link for slot in self._slots for link in self._graph.timelines.slot(slot).links()]
        return [
            *(link for link in self._map_cache.map_links if link.slot not in changed),
            *(MapLink.of(link.model_dump(mode="json")) for link in folded),
        ]

    def _records(self) -> dict[str, MapRecord]:
        graph, map_cache = self._graph, self._map_cache
        doubtful = map_cache.outdated(graph.valid_at) | self._differing()
        known = {r for r in map_cache.ids if r not in self._unknown and graph.caller.sees_record(r)}
        records = {
            key: record
            for key, record in map_cache.records.items()
            if key in known and key not in doubtful and record.valid_from <= graph.valid_at
        }
        for key, folded in graph.records(known & doubtful).items():
            records[key] = MapRecord.of(folded.model_dump(mode="json"))
        return records

    def _differing(self) -> set[str]:
        """The records whose present state may not be the one asked for."""
        if self._graph.is_present:
            return set()
        moment = self._graph.valid_at
        verbs = self._graph.ontology.verbs
        ends = {name: verb.replaces for name, verb in verbs.items() if verb.replaces}
        replaced = {
            link.source if ends[link.verb] == "from" else link.target
            for link in self._map_cache.map_links
            if link.verb in ends
        }
        replaced.update(filter(None, map(self._graph.timelines.replaced, self._slots)))
        changed = {
            key
            for key, record in self._map_cache.records.items()
            if record.standing != Standing.CURRENT
            or record.valid_from <= moment < record.state_from
        }
        return self._revised | replaced | changed
