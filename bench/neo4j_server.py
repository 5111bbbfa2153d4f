"""A Neo4j to measure against: the one named, or one started for the run."""

import os
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import neo4j

from bench.driver import Unmeasurable

_SCRIPT = Path(__file__).parents[1] / "ops" / "neo4j-local"
_START_SECONDS = 600  # the first start downloads the server
_GROVES = "MATCH (n) WHERE any(l IN labels(n) WHERE l STARTS WITH 'Grove') AND NOT n:GroveHead"


class Server:
    def __init__(self, uri: str) -> None:
        user = os.environ.get("GROVE_STORE__USER", "neo4j")
        password = os.environ.get("GROVE_STORE__PASSWORD", "none")
        self.settings = {"uri": uri, "user": user, "password": password}

    def version(self) -> str:
        return str(self._run("CALL dbms.components() YIELD versions RETURN versions[0]")[0])

    def holds_memory(self) -> bool:
        return bool(self._run(f"{_GROVES} RETURN 1 LIMIT 1"))

    def wipe(self) -> None:
        """Deletes Grove's nodes, and keeps the schema and the server's warm caches."""
        self._run(f"{_GROVES} CALL (n) {{ DETACH DELETE n }} IN TRANSACTIONS OF 5000 ROWS")
        self._run("MATCH (h:GroveHead) SET h.recorded_at = 0, h.seq = 0, h.epoch = 0")

    def _run(self, query: str) -> list[object]:
        uri, user, password = self.settings.values()
        with (
            neo4j.GraphDatabase.driver(
                uri, auth=(user, password), notifications_min_severity="OFF"
            ) as driver,
            driver.session(database="neo4j") as session,
        ):
            return session.run(query).value()


@contextmanager
def named(uri: str) -> Iterator[Server]:
    server = Server(uri)
    try:
        in_use = server.holds_memory()
    except (neo4j.exceptions.DriverError, neo4j.exceptions.Neo4jError) as error:
        raise Unmeasurable(f"Neo4j at {uri} cannot be used: {error}") from None
    if in_use:
        raise Unmeasurable(
            f"Neo4j at {uri} holds a Grove memory, which the benchmark would erase. "
            "Name an empty database, or leave --neo4j out."
        )
    try:
        yield server
    finally:
        server.wipe()


class LocalServer(Server):
    """One that the run starts, with its data in a folder."""

    def __init__(self, folder: Path) -> None:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        super().__init__(f"bolt://127.0.0.1:{port}")
        self._command = [str(_SCRIPT), "--port", str(port), "--data", str(folder)]
        self._data = folder / "data"
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        self._process = subprocess.Popen(self._command)
        _wait_for(self, self._process)

    def stop(self, how: signal.Signals) -> None:
        if self._process:
            self._process.send_signal(how)
            self._process.wait()

    def save(self, copy: Path) -> None:
        self.stop(signal.SIGTERM)
        shutil.copytree(self._data, copy)
        self.start()

    def load(self, copy: Path) -> None:
        """Replaces all its data with a copy that was saved."""
        self.stop(signal.SIGKILL)
        shutil.rmtree(self._data)
        shutil.copytree(copy, self._data)
        self.start()


@contextmanager
def started(folder: Path) -> Iterator[LocalServer]:
    server = LocalServer(folder)
    try:
        server.start()
        yield server
    finally:
        server.stop(signal.SIGKILL)  # its data is thrown away


def _wait_for(server: Server, process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(neo4j.exceptions.DriverError, neo4j.exceptions.Neo4jError):
            server.holds_memory()
            return
        time.sleep(1)
    raise Unmeasurable("Neo4j did not start. Name one with --neo4j, or use --store sqlite.")
