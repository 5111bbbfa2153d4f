"""Rids a full-text index of its deleted terms, which FTS5 keeps until it has merged every segment.

FTS5 can merge in steps, but only its structure record tells whether that will drop the terms, and
when it is done. https://sqlite.org/fts5.html#structure_record_format describes the record.
"""

import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, Self

from grove.core.pacing import StepSizer

# A write transaction on a connection of its own, since FTS5 caches the structure in each.
Step = Callable[[], AbstractContextManager[sqlite3.Connection]]
_PAGES = 128
_STRUCTURE_ID = 10
_COOKIE_BYTES = 4
_NUMBERS_A_SEGMENT = 3
_ORDINARY_LEVELS = 12  # more than any index grows to by itself


class _ClosedIndex(Exception):
    """The structure record has an unknown format, or this SQLite lets nobody write it."""


def purge(step: Step, table: str) -> None:
    try:
        _merge_in_steps(step, table)
    except _ClosedIndex:
        with step() as connection:  # this needs no internals, but is one long write
            connection.execute(f"INSERT INTO {table} ({table}) VALUES ('rebuild')")


def _merge_in_steps(step: Step, table: str) -> None:
    sizer, is_begun = StepSizer(_PAGES), False
    while True:
        with sizer.step(), step() as connection:
            structure = _Structure.read(connection, table)
            if not is_begun:
                is_begun = _begin(connection, table, structure, sizer.size)
            elif any(level.merging for level in structure.levels):
                _command(connection, table, "merge", sizer.size)
            else:
                return


class _Level(NamedTuple):
    merging: int  # how many of its segments are being merged into the next level
    segments: list[list[int]]


@dataclass(slots=True)
class _Structure:
    cookie: bytes
    writes: int
    levels: list[_Level]

    @classmethod
    def read(cls, connection: sqlite3.Connection, table: str) -> Self:
        query = f"SELECT block FROM {table}_data WHERE id = {_STRUCTURE_ID}"
        [record] = connection.execute(query).fetchone()
        try:
            structure = cls._parse(record)
        except ValueError:
            raise _ClosedIndex from None
        if structure.record() != record:
            raise _ClosedIndex
        return structure

    @classmethod
    def _parse(cls, record: bytes) -> Self:
        numbers = _numbers(record[_COOKIE_BYTES:])
        level_count, _, writes = islice(numbers, 3)
        levels = []
        for _ in range(level_count):
            merging, count = islice(numbers, 2)
            segments = [list(islice(numbers, _NUMBERS_A_SEGMENT)) for _ in range(count)]
            levels.append(_Level(merging, segments))
        return cls(record[:_COOKIE_BYTES], writes, levels)

    def write(self, connection: sqlite3.Connection, table: str) -> None:
        """Apple's SQLite is defensive by default, which Python can only change from 3.12 on."""
        if sys.version_info >= (3, 12):
            connection.setconfig(sqlite3.SQLITE_DBCONFIG_DEFENSIVE, False)
        update = f"UPDATE {table}_data SET block = ? WHERE id = {_STRUCTURE_ID}"
        try:
            connection.execute(update, [self.record()])
        except sqlite3.OperationalError as error:
            if "may not be modified" in str(error):
                raise _ClosedIndex from None
            raise

    @property
    def segments(self) -> int:
        return sum(len(level.segments) for level in self.levels)

    def record(self) -> bytes:
        numbers = [len(self.levels), self.segments, self.writes]
        for level in self.levels:
            numbers += [level.merging, len(level.segments)]
            numbers += [number for segment in level.segments for number in segment]
        return self.cookie + b"".join(map(_varint, numbers))

    def drop_spare_levels(self) -> None:
        """Deleted terms go only in a merge into the last level.

        Also, each full merge adds two levels, and SQLite 3.40 calls 2,000 of them corruption.
        """
        higher = [level for level in self.levels[_ORDINARY_LEVELS:] if level.segments]
        self.levels = self.levels[:_ORDINARY_LEVELS] + higher
        while not self.levels[-1].segments:
            self.levels.pop()


def _begin(connection: sqlite3.Connection, table: str, structure: _Structure, pages: int) -> bool:
    """Starts a merge of all the segments, or else prepares for one and returns False."""
    being_merged = max((level.merging for level in structure.levels), default=0)
    if structure.segments < being_merged + 2:  # FTS5 would see no need for a new merge
        connection.execute(f"INSERT INTO {table} (rowid, terms) VALUES (0, 'x')")
        connection.execute(f"DELETE FROM {table} WHERE rowid = 0")
        return False
    structure.drop_spare_levels()
    structure.write(connection, table)
    _command(connection, table, "usermerge", 2)  # or three new segments would stall the merge
    _command(connection, table, "merge", -pages)
    return True


def _command(connection: sqlite3.Connection, table: str, name: str, value: int) -> None:
    connection.execute(f"INSERT INTO {table} ({table}, rank) VALUES (?, ?)", [name, value])


def _numbers(data: bytes) -> Iterator[int]:
    """SQLite's variable-length integers, of up to 56 bits."""
    number = 0
    for byte in data:
        number = number << 7 | byte & 0x7F
        if byte < 0x80:
            yield number
            number = 0


def _varint(number: int) -> bytes:
    groups = [number & 0x7F]
    while number := number >> 7:
        groups.append(number & 0x7F | 0x80)
    return bytes(reversed(groups))
