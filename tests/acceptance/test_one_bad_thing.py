"""One bad thing stops only itself."""

import logging
import resource
import subprocess

import neo4j
import pytest

from grove.client import Client
from grove.core.errors import NotFound, SettingsError, StoreUnavailable
from grove.core.settings import load_settings
from grove.server.scheduler import Background
from tests.support import neo4j_server
from tests.support.grove import link, put
from tests.support.model import claims, error
from tests.support.processes import TOKEN
from tests.support.serving import served
from tests.support.waiting import free_port, until

KUBERNETES = {
    "GROVE_SERVICE_HOST": "10.0.0.7",
    "GROVE_SERVICE_PORT_HTTP": "7341",
    "GROVE_PORT": "tcp://10.0.0.7:7341",
    "GROVE_PORT_7341_TCP_ADDR": "10.0.0.7",
    "GROVE_STORE_SERVICE_HOST": "10.0.0.8",
    "GROVE_STORE_PORT": "tcp://10.0.0.8:7687",
    "GROVE_VERSION": "1.2",
}


def test_other_programs_variables_are_passed_over(monkeypatch):
    for name, value in KUBERNETES.items():
        monkeypatch.setenv(name, value)
    assert load_settings().port == 7341


@pytest.mark.parametrize(
    "name", ["GROVE_MODEL__NMAE", "GROVE_MODEL_NAME", "GROVE_WACTH", "GROVE_URI"]
)
def test_a_misspelt_variable_stops_a_command_and_only_warns_a_program(name, monkeypatch, caplog):
    monkeypatch.setenv(name, "x")
    with pytest.raises(SettingsError, match=name):
        load_settings()
    with caplog.at_level(logging.WARNING), Client() as client:
        assert client.status().health == "ok"
    assert name in caplog.text


def test_prose_that_waits_for_the_model_holds_up_nothing_else(processes, model, tmp_path):
    port = free_port()
    client = Client(f"http://127.0.0.1:{port}", TOKEN)
    client.direct({"project": "atlas", "text": "We must ship billing."})
    client.direct({"project": "atlas", "changes": [put("task:later", title="Later")]})
    [spool] = (tmp_path / "home" / "spool").iterdir()
    (spool / "0-damaged.json").write_text("[]")
    model.always = error(503)
    processes.serve(port=port, model=model.settings)

    assert client.status().records == 1
    assert client.direct({"project": "atlas", "changes": [put("task:new", title="New")]}).items

    model.always = claims(
        {"op": "put", "id": "task:ship", "title": "Ship", "quote": "ship billing"}
    )
    assert client.get("task:ship", project="atlas").title == "Ship"
    assert [file.name for file in spool.rglob("*.json")] == ["0-damaged.json"]


def test_a_second_daemon_on_one_home_is_refused_and_hides_nothing(processes):
    first = processes.serve()
    second = processes.run("serve", "--port", 0)
    assert (second.returncode, first.url in second.stderr) == (1, True)
    assert first.url in processes.run("status").stdout

    first.kill()
    assert processes.serve().client.status().health == "ok"


def test_an_error_has_the_same_code_in_a_problem_document_and_in_the_client(processes):
    daemon = processes.serve()
    problem = daemon.http.get("/v1/resume", params={"project": "nowhere"}).json()
    assert (problem["code"], problem["detail"][:15]) == ("unknown_project", "Unknown project")
    with pytest.raises(NotFound) as raised:
        daemon.client.recall("kiln", project="nowhere")
    assert raised.value.code == "unknown_project"
    others = [
        daemon.http.get("/v1/nothing"),
        daemon.http.put("/v1/status"),
        daemon.http.post("/v1/recall", json={}),
        daemon.http.get("/v1/status", headers={"Authorization": ""}),
    ]
    codes = [response.json()["code"] for response in others]
    assert codes == ["not_found", "method_not_allowed", "invalid_input", "unauthorized"]


