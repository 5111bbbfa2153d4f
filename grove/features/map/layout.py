"""Gives each record a region, and a position in it.

A region grows outwards like a tree's rings. Records are seated in the order in which they were
learned, each as near as it can be to those it was linked to on arrival. So a new record moves no
old one, and neither filters nor time travel move any.
"""

import cmath
import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property

from grove.core.extracted import private_mark
from grove.core.ids import RecordId
from grove.features.map.items import MapLink, MapRecord

COMMONS = "shared"  # the region of shared records that belong to no organization
ANCHORS = ("organization", "project")
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_CLEARING = 2  # positions left empty around the anchor
_LEAST_WORK = 3  # events
_MOST_PARTS = 12  # of one project
_OF_WORK = ("decision", "convention")
_MAX_CHOICE = 80
_RADIUS_STEP = 1.12  # regions widen in steps, so that most additions move no region


class Layout:
    """Where each region and each record lies on the map."""

    def __init__(
        self,
        ids: list[str],
        records: Mapping[str, MapRecord],
        map_links: list[MapLink],
        shown_as: Callable[[str], str],
    ) -> None:
        """`shown_as` gives the project in whose region another project's records sit."""
        self._records = records
        employers = _employers(map_links)
        homes = {
            record: _home(record, shown_as) or employers.get(record, COMMONS) for record in ids
        }
        parts = _parts_of_repositories(records, map_links, homes)
        self.region = homes | _beside_their_work(records, parts, homes) | parts
        self._members: dict[str, list[str]] = defaultdict(list)
        for record, region in self.region.items():
            self._members[region] += [record] if record != region else []
        self._inner: dict[str, list[MapLink]] = defaultdict(list)
        self.neighbours: dict[str, set[str]] = defaultdict(set)
        for link in map_links:
            here, there = self.region[link.source], self.region[link.target]
            if here == there:
                self._inner[here].append(link)
            elif (here, there) == (link.source, link.target):
                for anchor, other in self._on_arrival(link):
                    self.neighbours[anchor].add(other)
        for part in set(parts.values()):
            self.neighbours[part].add(homes[part])
        self._seats: dict[str, dict[str, complex]] = {}

    @cached_property
    def regions(self) -> list[str]:
        """Oldest first."""
        return list(dict.fromkeys(self.region[r] for r in sorted(self.region, key=self._arrival)))

    def radius(self, region: str) -> float:
        needed = abs(_seat(_seats_for(len(self._members[region])))) + 0.25
        return float(_RADIUS_STEP ** math.ceil(math.log(needed, _RADIUS_STEP)))

    def position(self, record: str) -> complex:
        region = self.region[record]
        if region not in self._seats:
            self._seats[region] = {**self._seated(region), region: 0j}
        return self._seats[region][record]

    def _seated(self, region: str) -> dict[str, complex]:
        companions = self._companions(self._inner[region])
        seated: dict[str, complex] = {}
        free: list[complex] = []
        for count, record in enumerate(sorted(self._members[region], key=self._arrival), start=1):
            free += map(_seat, range(len(seated) + len(free), _seats_for(count)))
            near = [seated[other] for other in sorted(companions[record]) if other in seated]
            wish = sum(near) / len(near) if near else _any_direction(record) * abs(free[0])
            seated[record] = min(free, key=lambda position: abs(position - wish))
            free.remove(seated[record])
        return seated

    def _companions(self, map_links: Iterable[MapLink]) -> dict[str, set[str]]:
        companions = defaultdict(set)
        for link in map_links:
            for record, other in self._on_arrival(link):
                companions[record].add(other)
        return companions

    def _on_arrival(self, link: MapLink) -> Iterator[tuple[str, str]]:
        """Each end that had this link from its first commit, with the other end."""
        for record, other in ((link.source, link.target), (link.target, link.source)):
            if record in self._records and link.recorded_at <= self._records[record].created_at:
                yield record, other

    def _arrival(self, record: str) -> tuple[float, bool, str]:
        map_record = self._records.get(record)
        if map_record is None:  # it has not begun yet
            return math.inf, True, record
        return map_record.created_at.timestamp(), map_record.type not in ("system", "goal"), record


def _home(record: str, shown_as: Callable[[str], str]) -> str | None:
    parts = RecordId.split(record)
    if parts.project:
        return f"project:{shown_as(parts.project)}"
    return record if parts.type in ANCHORS else None


def _parts_of_repositories(
    records: Mapping[str, MapRecord], map_links: list[MapLink], homes: Mapping[str, str]
) -> dict[str, str]:
    """Each project's busiest folders anchor regions, which hold the work that changed them."""
    folders_of = defaultdict(list)
    for link in map_links:
        if link.verb == "about" and link.target in records and records[link.target].is_a_folder:
            folders_of[link.source].append(link.target)
    work = Counter(folder for folders in folders_of.values() for folder in folders)
    busiest = defaultdict(list)
    for folder in sorted(work, key=lambda folder: (-work[folder], folder)):
        if work[folder] >= _LEAST_WORK:
            busiest[homes[folder]].append(folder)
    anchors = {folder for folders in busiest.values() for folder in folders[:_MOST_PARTS]}
    regions = {}
    for record, folders in folders_of.items():
        # Nearly all work touches the tests, so the quietest of its folders says the most.
        if chosen := anchors.intersection(folders):
            regions[record] = min(chosen, key=lambda folder: (work[folder], folder))
    return regions | {folder: folder for folder in regions.values()}


def _beside_their_work(
    records: Mapping[str, MapRecord], parts: Mapping[str, str], homes: Mapping[str, str]
) -> dict[str, str]:
    """A plan or a remark sits with the work that it asked for, if all that lies in one part."""

    def requests(record: str) -> list[tuple[str, str, str | None]]:
        """Whoever may read the record must be able to read the folder that it sits with."""
        cited = records[record].cited if record in records else ()
        return [(turn, homes[record], private_mark(record)) for turn in cited]

    work = [record for record in parts if record in records and records[record].type == "event"]
    asked_for = {request: parts[event] for event in work for request in requests(event)}
    regions = {}
    for record in records.values():
        found = {asked_for.get(request) for request in requests(record.id)}
        if record.type in _OF_WORK and len(found) == 1 and (part := found.pop()):
            regions[record.id] = part
    return regions


def _employers(map_links: list[MapLink]) -> dict[str, str]:
    """The first organization that each person was known to belong to."""
    memberships = sorted(
        (link.recorded_at, link.target, link.source)
        for link in map_links
        if link.verb == "member_of"
        and not link.proposed
        and link.target.startswith("organization:")
    )
    return {member: organization for _, organization, member in reversed(memberships)}


def _seats_for(records: int) -> int:
    return records + min(1 + records // 4, _MAX_CHOICE)


def _seat(number: int) -> complex:
    """On a sunflower's spiral, which fills a disc evenly."""
    return cmath.rect(0.6 * math.sqrt(number + _CLEARING), number * _GOLDEN_ANGLE)


def _any_direction(record: str) -> complex:
    return cmath.rect(1, zlib.crc32(record.encode()))
