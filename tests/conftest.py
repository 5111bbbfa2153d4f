"""Fixtures. No test can reach the real home, a real key, or a model provider."""

import os
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from grove.core.settings import EmbeddingSettings
from grove.recall.embedding.embedder import fetch_model
from tests.support import isolation, neo4j_server
from tests.support.grove import Clock, Grove
from tests.support.model import ScriptedModel
from tests.support.processes import Processes

SLOW_FIXTURES = {"processes", "browser", "model", "real_embedding"}
pytest_plugins = ["tests.support.agent_fixtures"]
pytest.register_assert_rewrite("tests.features.backup.story")
isolation.install()
hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    (tmp_path / "user").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setenv("GROVE_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def neo4j_uri(tmp_path_factory):
    with neo4j_server.running(tmp_path_factory.mktemp("neo4j")) as uri:
        yield uri


@pytest.fixture
def empty_neo4j(neo4j_uri):
    neo4j_server.wipe(neo4j_uri)
    return neo4j_uri


@pytest.fixture(params=["sqlite", "neo4j"])
def store(request):
    """The `store` settings of each kind of store, emptied."""
    if request.param == "sqlite":
        return {}
    return neo4j_server.settings(request.getfixturevalue("empty_neo4j"))


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def open_sqlite(clock):
    """Opens a Grove in this process, with the test's clock. Takes settings as keywords."""
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(Grove(clock, **settings))


@pytest.fixture
def open_grove(open_sqlite, store):
    """The same, on each kind of store. A second call opens the same store again."""
    return lambda **settings: open_sqlite(
        **{**settings, "store": store | settings.get("store", {})}
    )


@pytest.fixture
def grove(open_grove):
    return open_grove()


@pytest.fixture
def elsewhere(open_sqlite, tmp_path):
    """Opens another Grove, with an empty SQLite store of its own."""
    return lambda name="other": open_sqlite(home=tmp_path / name)


@pytest.fixture
def model():
    with ScriptedModel() as server:
        yield server


@pytest.fixture(scope="session")
def real_embedding():
    """The `embedding` settings of the default model, downloaded if need be."""
    name = EmbeddingSettings().model
    try:
        fetch_model(name, isolation.CACHE / "models", download=True)
    except OSError as error:
        pytest.skip(f"{name} cannot be downloaded: {error}")
    return {"model": name}


@pytest.fixture
def processes(tmp_path):
    """Runs real `grove` commands and daemons, and ends them."""
    with Processes(tmp_path) as runner:
        yield runner


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        needs_neo4j = "neo4j_uri" in item.fixturenames or parameters.get("store") == "neo4j"
        if needs_neo4j:  # one server holds one database, so its tests share a worker
            item.add_marker(pytest.mark.xdist_group("neo4j"))
        if needs_neo4j or SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"A skip is a failure in CI: {report.longrepr}"
    return report


def pytest_terminal_summary(terminalreporter):
    skipped = terminalreporter.stats.get("skipped", [])
    if count := sum(neo4j_server.UNAVAILABLE in str(report.longrepr) for report in skipped):
        terminalreporter.section(f"{count} NEO4J TESTS DID NOT RUN", "!", red=True, bold=True)
        terminalreporter.line(neo4j_server.UNAVAILABLE, red=True)
    if causes := [
        r.longrepr[2] for r in skipped if isolation.AGENTS_DID_NOT_RUN in str(r.longrepr)
    ]:
        terminalreporter.section(f"{len(causes)} REAL AGENTS DID NOT RUN", "!", red=True, bold=True)
        terminalreporter.line(causes[0], red=True)
