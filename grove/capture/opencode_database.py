"""OpenCode's SQLite database, read as the export of whatever has changed in it.

Only the tables `session`, `message` and `part` are read. The file also holds credentials.
"""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import tzinfo
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from grove.capture.readers.opencode import OpenCodeReader
from grove.capture.readers.values import Json, as_object
from grove.capture.reading import Chunk, Position
from grove.capture.records import LogRecord
from grove.core.errors import UnreadableFile
from grove.store.scripts import named_queries

DATABASE_NAME = "opencode.db"
_SIDE_FILE = "-wal"  # takes each write first, so the database itself may not change for hours
_MESSAGES_A_CHUNK = 100
_PASSING = ("SQLITE_BUSY", "SQLITE_CANTOPEN", "SQLITE_IOERR")
_BUSY_SECONDS = 5
_NOTHING_READ = {"updated": 0, "message_row": 0, "part_row": 0}


def is_database(path: Path) -> bool:
    return str(path).endswith(".db")  # `suffix` is slow, and a rescan asks of every file


def side_file(database: Path) -> Path:
    return database.with_name(database.name + _SIDE_FILE)


def changed_by_a_write_to(path: Path) -> Path:
    is_side_file = path.name.endswith(f".db{_SIDE_FILE}")
    return path.with_name(path.name.removesuffix(_SIDE_FILE)) if is_side_file else path


class OpenCodeDatabase:
    """A position holds how far the last whole pass reached, and where the present one stopped."""

    def __init__(self, path: Path, zone: tzinfo) -> None:
        self._path = path
        self._zone = zone
        self._queries = named_queries("grove.capture")

    def chunks(self, position: Position) -> Iterator[Chunk]:
        self._size = self._path.stat().st_size
        with self._opened():
            state = position.state if position.format == OpenCodeReader.format else {}
            if "reaching" in state:
                yield from self._pass(state["reached"], state["reaching"], state["after"])
                state = {"reached": state["reaching"]}
            yield from self._pass(state.get("reached", _NOTHING_READ), self._reach(), [])

    def folders(self) -> list[str]:
        """Where each conversation ran."""
        with self._opened():
            return [str(row["directory"]) for row in self._run("folders")]

    @contextmanager
    def _opened(self) -> Iterator[None]:
        address = f"{self._path.absolute().as_uri()}?mode=ro"
        try:
            with closing(sqlite3.connect(address, uri=True, timeout=_BUSY_SECONDS)) as connection:
                connection.row_factory = sqlite3.Row
                connection.text_factory = lambda data: data.decode(errors="replace")
                self._connection = connection
                yield
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorname", "").startswith(_PASSING):
                raise OSError(f"OpenCode's database cannot be opened now: {error}") from None
            raise UnreadableFile(
                f"Cannot read {self._path} as OpenCode's database: {error}."
            ) from None

    def records(self, start: int, line: int) -> Iterator[LogRecord]:
        return iter(())

    def value_at(self, start: int, end: int) -> Any:
        """Never asked for: a call and its result are one part."""

    def _reach(self) -> Json:
        reach = dict(self._run("reach")[0])
        # One row from a clock that ran ahead must not hide every later change.
        return reach | {"updated": min(reach["updated"], int(time.time() * 1000))}

    def _pass(self, reached: Json, reaching: Json, after: list[Any]) -> Iterator[Chunk]:
        changed = (list(row) for row in self._run("changed", **reached))
        remaining = (key for key in changed if key > after)
        while keys := list(islice(remaining, _MESSAGES_A_CHUNK)):
            reader = OpenCodeReader({}, self._zone, self._path, self)
            for session, group in groupby(keys, lambda key: key[0]):
                export = self._export(session, [key[2] for key in group if key[2]])
                reader.take(LogRecord(export, 1, 0, 0, 0))
            state = {"reached": reached, "reaching": reaching, "after": keys[-1]}
            yield Chunk(*reader.drain(), Position(0, 0, "", reader.format, state))
        yield Chunk(
            [], [], Position(self._size, 0, "", OpenCodeReader.format, {"reached": reaching})
        )

    def _export(self, session_id: str, message_ids: list[str]) -> Json:
        session = next(map(dict, self._run("session", id=session_id)), {})
        info = {
            "id": session_id,
            "parentID": session.get("parent_id"),
            "directory": session.get("directory"),
            "title": session.get("title"),
            "permission": _parsed(session.get("permission")),
            "time": {"created": session.get("time_created")},
        }
        messages = [
            {"info": _fields(row), "parts": [_fields(p) for p in self._run("parts", id=id)]}
            for id in message_ids
            for row in self._run("message", id=id)
        ]
        return {"info": info, "messages": messages}

    def _run(self, query: str, **parameters: object) -> list[sqlite3.Row]:
        [statement] = self._queries[query]
        return self._connection.execute(statement, parameters).fetchall()


def _fields(row: sqlite3.Row) -> Json:
    return as_object(_parsed(row["data"])) | {"id": row["id"]}


def _parsed(data: Any) -> Any:
    try:
        return json.loads(data)
    except (TypeError, ValueError, RecursionError):
        return None
