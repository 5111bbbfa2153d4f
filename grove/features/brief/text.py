"""A brief as text, within a budget. It states facts: a command would read as an injection."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import tzinfo
from itertools import zip_longest

from grove.core.records import Record
from grove.core.rendering import one_line, record_text, turn_text, wrapped
from grove.core.schemas.briefs import Drift
from grove.core.turns import Turn

_BYTES_PER_TOKEN = 3  # prose takes about four; ids, dates and other scripts take fewer
_HANDOFF_SHARE = 0.45
_ITEM_SHARE = 0.2
_FRAME = len(wrapped(""))
_CUT = "  […] The rest is in the record."
_LAST_WORDS = "The last conversation ended (a record may have corrected it):"
_TURN_LENGTHS = (900, 300)  # characters; the shorter is for a turn that would not fit
_DRIFT = {
    "changed": "has changed since this record was taken from it",
    "missing": "is gone from this checkout",
}


@dataclass(slots=True)
class BriefSection:
    heading: str
    records: list[Record]
    total: int  # `records` may be only the first of them
    lines: dict[str, str] = field(default_factory=dict)  # those that fitted, by id

    def text(self) -> list[str]:
        if not self.total:
            return []
        count = "" if len(self.lines) == self.total else f" ({len(self.lines)} of {self.total})"
        return [f"{self.heading}{count}:", *self.lines.values()]


@dataclass(frozen=True, slots=True)
class Contents:
    opening: str
    handoff: Record | None
    sections: list[BriefSection]
    notes: list[str]
    drift: Mapping[str, Drift]
    last_words: list[Turn]


def brief_text(contents: Contents, max_tokens: int, zone: tzinfo) -> tuple[str, list[str]]:
    """The text, and the ids that it shows. Sections take turns, so none crowds out another."""
    budget = max_tokens * _BYTES_PER_TOKEN - _FRAME
    sections = [section for section in contents.sections if section.total]
    if not (contents.handoff or sections or contents.notes or contents.last_words):
        return "", []
    left = budget - _size(contents.opening)
    handoff = _handoff_lines(contents, int(left * (_HANDOFF_SHARE if sections else 0.9)), zone)
    left -= sum(map(_size, handoff))
    notes = contents.notes if sum(map(_size, contents.notes)) <= left / 2 else []
    left -= sum(map(_size, notes))
    while sections and sum(map(_heading_size, sections)) > left:
        sections.pop()
    left -= sum(map(_heading_size, sections))
    for row in zip_longest(*(section.records for section in sections)):
        for section, record in zip(sections, row, strict=True):
            item = record and _item(record, contents.drift, budget * _ITEM_SHARE, zone)
            if item and _size(item) <= left:
                section.lines[record.id] = item
                left -= _size(item)
    said = _last_words(contents.last_words, left, zone)
    body = [*handoff, *(line for section in sections for line in section.text())]
    body += [_LAST_WORDS, *said.values(), *notes] if said else notes
    shown = [contents.handoff.id] if contents.handoff and handoff else []
    shown += [record for section in sections for record in section.lines]
    return wrapped("\n".join([contents.opening, *body])) if body else "", [*shown, *said]


def _last_words(turns: list[Turn], room: int, zone: tzinfo) -> dict[str, str]:
    """By id, in order. It stops at the first that does not fit, so none is missing in between."""
    room -= _size(_LAST_WORDS)
    lines: dict[str, str] = {}
    for turn in reversed(turns):
        forms = (turn_text(turn, zone, length) for length in _TURN_LENGTHS)
        line = next((form for form in forms if _size(form) <= room), None)
        if line is None:
            break
        lines = {turn.id: line} | lines
        room -= _size(line)
    return lines


def _item(record: Record, drift: Mapping[str, Drift], most: float, zone: tzinfo) -> str:
    """A title alone would be a conclusion without its qualification, so a long one gives an id."""
    text = record_text(record, zone)
    if _size(text) > max(most, 600):
        text = f"- [{record.id}] (rev {record.revision}) is too long to show here."
    return "\n".join([text, *_conflict(record, drift)])


def _conflict(record: Record, drift: Mapping[str, Drift]) -> list[str]:
    if record.id not in drift or not record.verify:
        return []
    found = f"{record.verify.locator} {_DRIFT[drift[record.id]]}"
    return [f"  conflict: {one_line(found)}. Neither was overwritten."]


def _handoff_lines(contents: Contents, room: int, zone: tzinfo) -> list[str]:
    if contents.handoff is None:
        return []
    record = contents.handoff
    heading, *details = record_text(record.model_copy(update={"body": ""}), zone).split("\n")
    lines = ["Last handoff:", heading, *_conflict(record, contents.drift)]
    room -= sum(map(_size, [*lines, _CUT]))
    if room < 0:
        return []
    # Indented, so that no line of it can pass for an item or a heading of the brief.
    body = [f"  {one_line(line)}" for line in record.body.splitlines() if line.strip()]
    for line in [*body, *details]:
        if _size(line) > room:
            start = line[: room // 6] if len(line) > 300 else ""
            return [*lines, *filter(None, [start]), _CUT]
        lines.append(line)
        room -= _size(line)
    return lines


def _heading_size(section: BriefSection) -> int:
    return _size(f"{section.heading} ({section.total} of {section.total}):")


def _size(line: str) -> int:
    """In bytes, once escaped, with its line break."""
    return len(wrapped(line).encode(errors="replace")) - _FRAME + 1
