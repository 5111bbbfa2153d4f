"""A real daemon, over HTTP."""

import json
import re
import socket
import stat
import subprocess

import httpx2

from tests.support.grove import log_line, put
from tests.support.model import claims, message
from tests.support.waiting import free_port, until


def test_file_events_reach_recall_even_for_a_folder_made_later(processes, tmp_path):
    logs = tmp_path / "logs"
    daemon = processes.serve("--watch", logs, capture={"rescan_seconds": 3_600})
    (logs / "deep").mkdir(parents=True)

    for word in ("quillfish", "marmalade"):
        with (logs / "deep" / "a.jsonl").open("a") as log:
            log.write(log_line(word))
        until(lambda word=word: daemon.client.recall(word).turns)
    assert daemon.client.status().turns == 2


def test_the_routes_answer_as_the_interface_says(processes):
    http = processes.serve().http
    directive = {
        "project": "atlas",
        "changes": [put("document:docs/a b.md", title="A", expected_revision=0)],
    }

    receipt = http.post("/v1/directives", json=directive).json()
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z", receipt["recorded_at"])
    path = "atlas%2Fdocument%3Adocs%2Fa%20b.md"
    record = http.get(f"/v1/records/{path}", params={"known_at": receipt["recorded_at"]}).json()
    assert (record["id"], record["revision"]) == ("atlas/document:docs/a b.md", 1)
    assert len(http.get("/v1/history/atlas/document:docs/a b.md").json()["revisions"]) == 1
    assert http.get("/v1/turns?project=&role=&limit=&after=").json() == {"turns": [], "next": None}

    refusals = [
        (401, "Bearer", http.get("/v1/status", headers={"Authorization": ""})),
        (401, "unknown", http.get("/v1/status", headers={"Authorization": "Bearer wrong"})),
        (404, "had not begun", http.get(f"/v1/records/{path}?valid_at=2020-01-01")),
        (
            404,
            "Near matches: atlas",
            http.post("/v1/recall", json={"query": "a", "project": "atlass"}),
        ),
        (409, "exists already", http.post("/v1/directives", json=directive)),
        (413, "limit", http.post("/v1/directives", content=b" " * 10_500_000)),
        (422, "not valid JSON", http.post("/v1/directives", content=b"{")),
        (422, "offset", http.get(f"/v1/records/{path}?valid_at=2026-09-21T09:00:00")),
    ]
    for status, cause, response in refusals:
        assert (response.status_code, response.headers["content-type"]) == (
            status,
            "application/problem+json",
        )
        assert cause in response.json()["detail"]
    for probe in ("/healthz", "/readyz"):
        assert httpx2.get(http.base_url.join(probe), trust_env=False).status_code == 200


def test_it_makes_a_private_token_that_commands_find(processes, tmp_path):
    daemon = processes.serve(token="")

    assert stat.S_IMODE((tmp_path / "home" / "token").stat().st_mode) == 0o600
    assert daemon.url in processes.run("status").stdout


def test_a_models_fault_is_logged_with_file_line_cause_and_next_step(processes, model, tmp_path):
    (tmp_path / "a.jsonl").write_text(log_line("Use Postgres"))
    model.always = message("Lovely weather!")
    quick = {"every_seconds": 0.05, "quiet_seconds": 0, "retry_seconds": 0.5}
    daemon = processes.serve("--watch", tmp_path / "a.jsonl", model=model.settings, update=quick)

    event = until(lambda: next((e for e in daemon.events() if e["event"] == "failure"), None))
    model.always = claims()
    assert (event["source"], event["line"]) == (str(tmp_path / "a.jsonl"), 1)
    assert ("prose" in event["error"], "tried again" in event["next_step"]) == (True, True)
    until(lambda: daemon.client.status().backlog.interpret == 0)


def test_a_start_that_cannot_work_names_its_cause_in_one_line(processes):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        attempts = {
            f"Port {port} on 127.0.0.1 is in use": processes.run("serve", "--port", port),
            "Did you mean 'GROVE_MODEL__NAME'": processes.run("serve", model={"nmae": "x"}),
            "cannot be reached": processes.run(
                "serve", "--port", 0, store={"uri": f"bolt://127.0.0.1:{free_port()}"}
            ),
        }

    for cause, done in attempts.items():
        assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
        assert cause in done.stderr


def test_the_demo_serves_until_it_is_stopped_and_leaves_nothing(processes, tmp_path):
    (tmp_path / "tmp").mkdir()
    demo = processes.start(
        "demo",
        "--serve",
        "--port",
        0,
        "--json",
        stdout=subprocess.PIPE,
        env={"TMPDIR": str(tmp_path / "tmp")},
    )
    served = json.loads(demo.stdout.readline())

    assert processes.json("status", home=served["home"])["health"] == "ok"
    demo.terminate()
    assert (demo.wait(), list((tmp_path / "tmp").glob("grove-demo-*"))) == (0, [])
