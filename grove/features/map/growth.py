"""What one day added and revised, for the counters and for what they highlight."""

from collections.abc import Mapping
from datetime import tzinfo

from grove.core.ids import is_link
from grove.core.times import TICK, start_of
from grove.core.values import Outcome
from grove.features.map.cache import MapCache, revised
from grove.features.map.items import MapLink, MapRecord
from grove.graph import Graph


class DayOfGrowth:
    """The day of the graph's known time. `records` are those that exist at its valid time."""

    def __init__(
        self, graph: Graph, map_cache: MapCache, records: Mapping[str, MapRecord], zone: tzinfo
    ) -> None:
        tx = graph.tx
        until = min(graph.known_at or tx.recorded_until, tx.recorded_until)
        self.day = until.astimezone(zone).date()
        self.dawn = start_of(self.day, zone)
        self._graph = graph
        written = revised(tx, self.dawn - TICK, until)
        new = {subject for subject, number in written if number == 1}
        again = {subject for subject, number in written if number > 1}

        self.revised = self._changed(again & records.keys())
        self.not_begun = self._not_begun(new - records.keys())
        # A link that has ended, or has yet to begin, is on the map only while it is highlighted.
        slots = {subject for subject in new | again if is_link(subject)}
        self.absent_links: list[MapLink] = [
            link
            for link in map_cache.map_links
            if link.slot in slots and not link.proposed and not link.holds_at(graph.valid_at)
            if self._begins_or_ends_today(link)
        ]

    def _changed(self, subjects: set[str]) -> set[str]:
        """A repeat changes nothing, and nor does a claim that waits in the inbox."""
        timelines = self._graph.timelines
        timelines.load(subjects)
        changed = set()
        for subject in subjects:
            timeline = timelines.timeline(subject)
            first = timeline.revisions[0].recorded_at
            later = [r for r in timeline.revisions if r.recorded_at >= max(self.dawn, first + TICK)]
            if any(timeline.outcome(r.revision)[0] is Outcome.WRITTEN for r in later):
                changed.add(subject)
        return changed

    def _not_begun(self, subjects: set[str]) -> dict[str, MapRecord]:
        """Each as it will be when it begins."""
        graph = self._graph
        visible = [s for s in subjects if not is_link(s) and graph.caller.sees_record(s)]
        graph.timelines.load(visible)
        found = {}
        for subject in visible:
            begins = graph.timelines.revisions(subject)[0].valid_from
            if begins and (record := graph.timelines.record(subject, begins)):
                found[subject] = MapRecord.of(record.model_dump(mode="json"))._replace(active=False)
        return found

    def _begins_or_ends_today(self, link: MapLink) -> bool:
        """Of a slot's stretches, those that the day's revisions made or ended."""
        if link.recorded_at >= self.dawn:
            return True
        revisions = self._graph.timelines.revisions(link.slot)
        dates = {r.valid_from or r.said_at for r in revisions if r.recorded_at >= self.dawn}
        return link.valid_to in dates
