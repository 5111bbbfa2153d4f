"""Judges whether an edit wrote a line, by the line's text and by the lines around it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from grove.core.line_hashes import (
    KEPT,
    SHORTEST_LANDMARK,
    HashedLine,
    added_by,
    bare_lines,
    hashes_of,
    line_hash,
    lines_of,
)
from grove.core.schemas.blame import Match
from grove.core.turn_details import Edit

# Evidence is counted in bytes of matching text.
_ENOUGH = 14
_MOST_FOR_A_LINE = 30
_SHORTEST_PART = 8
_NEIGHBOURS = 8  # lines on each side
_MOST_WRAPPED = 16  # lines that a formatter may have made of one
_MOST_TOKENS = 90
_NEARBY_LANDMARKS, _LONGEST_LANDMARKS = 60, 120
_TOKEN = re.compile(r"\w+|\S")


class Fit(NamedTuple):
    match: Match
    evidence: float


class _Form(NamedTuple):
    """A stretch of the file's lines that holds the wanted one, and may once have been one line."""

    first: int
    last: int


class WantedLine:
    """One line of a file. Lines that hold nothing but layout are passed over, as in a hunk."""

    def __init__(self, content: str, number: int) -> None:
        every = bare_lines(content)
        self.text = content.split("\n")[number - 1]
        self._lines = list(filter(None, every))
        self._hashes = list(map(line_hash, self._lines))
        self._counts = Counter(self._hashes)
        self._is_blank = not every[number - 1]
        # For a blank line, the place of the next one.
        self._place = sum(map(bool, every[: number - 1]))

    def fit(self, edit: Edit) -> Fit | None:
        """The best place in the edit for this line, if the edit added it."""
        fits = [fit for hunk in edit.hunks for fit in self._fits(hunk) if fit.evidence >= _ENOUGH]
        return max(fits, key=lambda fit: fit.evidence, default=None)

    def landmarks(self) -> set[str]:
        """The hashes that are likeliest to be indexed, if the file once had another name."""
        start = max(self._place - _NEARBY_LANDMARKS, 0)
        nearby = self._lines[start : self._place + _NEARBY_LANDMARKS]
        return landmarks_among(self._lines) | landmarks_among(nearby)

    @cached_property
    def _forms(self) -> dict[str, _Form]:
        place, count = self._place, len(self._lines)
        forms = {}
        for first in range(max(place - _MOST_WRAPPED, 0), place + (not self._is_blank)):
            for last in range(place, min(first + _MOST_WRAPPED, count)):
                forms[line_hash(b"".join(self._lines[first : last + 1]))] = _Form(first, last)
        return forms

    @cached_property
    def _parts(self) -> dict[str, int]:
        """The size of each run of the line's tokens, by its hash."""
        tokens = list(filter(None, bare_lines("\n".join(_TOKEN.findall(self.text)))))
        parts = {}
        for first in range(min(len(tokens), _MOST_TOKENS)):
            for part in accumulate(tokens[first:_MOST_TOKENS]):
                parts[line_hash(part)] = len(part)
        return parts

    @cached_property
    def _clues(self) -> set[str]:
        """A hunk that has none of these hashes needs no closer look."""
        above = self._hashes[self._place - 1 : self._place] if self._is_blank else []
        return {*self._forms, *self._parts, *above}

    def _fits(self, hunk: str) -> Iterator[Fit]:
        if self._clues.isdisjoint(hashes_of(hunk)):
            return
        lines = lines_of(hunk)
        for place, line in enumerate(lines):
            if line.mark == KEPT:
                continue
            if form := self._forms.get(line.hash):
                is_one_line = form.first == form.last
                evidence = self._own(form) + self._around(form, lines, place, place)
                yield Fit("text" if is_one_line else "reformatted", evidence)
            elif self._is_blank:
                yield from self._beside_blank(lines, place)
            elif line.hash in self._parts:
                yield from self._in_parts(lines, place)

    def _own(self, form: _Form) -> float:
        """A line that the file has many times says little about which of them this is."""
        size = sum(map(len, self._lines[form.first : form.last + 1]))
        if form.first != form.last:
            return min(size, _MOST_FOR_A_LINE)
        is_repeated = self._counts[self._hashes[form.first]] > 1
        return min(size, _MOST_FOR_A_LINE) / (3 if is_repeated else 1)

    def _around(self, form: _Form, lines: list[HashedLine], first: int, last: int) -> float:
        """A neighbour counts in full up to the first difference, and less once it has moved."""
        above = range(form.first - 1, max(form.first - 1 - _NEIGHBOURS, -1), -1)
        below = range(form.last + 1, min(form.last + 1 + _NEIGHBOURS, len(self._lines)))
        theirs_above = lines[max(first - _NEIGHBOURS, 0) : first][::-1]
        theirs_below = lines[last + 1 : last + 1 + _NEIGHBOURS]
        evidence = 0.0
        for ours, theirs in ((above, theirs_above), (below, theirs_below)):
            hashes, in_step = [line.hash for line in theirs], True
            for distance, place in enumerate(ours):
                in_step = in_step and hashes[distance : distance + 1] == [self._hashes[place]]
                if self._hashes[place] in hashes:
                    evidence += self._own(_Form(place, place)) / (1 if in_step else 3)
        return evidence

    def _beside_blank(self, lines: list[HashedLine], place: int) -> Iterator[Fit]:
        """A blank line, or a closing bracket, goes with the line above it."""
        above = self._place - 1
        if above >= 0 and lines[place].hash == self._hashes[above]:
            form = _Form(above, above)
            is_inside = (
                place + 1 < len(lines) and lines[place + 1].hash in self._hashes[above:][1:2]
            )
            if is_inside:
                yield Fit("text", self._own(form) + self._around(form, lines, place, place))

    def _in_parts(self, lines: list[HashedLine], place: int) -> Iterator[Fit]:
        """A formatter joined the edit's lines, or the edit replaced only a part of the line."""
        first = last = place
        while first > 0 and lines[first - 1].hash in self._parts:
            first -= 1
        while last + 1 < len(lines) and lines[last + 1].hash in self._parts:
            last += 1
        size = sum(self._parts[line.hash] for line in lines[first : last + 1])
        form = _Form(self._place, self._place)
        around = self._around(form, lines, first, last)
        is_cut_off = place in (0, len(lines) - 1) and lines[place].hash not in self._counts
        if last > first and size >= len(self._lines[self._place]):
            yield Fit("reformatted", self._own(form) + around)
        elif is_cut_off and size >= _SHORTEST_PART and (around or len(lines) == 1):
            yield Fit("part", min(size, _MOST_FOR_A_LINE) + around)


def landmarks_among(lines: Sequence[bytes]) -> set[str]:
    longest = sorted(lines, key=len, reverse=True)[:_LONGEST_LANDMARKS]
    return {line_hash(line) for line in longest if len(line) >= SHORTEST_LANDMARK}


def lines_found(edit: Edit, telling: set[str]) -> int:
    """How many of the lines that the edit added are among these hashes."""
    return len(telling.intersection(hash for hunk in edit.hunks for hash in added_by(hunk)))


def telling_hashes(content: str) -> set[str]:
    return {line_hash(line) for line in bare_lines(content) if len(line) >= SHORTEST_LANDMARK}
