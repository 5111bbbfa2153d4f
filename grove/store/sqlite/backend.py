"""SQLite connections and transactions."""

import json
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from grove.core.errors import StoreUnavailable
from grove.core.settings import StoreSettings
from grove.store.protocol import Row, Session
from grove.store.scripts import named_queries
from grove.store.sqlite.migrate import migrate
from grove.store.sqlite.raw import raw_query
from grove.store.sqlite.scrubbing import Scrubber
from grove.store.write_queue import FILLING, RESTORING, WriteQueue

QUERIES = named_queries(__package__)
_NO_ROOM_TO_SHARE = (sqlite3.SQLITE_IOERR_SHMOPEN, sqlite3.SQLITE_IOERR_SHMSIZE)


class _ExclusiveConnection(sqlite3.Connection):
    """Needs no shared-memory file, for which a full disk has no room. So an export still works."""


def _is_exclusive(connection: sqlite3.Connection) -> bool:
    return isinstance(connection, _ExclusiveConnection)


class SqliteSession:
    """Runs the named SQL queries."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def run(self, query: str, /, **parameters: Any) -> list[Row]:
        """A list reaches the query as JSON, for `json_each`."""
        bound = {k: json.dumps(v) if isinstance(v, list) else v for k, v in parameters.items()}
        rows: list[Row] = []
        for statement in QUERIES[query]:
            rows = self._connection.execute(statement, bound).fetchall()
        return rows

    def run_each(self, query: str, rows: Sequence[Row], /) -> None:
        for statement in QUERIES[query] if rows else []:
            self._connection.executemany(statement, rows)


class SqliteBackend:
    """One SQLite file, with a pool of connections to it."""

    kind = "sqlite"
    has_snapshots = True

    def __init__(self, path: Path, settings: StoreSettings) -> None:
        self.path = path
        self._patience = settings.transaction_seconds
        self._idle: list[sqlite3.Connection] = []
        # Threads queue here, which is fairer and quicker than SQLite's polling.
        self._writers = WriteQueue()
        self._opened: dict[Path, int | None] = {}
        with self._connection() as connection:
            migrate(connection, path)
            files = [path] if _is_exclusive(connection) else [path, Path(f"{path}-wal")]
            self._opened = {file: _inode(file) for file in files}

    @contextmanager
    def read(self, *, long: bool = False) -> Iterator[Session]:
        with self._connection() as connection:
            if not long:
                connection.execute("BEGIN")
            yield SqliteSession(connection)

    @contextmanager
    def write(self, *, long: bool = False) -> Iterator[Session]:
        with self._writers.turn(), self._connection() as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield SqliteSession(connection)
            connection.execute("COMMIT")
            self._check_files()

    def raw_query(
        self, text: str, max_rows: int, seconds: float
    ) -> tuple[list[str], list[list[Any]]]:
        return raw_query(self.path, text, max_rows, seconds)

    def begin_filling(self, write: Session) -> None:
        self._writers.refuse_requests(FILLING)

    def turn_requests_away(self) -> None:
        self._writers.refuse_requests(RESTORING)

    def undo_abandoned_filling(self) -> None:
        """It was one transaction."""

    def scrub(self, *, turns: bool) -> None:
        connect = partial(self._connection, pooled=False)
        try:
            Scrubber(self.path, connect, self._writers, self._patience).run(turns=turns)
        except OSError as error:
            raise self._unavailable(error) from error

    def plan_ahead(self, carry_on: Callable[[], bool]) -> None:
        """SQLite plans a query in microseconds."""

    def close(self) -> None:
        self._opened = {}
        while self._idle:
            self._idle.pop().close()

    def _check_files(self) -> None:
        """SQLite goes on writing to a deleted file, and all of that is lost when it is closed."""
        for file, inode in self._opened.items():
            if _inode(file) != inode:
                raise StoreUnavailable(
                    f"The store's file {file} was deleted, moved or replaced while Grove had it "
                    "open, so nothing more is stored. Move it back; or restart Grove, and "
                    "`grove restore` the latest export."
                )

    @contextmanager
    def _connection(self, *, pooled: bool = True) -> Iterator[sqlite3.Connection]:
        self._check_files()
        try:
            connection = self._take() if pooled else self._connect()
            try:
                yield connection
            finally:
                connection.rollback()
                self._give_back(connection, pooled)
        except sqlite3.DatabaseError as error:
            if isinstance(error, sqlite3.IntegrityError | sqlite3.ProgrammingError):
                raise  # a fault of Grove's, and not of the disk
            raise self._unavailable(error) from error

    def _take(self) -> sqlite3.Connection:
        try:
            return self._idle.pop()
        except IndexError:
            return self._connect()

    def _give_back(self, connection: sqlite3.Connection, pooled: bool) -> None:
        if pooled and not _is_exclusive(connection):  # which would keep everyone else out
            self._idle.append(connection)
        else:
            connection.close()

    def _connect(self) -> sqlite3.Connection:
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Closing any descriptor of an open database would drop this process's locks on it.
            if not self.path.exists():
                self.path.touch(mode=0o600)
        except OSError as error:
            raise self._unavailable(error) from error
        try:
            return self._open(sqlite3.Connection)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode not in _NO_ROOM_TO_SHARE:
                raise
            return self._open(_ExclusiveConnection)

    def _open(self, kind: type[sqlite3.Connection]) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.path,
            timeout=self._patience,
            isolation_level=None,
            check_same_thread=False,
            factory=kind,
        )
        connection.row_factory = sqlite3.Row
        try:
            if _is_exclusive(connection):
                connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            self._enter_wal(connection)
        except sqlite3.Error:
            connection.close()
            raise
        connection.execute("PRAGMA synchronous = FULL")  # a receipt must survive a power cut
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("PRAGMA journal_size_limit = 67108864")
        return connection

    def _enter_wal(self, connection: sqlite3.Connection) -> None:
        # This pragma ignores the busy time-out when two processes create the store at once.
        deadline = time.monotonic() + self._patience
        while True:
            try:
                connection.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if (
                    error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY
                    or time.monotonic() > deadline
                ):
                    raise
                time.sleep(0.01)

    def _unavailable(self, error: Exception) -> StoreUnavailable:
        return StoreUnavailable(
            f"The store {self.path} failed: {error}. "
            "Check its disk for space, and the file's owner and permissions."
        )


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except OSError:
        return None