@pytest.mark.parametrize(
    ("origin", "status"),
    [
        ("http://localhost:6274", 200),
        ("http://127.0.0.1", 200),
        ("https://grove.example", 200),
        ("https://other.example", 403),
        ("http://localhost.other.example", 403),
        ("null", 403),
    ],
)
def test_mcp_refuses_another_sites_page(open_sqlite, origin, status):
    headers = {"Origin": origin, "Accept": "application/json, text/event-stream"}
    with served(open_sqlite(url="https://grove.example/memory")) as http:
        ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
        assert http.post("/mcp", json=ping, headers=headers).status_code == status


def test_a_users_own_relationships_in_neo4j_are_passed_over(open_sqlite, empty_neo4j):
    grove = open_sqlite(store=neo4j_server.settings(empty_neo4j))
    grove.direct(
        put("task:a", title="A"), put("task:b", title="B"), link("task:a", "about", "task:b")
    )
    [turn] = grove.say("Hello.")
    with neo4j.GraphDatabase.driver(empty_neo4j) as driver:
        driver.execute_query("""
            MATCH (a:GroveRecord {id: 'atlas/task:a'}), (b:GroveRecord {id: 'atlas/task:b'})
            CREATE (a)-[:DERIVED_FROM]->(:Mine)-[:SUPPORTS]->(a), (b)-[:DERIVED_FROM]->(a),
                (a)-[:DEPENDS_ON {slot: 3, doc: 'mine', standing: 'x'}]->(b)
        """)
        driver.execute_query("""
            MATCH (n) WHERE any(label IN labels(n) WHERE label STARTS WITH 'Grove')
            CREATE (:Mine)-[:SEES]->(n)
        """)

    assert [found.verb for found in grove.get("task:a").links] == ["about"]
    grove.call("GET", "/v1/why/{id}", "atlas/task:a")
    grove.direct(put("task:a", title="A, again"))
    grove.call("POST", "/v1/forget", ids=[turn, "atlas/task:b"], confirm=True)
    assert (grove.status().health, grove.status().records) == ("ok", 1)


@pytest.mark.parametrize("name", ["grove.db", "grove.db-wal"])
def test_no_write_is_acknowledged_while_the_stores_file_is_gone(open_sqlite, tmp_path, name):
    grove = open_sqlite()
    moved = (tmp_path / "home" / name).rename(tmp_path / "moved")

    with pytest.raises(StoreUnavailable):
        grove.direct(put("task:lost", title="Lost"))
    status = grove.status()
    assert (status.health, "grove restore" in status.problems[0]) == ("failing", True)

    moved.rename(tmp_path / "home" / name)
    assert grove.direct(put("task:kept", title="Kept")).items
    assert (grove.status().health, grove.status().records) == ("ok", 1)


def test_no_write_is_acknowledged_once_neo4j_is_emptied(open_sqlite, empty_neo4j):
    grove = open_sqlite(store=neo4j_server.settings(empty_neo4j))
    with neo4j.GraphDatabase.driver(empty_neo4j) as driver:
        driver.execute_query("MATCH (n) DETACH DELETE n")
    with pytest.raises(StoreUnavailable, match="emptied"):
        grove.direct(put("task:lost", title="Lost"))
    assert grove.status().health == "failing"


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_scheduler_whose_thread_has_died_is_noticed(open_sqlite, monkeypatch):
    background = Background(open_sqlite().memory)
    background.start()
    try:
        assert background.stopped_threads() == []
        monkeypatch.setattr(background._scheduler, "_process_jobs", lambda: 1 / 0)
        background._scheduler.wakeup()
        assert until(background.stopped_threads) == ["scheduler"]
    finally:
        background.stop(60)


def test_a_store_that_has_no_room_to_grow_can_be_exported(processes):
    with Client() as client:
        client.direct({"project": "atlas", "changes": [put("task:kept", title="Kept")]})

    def forbid_growth():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    export = processes.start("export", "-", stdout=subprocess.PIPE, preexec_fn=forbid_growth)
    assert b"task:kept" in export.communicate(timeout=180)[0]
    assert export.returncode == 0
