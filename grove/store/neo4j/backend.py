"""Neo4j sessions and transactions."""

import os
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, cast

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError, ServiceUnavailable, SessionExpired

from grove.core.errors import StoreUnavailable
from grove.core.settings import StoreSettings
from grove.store.neo4j.migrate import migrate
from grove.store.neo4j.planning import plan_ahead
from grove.store.neo4j.raw import raw_query
from grove.store.neo4j.session import Neo4jSession
from grove.store.neo4j.writing import Neo4jWrite
from grove.store.protocol import Session
from grove.store.write_queue import FILLING, RESTORING, WriteQueue

_TRUSTED_IDLE_SECONDS = 1.0
_QUEUE_SECONDS = 120
_PARTS_A_WRITE = 100


class Neo4jBackend:
    """One Neo4j database, with a driver for it."""

    kind = "neo4j"
    has_snapshots = False

    def __init__(self, settings: StoreSettings) -> None:
        self._settings = settings
        # In Neo4j's own queue, waiting would use up a writer's time limit.
        self._writers = WriteQueue(_QUEUE_SECONDS)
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
            self.undo_abandoned_filling()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def read(self, *, long: bool = False) -> Iterator[Session]:
        with self._session() as session:
            yield Neo4jSession(session.run)

    @contextmanager
    def write(self, *, long: bool = False) -> Iterator[Session]:
        # The limit frees the head when a daemon is paused in mid-commit. Zero means none.
        seconds = 0 if long else self._settings.transaction_seconds
        with self._writers.turn(), self._writing(seconds) as write:
            yield write
            write.commit()

    def raw_query(
        self, text: str, max_rows: int, seconds: float
    ) -> tuple[list[str], list[list[Any]]]:
        with self._session(neo4j.READ_ACCESS, fetch=max_rows) as session:
            if any(row["filling"] for row in Neo4jSession(session.run).run("head")):
                raise StoreUnavailable(FILLING)
            return raw_query(session, text, max_rows, seconds)

    def begin_filling(self, write: Session) -> None:
        self._writers.refuse_requests(FILLING)
        cast(Neo4jWrite, write).begin_filling()

    def turn_requests_away(self) -> None:
        self._writers.refuse_requests(RESTORING)

    def undo_abandoned_filling(self) -> None:
        with self._writing(self._settings.transaction_seconds) as write:
            write.undo_if_abandoned()

    def scrub(self, *, turns: bool) -> None:
        """Neo4j reuses freed space and prunes its transaction logs in its own time."""
        with self.read() as session:
            parts = session.run("dropped_segment_parts")
        for start in range(0, len(parts), _PARTS_A_WRITE):
            with self.write() as session:
                session.run("lock_head")
                session.run_each("delete_segment_part", parts[start : start + _PARTS_A_WRITE])

    def plan_ahead(self, carry_on: Callable[[], bool]) -> None:
        with self._session() as session:
            plan_ahead(session, carry_on)

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def _writing(self, seconds: float) -> Iterator[Neo4jWrite]:
        writer = {"host": socket.gethostname(), "pid": os.getpid()}  # for SHOW TRANSACTIONS
        with self._session() as session:
            write = Neo4jWrite(lambda: session.begin_transaction(writer, timeout=seconds))
            try:
                yield write
            finally:
                write.abandon()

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
