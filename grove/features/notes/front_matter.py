"""Reads a note's YAML as editors write it, keeping each property's line and its text as typed."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from grove.core.errors import InvalidInput

_OPENING = re.compile(r"\s*---[ \t]*\n")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,30})(?:\.\d+)?(?:[eE][-+]?\d+)?", re.ASCII)
_NOT_IN_YAML = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_DEEPEST = 40
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class BadNote(InvalidInput):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")
        self.line = line


class Bare(str):
    """A scalar without quotes. As a title, `007` or `no` is text; as an attribute it may not be."""


class Property(NamedTuple):
    name: str
    value: Any  # made of str, Bare, list and dict
    line: int


class NoteParts(NamedTuple):
    front: str
    first_line: int
    body: str | None  # None if the front matter is never closed


def split(text: str) -> NoteParts | None:
    """None if there is no front matter."""
    opening = _OPENING.match(text)
    if opening is None:
        return None
    start, closing = opening.end(), _CLOSING.search(text, opening.end())
    front = text[start : closing.start()] if closing else text[start:]
    return NoteParts(front, opening[0].count("\n") + 1, text[closing.end() :] if closing else None)


def properties(front: str, first_line: int) -> list[Property]:
    if stray := _NOT_IN_YAML.search(front):
        line = first_line + front.count("\n", 0, stray.start())
        raise BadNote(line, f"it holds the control character U+{ord(stray[0]):04X}. Remove that")
    # YAML forbids the tabs that people indent with.
    front = re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), front)
    try:
        return _Reader(yaml.parse(front, _LOADER), first_line).top()
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if _is_unclosed(error) else error.problem_mark
        raise BadNote(
            first_line + (mark.line if mark else 0),
            f"the front matter is not valid YAML ({error.problem}). "
            "Write `name: value`, with quotes around a value that holds ': ' or begins with [",
        ) from None


def typed(value: Any) -> Any:
    """As JSON. Only what YAML 1.2 and JSON agree on is a number or a truth; a date stays text."""
    if isinstance(value, list):
        return [typed(item) for item in value]
    if isinstance(value, dict):
        return {key: typed(item) for key, item in value.items()}
    if isinstance(value, Bare):
        if value.lower() in _WORDS:
            return _WORDS[value.lower()]
        if _NUMBER.fullmatch(value) and math.isfinite(float(value)):
            return json.loads(value)
    return str(value)


def _is_unclosed(error: yaml.MarkedYAMLError) -> bool:
    """Then the parser fails further down, and the fault is where the thing began."""
    return any(thing in (error.context or "") for thing in ("quoted", "flow", "simple key"))


class _Reader:
    def __init__(self, events: Iterator[Any], first_line: int) -> None:
        self._events = events
        self._first_line = first_line

    def top(self) -> list[Property]:
        for event in self._events:
            if isinstance(event, yaml.MappingStartEvent):
                found = self._pairs(0)
                list(self._events)  # a fault may follow
                return found
            if isinstance(event, yaml.NodeEvent):
                raise BadNote(self._line(event), "write the front matter as `name: value` lines")
        return []

    def _pairs(self, depth: int) -> list[Property]:
        pairs = []
        while not isinstance(key := next(self._events), yaml.MappingEndEvent):
            if not isinstance(key, yaml.ScalarEvent):
                raise BadNote(self._line(key), "a property's name must be text; put it in quotes")
            pairs.append(
                Property(key.value, self._value(next(self._events), depth), self._line(key))
            )
        return pairs

    def _value(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.ScalarEvent):
            return event.value if event.style else Bare(event.value)
        if isinstance(event, yaml.AliasEvent):
            raise BadNote(self._line(event), "put quotes around a value that begins with *")
        if depth > _DEEPEST:
            raise BadNote(self._line(event), "the value is nested too deeply; flatten it")
        if isinstance(event, yaml.MappingStartEvent):
            return {pair.name: pair.value for pair in self._pairs(depth + 1)}
        items = []
        while not isinstance(item := next(self._events), yaml.SequenceEndEvent):
            items.append(self._value(item, depth + 1))
        return items

    def _line(self, event: Any) -> int:
        return self._first_line + int(event.start_mark.line)
