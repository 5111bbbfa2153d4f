"""A real Neo4j: the one named, else a container, else `ops/neo4j-local`."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from functools import cache

import neo4j
import pytest

from tests.support.isolation import CACHE, REAL_HOME, ROOT
from tests.support.waiting import free_port, until

UNAVAILABLE = (
    "No Neo4j: set GROVE_TEST_NEO4J_URI, run a Docker engine, or install Java 17 and Maven."
)
PASSWORD = os.environ.get("GROVE_TEST_NEO4J_PASSWORD", "grove-tests")
_WIPE = """
    MATCH (n) WHERE any(label IN labels(n) WHERE label STARTS WITH 'Grove') AND NOT n:GroveHead
    DETACH DELETE n
"""


def settings(uri):
    return {"uri": uri, "password": PASSWORD}


@contextmanager
def running(folder):
    if named := os.environ.get("GROVE_TEST_NEO4J_URI"):
        yield named
    elif _docker_runs():
        from testcontainers.neo4j import Neo4jContainer

        with Neo4jContainer("neo4j:5.26-community", password=PASSWORD) as container:
            yield container.get_connection_url()
    elif shutil.which("java") and shutil.which("mvn"):
        with local(folder, free_port()) as uri:
            yield uri
    else:
        pytest.skip(UNAVAILABLE)


@contextmanager
def local(folder, port):
    script = ROOT / "ops" / "neo4j-local"
    environment = os.environ | {
        "HOME": REAL_HOME,  # for Maven's settings and its downloads
        "NEO4J_LOCAL_CACHE": str(CACHE),
        "JAVA_OPTS": "-XX:TieredStopAtLevel=1",  # a short run gains nothing from more compiling
    }
    subprocess.run([script, "--fetch"], env=environment, check=True)
    server = subprocess.Popen([script, "--port", str(port), "--data", folder], env=environment)
    uri = f"bolt://127.0.0.1:{port}"
    try:
        until(lambda: server.poll() is not None or _answers(uri), seconds=240, every=0.25)
        assert server.poll() is None, f"Neo4j did not start; see {folder}/logs"
        yield uri
    finally:
        server.terminate()
        server.wait()


def wipe(uri):
    """Deletes Grove's nodes. The schema stays, since making it again is slow."""
    cypher(uri, _WIPE)
    cypher(uri, "MATCH (h:GroveHead) SET h.recorded_at = 0, h.seq = 0, h.epoch = 0")
    cypher(uri, "MATCH (h:GroveHead) REMOVE h.filling")


def cypher(uri, text, **parameters):
    return [record.data() for record in _driver(uri).execute_query(text, parameters).records]


def plan(uri, text):
    return _driver(uri).execute_query(f"EXPLAIN {text}").summary.plan


@cache
def _driver(uri):
    return neo4j.GraphDatabase.driver(
        uri, auth=("neo4j", PASSWORD), notifications_min_severity="OFF"
    )


def _answers(uri):
    try:
        with neo4j.GraphDatabase.driver(uri) as driver, driver.session() as session:
            return session.run("RETURN 1").single()
    except (neo4j.exceptions.DriverError, neo4j.exceptions.Neo4jError):
        return False


def _docker_runs():
    docker = shutil.which("docker")
    return docker and subprocess.run([docker, "info"], capture_output=True).returncode == 0
