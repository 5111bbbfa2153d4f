"""Sets of keys, held as ranges."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Range(NamedTuple):
    """The keys above `after`, up to and including `last`."""

    after: int
    last: int

    @property
    def size(self) -> int:
        return self.last - self.after

    def overlaps(self, other: "Range") -> bool:
        return self.after < other.last and other.after < self.last

    def pieces(self, size: int) -> Iterator["Range"]:
        for after in range(self.after, self.last, size):
            yield Range(after, min(after + size, self.last))


def joined(ranges: Iterable[Range]) -> list[Range]:
    """The same keys, in order and in as few ranges as hold them."""
    result: list[Range] = []
    for each in sorted(ranges):
        if result and each.after <= result[-1].last:
            result[-1] = Range(result[-1].after, max(result[-1].last, each.last))
        elif each.size > 0:
            result.append(each)
    return result


def without(ranges: Iterable[Range], removed: Iterable[Range]) -> list[Range]:
    holes = joined(removed)
    left = []
    for after, last in joined(ranges):
        for hole in holes:
            if hole.overlaps(Range(after, last)):
                left.append(Range(after, hole.after))
                after = hole.last
        left.append(Range(after, last))
    return [each for each in left if each.size > 0]
