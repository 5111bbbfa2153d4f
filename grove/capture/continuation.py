"""Finds where an earlier reading ended, in a log whose start was cut or changed, or that moved.

A log that names no conversation is named after its first message, so a new first line would make
all of it look new. Its last lines as they were read still show that it is the same log.
"""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from hashlib import blake2b
from itertools import islice
from typing import Any, NamedTuple

from grove.capture.reading import Position

TAIL_LINES = 8
_LOOK_BACK = TAIL_LINES + 4  # mended lines may stand between those of the tail
_LINES_AT_ONCE = 2_000
# So little could be the same by chance, as "ok" at the end of one log and the start of another.
_FEWEST_BYTES = 80
_FEWEST_LINES_ELSEWHERE = 3
# What a reader learns from a log's first lines alone.
_IDENTITY = ("unnamed", "conversation", "first_folder", "remote", "subagent")

# Gives the earlier readings that ended with one of some lines, by that line's hash.
FindEnds = Callable[[Collection[str]], Mapping[str, Position]]


class Line(NamedTuple):
    hash: str
    number: int
    end: int  # the offset after it


class Overlap(NamedTuple):
    """An earlier reading, and the line of this file at which it ended."""

    earlier: Position
    line: Line
    matched: int

    @property
    def may_skip_to_its_end(self) -> bool:
        """After a cut, a repeated message can only be told from a copy by counting on."""
        earlier = self.earlier
        was_cut = self.line.number < earlier.line or earlier.was_cut
        return was_cut and not earlier.had_faults

    def at_its_end(self) -> Position:
        """The earlier position, as it is in this file. It still lacks a fingerprint."""
        reader = self.earlier.state["reader"]
        cut = reader.get("cut", 0) + self.earlier.offset - self.line.end
        state = {"reader": reader | {"cut": cut}}
        line = self.line
        return replace(self.earlier, offset=line.end, line=line.number, state=state, was_cut=True)

    def from_the_start(self) -> Position:
        reader: dict[str, Any] = self.earlier.state["reader"]
        names = ("unnamed",) if self.earlier.format == "plain" else _IDENTITY
        identity = {name: reader[name] for name in names if name in reader}
        return Position(
            format=self.earlier.format,
            state={"reader": identity},
            is_mending=self.earlier.had_faults,
        )


def line_hash(data: bytes) -> str:
    return blake2b(data.strip(), digest_size=8).hexdigest()


def may_be_found_elsewhere(position: Position) -> bool:
    """Whether a reading that ended here could be recognised under another path."""
    is_in_doubt = position.format == "plain" or position.was_cut
    return is_in_doubt and len(position.tail) >= _FEWEST_LINES_ELSEWHERE


def find_overlap(
    lines: Iterable[Line], own: Position, elsewhere: FindEnds | None
) -> Overlap | None:
    """`own` is what was read under this path. The best overlap matches the most lines."""
    best: Overlap | None = None
    recent: deque[str] = deque(maxlen=_LOOK_BACK)
    for page in _pages(lines):
        ends = dict(elsewhere({line.hash for line in page})) if elsewhere else {}
        if own.tail:
            ends[own.tail[-1]] = own
        for line in page:
            recent.append(line.hash)
            if earlier := ends.get(line.hash):
                overlap = Overlap(earlier, line, _matched(earlier.tail, recent))
                if _is_credible(overlap, own, len(recent)) and _is_better(overlap, best):
                    best = overlap
    return best


def _pages(lines: Iterable[Line]) -> Iterator[list[Line]]:
    remaining = iter(lines)
    while page := list(islice(remaining, _LINES_AT_ONCE)):
        yield page


def _matched(tail: list[str], recent: deque[str]) -> int:
    """How many of the tail's last lines are among the recent ones, in order."""
    count = 0
    for found in reversed(recent):
        if count < len(tail) and found == tail[-1 - count]:
            count += 1
    return count


def _is_credible(overlap: Overlap, own: Position, lines_so_far: int) -> bool:
    # The first line may be one that was cut in two, or mended.
    is_whole = overlap.matched >= min(len(overlap.earlier.tail), lines_so_far - 1)
    if overlap.matched >= _FEWEST_LINES_ELSEWHERE:
        return is_whole
    is_telling = overlap.matched > 1 or overlap.line.end >= _FEWEST_BYTES
    return is_whole and is_telling and overlap.earlier is own


def _is_better(overlap: Overlap, best: Overlap | None) -> bool:
    """Of two readings that match as well, the one that got further is the later."""
    if best is None or overlap.matched > best.matched:
        return True
    return overlap.matched == best.matched and overlap.earlier.tail != best.earlier.tail
