"""Cuts prose into passages that are short enough to rank and to quote."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

PASSAGE_CHARACTERS = 1200

_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_UNDERLINE = re.compile(r" {0,3}(?:={3,}|-{3,})[ \t]*")
_FENCE = re.compile(r" {0,3}(?:```|~~~)")
_BREAKS = ("\n\n", "\n", ". ", "。", " ")
_LONGEST_HEADING = 120


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    locator: str
    line: int


class Refusal(Exception):
    """Why a document cannot be read, and what to do about it."""


def of_markdown(text: str) -> Iterator[Passage]:
    """Each passage is located by the headings above it."""
    lines = text.split("\n")
    trail: dict[int, str] = {}
    start = 0
    for index, level, title in [*_headings(lines), (len(lines), 0, "")]:
        section = "\n".join(lines[start:index])
        yield from of_text(section, " > ".join(trail.values()) or "top", start + 1)
        trail = {above: name for above, name in trail.items() if above < level} | {level: title}
        start = index


def of_text(text: str, locator: str = "", line: int = 1) -> Iterator[Passage]:
    """With no locator, each passage is located by its lines."""
    for piece in _pieces(text):
        if words := piece.strip():
            first = line + piece[: piece.index(words[0])].count("\n")
            yield Passage(words, locator or span("line", first, first + words.count("\n")), first)
        line += piece.count("\n")


def span(unit: str, first: int, last: int) -> str:
    return f"{unit} {first}" if first == last else f"{unit}s {first}-{last}"


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > PASSAGE_CHARACTERS:
        limit = start + PASSAGE_CHARACTERS
        breaks = ((text.rfind(mark, start + 200, limit), len(mark)) for mark in _BREAKS)
        end = next((at + width for at, width in breaks if at >= 0), limit)
        yield text[start:end]
        start = end
    yield text[start:]


def _headings(lines: list[str]) -> Iterator[tuple[int, int, str]]:
    in_code = False
    for index, line in enumerate(lines):
        if _FENCE.match(line):
            in_code = not in_code
        elif in_code:
            continue
        elif heading := _HEADING.match(line):
            yield index, len(heading[1]), heading[2].rstrip("# \t")[:_LONGEST_HEADING]
        elif _UNDERLINE.fullmatch(line) and _stands_alone(lines, index - 1):
            yield index - 1, 1 if "=" in line else 2, lines[index - 1].strip()[:_LONGEST_HEADING]


def _stands_alone(lines: list[str], index: int) -> bool:
    if index < 0 or not lines[index].strip() or _HEADING.match(lines[index]):
        return False
    return index == 0 or not lines[index - 1].strip()
