"""What a file's bytes become before any format is known: JSON values, with their places."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol

LONGEST_RECORD = 64 * 2**20
TOO_LONG = f"is longer than the limit of {LONGEST_RECORD // 2**20} MB"

# Reads up to so many bytes; an empty result is the end.
Read = Callable[[int], bytes]


class LogRecord(NamedTuple):
    value: Any  # None for a blank line or a fault
    line: int
    start: int  # in the source's own measure: bytes for lines, a count for a document's items
    end: int
    size: int
    fault: str = ""
    data: bytes = b""  # a line as it is in the file


class LogSource(Protocol):
    """A file's records, to be read in order or again from a known place."""

    def records(self, start: int, line: int) -> Iterator[LogRecord]:
        """The whole records from `start`, which is 0 or a record's end, after so many lines."""

    def value_at(self, start: int, end: int) -> Any:
        """Reads one record again."""
