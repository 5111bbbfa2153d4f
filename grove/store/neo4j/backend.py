"""Neo4j sessions and transactions."""

import os
import socket
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError, ServiceUnavailable, SessionExpired

from grove.core.errors import StoreUnavailable
from grove.core.settings import StoreSettings
from grove.store.neo4j.migrate import migrate
from grove.store.neo4j.raw import raw_query
from grove.store.protocol import Row, Session
from grove.store.scripts import named_queries

QUERIES = named_queries(__package__)
_ROWS_AT_ONCE = 2_000
_TRUSTED_IDLE_SECONDS = 1.0
_QUEUE_SECONDS = 120

Runner = Callable[[str, dict[str, Any]], neo4j.Result]


class Neo4jSession:
    """Runs the named Cypher queries."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner

    def run(self, query: str, /, **parameters: Any) -> list[Row]:
        rows: list[Row] = []
        for statement in QUERIES[query]:
            result = self._runner(statement, parameters)
            keys = result.keys()
            rows = [dict(zip(keys, tuple.__iter__(record), strict=True)) for record in result]
        return rows

    def run_each(self, query: str, rows: Sequence[Row], /) -> None:
        """The query gets them as `$rows`."""
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            self.run(query, rows=list(rows[start : start + _ROWS_AT_ONCE]))


class Neo4jBackend:
    """One Neo4j database, with a driver for it."""

    kind = "neo4j"

    def __init__(self, settings: StoreSettings) -> None:
        self._settings = settings
        self._writer = threading.Lock()
        password = settings.password
        with self._translated():
            self._driver = neo4j.GraphDatabase.driver(
                str(settings.uri),
                auth=(settings.user, password.get_secret_value()) if password else None,
                connection_timeout=5,
                connection_acquisition_timeout=10,
                liveness_check_timeout=_TRUSTED_IDLE_SECONDS,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        try:
            with self._session() as session:
                migrate(session, str(settings.uri))
        except BaseException:
            self.close()
            raise

    @contextmanager
    def read(self) -> Iterator[Session]:
        with self._session() as session:
            yield Neo4jSession(session.run)

    @contextmanager
    def write(self, *, long: bool = False) -> Iterator[Session]:
        # The limit frees the head when a daemon is paused in mid-commit. Zero means none.
        seconds = 0 if long else self._settings.transaction_seconds
        writer = {"host": socket.gethostname(), "pid": os.getpid()}  # for SHOW TRANSACTIONS
        with (
            self._turn(),
            self._session() as session,
            session.begin_transaction(writer, timeout=seconds) as transaction,
        ):
            yield Neo4jSession(transaction.run)

    def raw_query(
        self, text: str, max_rows: int, seconds: float
    ) -> tuple[list[str], list[list[Any]]]:
        with self._session(neo4j.READ_ACCESS, fetch=max_rows) as session:
            return raw_query(session, text, max_rows, seconds)

    def scrub(self) -> None:
        """Neo4j reuses freed space and prunes its transaction logs in its own time."""

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Writers queue here. In Neo4j's own queue, waiting would use up their time limit."""
        if not self._writer.acquire(timeout=_QUEUE_SECONDS):
            raise StoreUnavailable(
                f"Other writes or a restore kept the store busy for {_QUEUE_SECONDS} s. Try again."
            )
        try:
            yield
        finally:
            self._writer.release()

    @contextmanager
    def _session(self, mode: str = neo4j.WRITE_ACCESS, fetch: int = -1) -> Iterator[neo4j.Session]:
        # Reads go to a cluster's leader too, so that every daemon sees every other's receipts.
        with (
            self._translated(),
            self._driver.session(
                database=self._settings.database, default_access_mode=mode, fetch_size=fetch
            ) as session,
        ):
            yield session

    @contextmanager
    def _translated(self) -> Iterator[None]:
        where = f"Neo4j at {self._settings.uri}"
        try:
            yield
        except AuthError:
            raise StoreUnavailable(
                f"{where} refused the login. Check GROVE_STORE__USER and GROVE_STORE__PASSWORD."
            ) from None
        except (ServiceUnavailable, SessionExpired) as error:
            raise StoreUnavailable(
                f"{where} cannot be reached ({_first_line(error)}). "
                "Start it, or correct GROVE_STORE__URI."
            ) from error
        except (DriverError, Neo4jError) as error:
            raise StoreUnavailable(
                f"{where} failed: {_first_line(error)}. If it persists, read Neo4j's log."
            ) from error


def _first_line(error: Exception) -> str:
    message = getattr(error, "message", None) if isinstance(error, Neo4jError) else None
    return str(message or error).partition("\n")[0].rstrip(":. ")
