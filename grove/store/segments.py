"""The table of segments: a cache that holds recall's index in a form that is quick to open.

A segment holds one layer of the index for a range of keys, in named parts. It never changes, and
counts only once it is listed. It is dropped in the transaction that changes one of its entries.
"""

import json
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Literal, NamedTuple

from grove.core.ranges import Range
from grove.store.protocol import Session

Kind = Literal["turn", "record"]
# Each is a multiple of the one before, and a segment starts at a multiple of its size.
SIZES = (1_024, 4_096, 16_384, 65_536)
_EVERY_KEY = Range(0, 2**62)


class Segment(NamedTuple):
    kind: Kind
    layer: str
    keys: Range

    @property
    def id(self) -> str:
        return f"{self.kind} {self.keys.after}-{self.keys.last} {self.layer}"

    def part_id(self, name: str) -> str:
        return f"{self.id}: {name}"


class Segments:
    """The stored pieces of recall's index, in one transaction."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def listed(self, kind: Kind, layer: str) -> dict[Segment, list[str]]:
        """The whole ones in key order, each with the projects that have entries in it."""
        rows = self._session.run("listed_segments", list=_list_name(kind, layer))
        listed, reached = {}, 0
        for row in rows:
            if row["after"] >= reached:  # two builders may leave a small one within a large one
                with suppress(ValueError):  # a damaged one is as good as missing
                    keys = Range(row["after"], row["last"])
                    listed[Segment(kind, layer, keys)] = json.loads(row["data"])
                    reached = keys.last
        return listed

    def parts(self, wanted: Mapping[Segment, Collection[str]]) -> dict[Segment, dict[str, bytes]]:
        """Of each segment, those of the named parts that are there."""
        by_id = {each.part_id(name): (each, name) for each in wanted for name in wanted[each]}
        found: dict[Segment, dict[str, bytes]] = {segment: {} for segment in wanted}
        for row in self._session.run("segment_parts", ids=list(by_id)) if by_id else []:
            segment, name = by_id[row["id"]]
            found[segment][name] = row["data"]
        return found

    def add_parts(self, segment: Segment, parts: Mapping[str, bytes]) -> None:
        self._put(segment, {segment.part_id(name): data for name, data in parts.items()}, None)

    def finish(self, segment: Segment, projects: Collection[str]) -> None:
        """Lists it, in place of the smaller ones within its range."""
        self._session.run(
            "drop_smaller_segments",
            kind=segment.kind,
            layer=segment.layer,
            **segment.keys._asdict(),
        )
        listing = {segment.id: json.dumps(sorted(projects)).encode()}
        self._put(segment, listing, _list_name(segment.kind, segment.layer))

    def drop(self, kind: Kind, keys: Collection[int]) -> None:
        """Those of any layer that hold one of the keys."""
        for start in {key - 1 - (key - 1) % SIZES[0] for key in keys}:
            self._drop(kind, after=start, low=start + 1, high=start + SIZES[-1])

    def drop_all(self, kind: Kind) -> None:
        self._drop(kind, after=_EVERY_KEY.last, low=0, high=_EVERY_KEY.last)

    def _drop(self, kind: Kind, *, after: int, low: int, high: int) -> None:
        self._session.run("drop_segments", kind=kind, after=after, low=low, high=high)

    def _put(self, segment: Segment, parts: Mapping[str, bytes], list_name: str | None) -> None:
        common = {"kind": segment.kind, "layer": segment.layer, "list": list_name}
        rows = [
            {"id": id, "data": data, **common, **segment.keys._asdict()}
            for id, data in parts.items()
        ]
        self._session.run_each("put_segment_part", rows)


def _list_name(kind: Kind, layer: str) -> str:
    return f"{kind} {layer}"
