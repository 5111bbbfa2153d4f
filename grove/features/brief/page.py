"""Fits a brief's items into its budget. It states facts: a command would read as an injection."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from grove.core.rendering import FRAME_SIZE, size_of, wrapped


@dataclass(frozen=True, slots=True)
class Item:
    """What is said of one thing: briefly, and at length if room is left."""

    ids: Sequence[str]  # of the records and turns that it shows
    short: str
    long: str | None = None


@dataclass(slots=True)
class Section:
    heading: str
    items: list[Item]  # as a rule, the most needed first
    total: int | None = None  # if the reader should know how many there are in all
    texts: dict[int, str] = field(default_factory=dict)  # of the items that fitted, by place

    def title(self, shown: int) -> str:
        count = f" ({shown} of {self.total})" if self.total and shown < self.total else ""
        return f"{self.heading}{count}:"


class Page:
    """Room is given out in order of need, and the sections are then printed in their own order."""

    def __init__(self, size: int, opening: str, sections: Sequence[Section]) -> None:
        self._opening = opening
        self._sections = sections
        self._notes: list[str] = []
        self.left = size - FRAME_SIZE - size_of(opening)

    def fill(self, *sections: Section, most: int | None = None, keep: float = 0) -> None:
        """The sections take turns, so that none crowds out another. `keep` bytes stay free."""
        longest = max((len(section.items) for section in sections), default=0)
        for place in range(longest if most is None else min(most, longest)):
            for section in sections:
                if place < len(section.items) and place not in section.texts:
                    self._add(section, place, keep)

    def fill_by_need(self, section: Section, places: Sequence[int], keep: float = 0) -> None:
        """For a section that is printed in another order than that of need."""
        for place in places:
            if place not in section.texts:
                self._add(section, place, keep)

    def lengthen(self, *sections: Section) -> None:
        for section in sections:
            for place, text in section.texts.items():
                long = section.items[place].long
                if long and (cost := size_of(long) - size_of(text)) <= self.left:
                    section.texts[place] = long
                    self.left -= cost

    def note(self, notes: Sequence[str]) -> None:
        for note in notes:
            if size_of(note) <= self.left / 2:
                self._notes.append(note)
                self.left -= size_of(note)

    def shown(self) -> list[str]:
        items = (s.items[place] for s in self._sections for place in sorted(s.texts))
        return list(dict.fromkeys(key for item in items for key in item.ids))

    def text(self) -> str:
        lines = []
        for section in self._sections:
            if section.texts:
                lines.append(section.title(len(section.texts)))
                lines += [section.texts[place] for place in sorted(section.texts)]
        lines += self._notes
        return wrapped("\n".join([self._opening, *lines])) if lines else ""

    def _add(self, section: Section, place: int, keep: float) -> None:
        text = section.items[place].short
        widest_title = section.title(max((section.total or 0) - 1, 0))
        cost = size_of(text) + (0 if section.texts else size_of(widest_title))
        if cost <= self.left - keep:
            section.texts[place] = text
            self.left -= cost
