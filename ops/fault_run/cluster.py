"""The processes of a fault run: one daemon on SQLite, or two on a Neo4j of their own."""

import os
import subprocess

import neo4j

from grove.core.settings import load_settings
from grove.features.memory import system_clock
from grove.local.files import write_private
from grove.phases.leases import LEASES
from grove.store import open_store
from ops.fault_run.daemon import CLOCK_FILE
from tests.support.isolation import CACHE, REAL_HOME, ROOT
from tests.support.waiting import free_port, until

PATIENCE = 240  # seconds, for any one thing that must happen


class Neo4j:
    def __init__(self, folder):
        self._folder = folder
        self._port = free_port()
        self._process = None
        self.uri = f"bolt://127.0.0.1:{self._port}"
        self._driver = neo4j.GraphDatabase.driver(
            self.uri, liveness_check_timeout=0, notifications_min_severity="OFF"
        )

    def start(self):
        script = ROOT / "ops" / "neo4j-local"
        environment = os.environ | {
            "HOME": REAL_HOME,  # for Maven's settings and its downloads
            "NEO4J_LOCAL_CACHE": str(CACHE),
            "JAVA_OPTS": "-XX:TieredStopAtLevel=1",
        }
        subprocess.run([script, "--fetch"], env=environment, check=True)
        command = [script, "--port", str(self._port), "--data", self._folder]
        quiet = subprocess.DEVNULL
        self._process = subprocess.Popen(command, env=environment, stdout=quiet, stderr=quiet)
        until(self._answers, PATIENCE, every=0.25)

    def kill(self):
        if self._process:
            self._process.kill()
            self._process.wait()

    def close(self):
        self._driver.close()
        self.kill()

    def cypher(self, query, **parameters):
        with self._driver.session() as session:
            return session.run(query, parameters).data()

    def _answers(self):
        assert self._process.poll() is None, f"Neo4j did not start; see {self._folder}/logs"
        try:
            return self.cypher("MATCH (n) RETURN count(n)")
        except (neo4j.exceptions.DriverError, neo4j.exceptions.Neo4jError):
            return False


class Cluster:
    """The daemons, which watch the same logs. `server` is None for SQLite."""

    def __init__(self, folder, server, processes, model, stretch):
        self.neo4j = server
        self.logs = folder / "logs"
        self.logs.mkdir()
        self.folder = folder
        self.set_clock(0)
        self._processes = processes
        self._model = model
        self._store = {"lease_seconds": 4 * stretch, "transaction_seconds": 6 * stretch}
        self._store |= {"uri": server.uri} if server else {}
        self._ports = [free_port() for _ in range(2 if server else 1)]
        self.urls = [f"http://127.0.0.1:{port}" for port in self._ports]
        self.store = open_store(
            load_settings(home=folder / "home-0", store=self._store), system_clock
        )
        self.daemons = [self._serve(index) for index in range(len(self._ports))]

    def set_clock(self, seconds):
        """How far the daemons' clock is from the machine's."""
        write_private(self.folder / CLOCK_FILE, str(seconds))

    def restart(self, daemon):
        index = self.daemons.index(daemon)
        self.daemons[index] = self._serve(index)

    def update_holder(self):
        """The daemon that holds the update phase's lease, if one does."""
        with self.store.read() as tx:
            held = LEASES.on(tx.session).get("update")
        return next((d for d in self.daemons if held and d.process.pid == held.pid), None)

    def _serve(self, index):
        return self._processes.serve(
            *("--watch", self.logs),
            port=self._ports[index],
            home=self.folder / f"home-{index}",
            store=self._store,
            model=self._model.settings | {"daily_tokens": 10**9},
            capture={"rescan_seconds": 5},
            # Cleanup is off, so no step of the clock may make it look overdue.
            cleanup={"every_seconds": 10**9},
            update={
                "every_seconds": 0.3,
                "quiet_seconds": 0.1,
                "retry_seconds": 0.1,
                "batch_turns": 30,
            },
        )
