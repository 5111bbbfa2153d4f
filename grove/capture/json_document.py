"""Whole-file JSON, streamed: the items of an array, or objects that each span many lines."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from grove.capture import records
from grove.capture.decoding import LENIENT_JSON, decoder_for
from grove.capture.records import LogRecord, Read
from grove.local.encodings import encoding_of

_BLOCK = 2**20
_BETWEEN_ITEMS = re.compile(r"[\s,\ufeff]*+")
_HALF_A_WORD = re.compile(r"[^\]}]{0,11}")
_ARRAY = re.compile(r'\[\s*+(?:[{\[\]"\d]|$)')
_SPREAD_OBJECT = re.compile(r'\{(?:[^\n]*[,\[{])?[ \t\r]*+\n\s*+(?:"|$)|\{[^\n]*\[\s*\n\s+\{')
_NEXT_LINE_IS_A_RECORD = re.compile(r"[^\n]*[^,\[\s][ \t\r]*+\n\s*+\{")


class BadDocument(Exception):
    """The rest of the document cannot be read."""


class CutShort(BadDocument):
    """The document has not been written to its end."""


def is_json_document(head: str) -> bool:
    head = head.lstrip("\ufeff \t\r\n")
    if _ARRAY.match(head):
        return not _NEXT_LINE_IS_A_RECORD.match(head)
    return bool(_SPREAD_OBJECT.match(head))


class JsonDocument:
    """A log that is one JSON document, as a series of records."""

    def __init__(self, parts: Callable[[], Iterable[Read]]) -> None:
        self._parts = parts

    def records(self, start: int, line: int) -> Iterator[LogRecord]:
        items = (item for read in self._parts() for item in _Items(read))
        for index, (value, first_line, size) in islice(enumerate(items), start, None):
            yield LogRecord(value, first_line, index, index + 1, size)

    def value_at(self, start: int, end: int) -> Any:
        return next((record.value for record in self.records(start, 0)), None)


class _Items:
    """Yields each item with its first line and its size, and holds little more than one."""

    def __init__(self, read: Read) -> None:
        self._read = read
        head = read(_BLOCK)
        self._decoder = decoder_for(encoding_of(head))
        self._text = self._decoder.decode(head)
        self._at = 0
        self._line = 1

    def __iter__(self) -> Iterator[tuple[Any, int, int]]:
        in_array = False
        while character := self._next_character():
            if character == ("]" if in_array else "["):
                in_array = not in_array
                self._at += 1
                continue
            value, end = self._value()
            yield value, self._line, end - self._at
            self._advance(end)
        if in_array:
            raise CutShort(f"its JSON stops short at line {self._line}")

    def _next_character(self) -> str:
        while True:
            if gap := _BETWEEN_ITEMS.match(self._text, self._at):
                self._advance(gap.end())
            if self._at < len(self._text) or not self._fill():
                return self._text[self._at : self._at + 1]

    def _value(self) -> tuple[Any, int]:
        while True:
            try:
                return LENIENT_JSON.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                line = self._line + self._text.count("\n", self._at, error.pos)
                # A cut can fall inside a word such as `false` or an escape such as `\u00e9`.
                at_the_end = _HALF_A_WORD.fullmatch(self._text, error.pos)
                if not (at_the_end or error.msg.startswith("Unterminated string")):
                    raise BadDocument(f"it is not valid JSON at line {line}") from None
            except (RecursionError, ValueError):
                raise BadDocument(f"the item at line {self._line} is nested too deeply") from None
            if len(self._text) - self._at > records.LONGEST_RECORD:
                raise BadDocument(f"the item at line {self._line} {records.TOO_LONG}")
            if not self._fill():
                raise CutShort(f"its JSON stops short at line {line}")

    def _advance(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to

    def _fill(self) -> bool:
        """Doubles what is held, so that a long item is parsed only a few times."""
        held = self._text[self._at :]
        wanted, blocks = max(_BLOCK, len(held)), []
        while wanted > 0 and (block := self._read(wanted)):
            blocks.append(block)
            wanted -= len(block)
        self._text, self._at = held + self._decoder.decode(b"".join(blocks)), 0
        return bool(blocks)
