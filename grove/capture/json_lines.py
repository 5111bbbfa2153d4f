"""JSON Lines, read a bounded block at a time."""

from collections.abc import Callable, Iterator
from typing import Any

from grove.capture import records
from grove.capture.decoding import parse_line
from grove.capture.records import LogRecord, Read
from grove.local.encodings import encoding_of

_BLOCK = 2**18


class JsonLines:
    """A log with one JSON value on each line, as a series of records."""

    def __init__(self, read_from: Callable[[int], Read], head: bytes, growing: bool) -> None:
        self._growing = growing
        self._read_from = read_from
        self._encoding = encoding_of(head)
        only_returns = "}\r{".encode(self._encoding) in head and b"\n" not in head
        self._newline = ("\r" if only_returns else "\n").encode(self._encoding)

    def records(self, start: int, line: int) -> Iterator[LogRecord]:
        # A last line that was whole without its newline is counted already.
        if start and self._bytes(start - len(self._newline), start) != self._newline:
            line -= 1
        for data, size, ended in self._lines(self._read_from(start)):
            line += 1
            value, fault = self._parsed(data, size)
            whole = ended or isinstance(value, dict) or size > records.LONGEST_RECORD
            if self._growing and not whole:
                return
            yield LogRecord(value, line, start, start + size, size, fault, data)
            start += size

    def value_at(self, start: int, end: int) -> Any:
        return self._parsed(self._bytes(start, end), end - start)[0]

    def _bytes(self, start: int, end: int) -> bytes:
        read, data = self._read_from(start), bytearray()
        while len(data) < end - start and (block := read(end - start - len(data))):
            data += block
        return bytes(data)

    def _parsed(self, data: bytes, size: int) -> tuple[Any, str]:
        if size > records.LONGEST_RECORD:
            return None, f"The line {records.TOO_LONG}."
        try:
            return parse_line(data, self._encoding), ""
        except ValueError as error:
            return None, f"The line is not valid JSON ({_reason(error)})."

    def _lines(self, read: Read) -> Iterator[tuple[bytes, int, bool]]:
        """Each line, its size and whether it has its newline. One over the limit comes empty."""
        newline, width, limit = self._newline, len(self._newline), records.LONGEST_RECORD
        pieces: list[bytes] = []
        size = 0
        for block in _whole_units(read, width):
            start = search = 0
            while (found := block.find(newline, search)) >= 0:
                search = found + 1
                if found % width:
                    continue
                line, start = block[start : found + width], found + width
                size += len(line)
                yield b"".join([*pieces, line]) if size <= limit else b"", size, True
                pieces, size = [], 0
            size += len(block) - start
            pieces.append(block[start:])
            if size > limit:
                pieces.clear()
        if size:
            yield b"".join(pieces), size, False


def _whole_units(read: Read, width: int) -> Iterator[bytes]:
    """Blocks that do not end inside a UTF-16 or UTF-32 code unit."""
    left = b""
    while block := read(_BLOCK):
        block = left + block
        whole = len(block) - len(block) % width
        left = block[whole:]
        yield block[:whole]


def _reason(error: ValueError) -> str:
    column = getattr(error, "colno", None)
    return f"it goes wrong at column {column}" if column else "its nesting or a number is too long"
