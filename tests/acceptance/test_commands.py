"""The commands as a person or a script uses them."""

import json
import os
import pty
import subprocess
import sys

import pytest

from grove.cli import run
from tests.support.grove import log_line, put
from tests.support.isolation import ROOT
from tests.support.waiting import free_port

EXAMPLES = ROOT / "examples"


@pytest.fixture
def grove(capsys, monkeypatch, tmp_path):
    """The command line in this process, which is quicker than starting one."""
    (tmp_path / "orchard").mkdir()
    monkeypatch.chdir(tmp_path / "orchard")

    def command(*arguments, status=0):
        assert run(list(map(str, arguments))) == status, capsys.readouterr()
        printed = capsys.readouterr()
        return printed.out + printed.err

    command("ingest", EXAMPLES / "logs")
    command("direct", EXAMPLES / "directive.json")
    return command


READS = {
    ("recall", "job queue"): "orchard/decision:queue",
    ("ask", "where are jobs queued?"): "orchard/decision:queue",
    ("show", "decision:queue"): "Queue the jobs in Postgres",
    ("history", "decision:queue"): "stated",
    ("list", "--type", "task"): "Build the job runner",
    ("why", "decision:queue"): "orchard.jsonl",
    ("changes", "--since", "2h"): "orchard/task:job-runner",
    ("schema",): "supersedes",
    ("query", "SELECT title FROM records"): "Jobs are queued in Postgres",
    ("audit",): "constrains",
    ("status",): "ok",
    ("projects",): "orchard",
    ("run", "update"): "No model is named",
    ("runs",): "request",
    ("forget", "--matching", "redis"): "orchard.jsonl",
}


def test_every_read_prints_for_a_person_and_for_a_program(grove):
    for arguments, expected in READS.items():
        assert expected in grove(*arguments)
        assert expected in json.dumps(json.loads(grove(*arguments, "--json")))


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["show", "decision:queu"], 1, "Near matches: orchard/decision:queue"),
        (["show"], 2, "Missing argument"),
        (["list", "--type", "tasks"], 1, "Did you mean 'task'"),
        (["recall", "x", "--valid-at", "last week"], 1, "write a date"),
        (["direct", "missing.json"], 1, "No such file"),
        (["direct", EXAMPLES / "logs" / "orchard.jsonl"], 1, "not valid JSON"),
        (["ingest", "missing"], 1, "does not exist"),
        (["correct", "decision:queue"], 1, "Say what is right"),
    ],
)
def test_a_mistake_gets_one_line(grove, arguments, status, cause):
    [line] = grove(*arguments, status=status).splitlines()
    assert cause in line


def test_a_script_cannot_overrule_a_person_but_the_inbox_can(grove):
    assert "disputed" in grove("correct", "decision:queue", "--body", "Up to 50 a second.")
    assert "written" in grove("correct", "task:job-runner", "--title", "Build the worker")
    assert "Up to 50 a second." in grove("inbox")

    grove("inbox", "accept", "all")
    assert "Up to 50 a second." in grove("show", "decision:queue")
    grove("retract", "task:job-runner", "--reason", "Never planned")
    assert "job-runner" not in grove("list")
    grove("retract", "task:job-runner", "--undo")
    assert "Build the worker" in grove("list")


def test_what_a_person_types_at_a_terminal_is_stated(grove, processes, tmp_path):
    def at_terminal(*arguments, typed=b""):
        keyboard, terminal = pty.openpty()
        process = processes.start(
            *arguments, cwd=tmp_path / "orchard", stdin=terminal, stdout=terminal
        )
        os.write(keyboard, typed)
        assert process.wait(60) == 0
        os.close(keyboard)
        os.close(terminal)

    at_terminal("correct", "decision:queue", "--title", "Jobs wait in Postgres")
    grove("retract", "decision:queue")
    at_terminal("inbox", "review", typed=b"r\nStill true\n")

    record = json.loads(grove("show", "decision:queue", "--json"))
    assert (record["title"], record["standing"]) == ("Jobs wait in Postgres", "current")


def test_forget_reads_its_text_from_standard_input(grove, processes):
    done = processes.json("forget", "--matching", "-", "--confirm", input="redis\n")

    assert (done["counts"]["turns"], json.loads(grove("status", "--json"))["turns"]) == (1, 2)


def test_ingest_says_what_it_could_not_read_and_keeps_the_rest(grove, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.jsonl").write_bytes(b"\x00\x01\x02\xff" * 99)
    (tmp_path / "in" / "b.jsonl").write_text(log_line("kept") + '{"role": "user", "cont')
    (tmp_path / "in" / "plan.md").write_text("# Plan\n\nPrune the pear trees in March.\n")

    printed = grove("ingest", tmp_path / "in", status=1)
    assert all(
        part in printed for part in ("a.jsonl", "binary", "b.jsonl", "unfinished", "2 new turn")
    )
    assert "pear trees" in grove("recall", "prune")


def test_away_from_the_daemon_a_write_is_pending_and_is_later_sent_once(processes, tmp_path):
    port = free_port()
    away = {"url": f"http://127.0.0.1:{port}", "token": "test-token", "home": tmp_path / "laptop"}
    directive = json.dumps({"project": "atlas", "changes": [put("task:a", title="A")]})

    assert processes.json("direct", "-", input=directive, **away)["status"] == "pending"
    assert "cannot be reached" in processes.run("recall", "A", **away).stderr
    assert not (tmp_path / "laptop" / "grove.db").exists()
    [spooled] = (tmp_path / "laptop" / "spool").rglob("*.json")
    copy = spooled.read_bytes()

    daemon = processes.serve(port=port)
    assert processes.json("status", **away)["records"] == 1
    spooled.write_bytes(copy)  # as if the sender had died before it could clear the file
    processes.json("status", **away)
    assert (daemon.client.get("atlas/task:a").revision, spooled.exists()) == (1, False)


def test_the_demo_answers_live_and_touches_nothing_that_the_settings_name(
    processes, model, tmp_path
):
    tour = processes.json(
        "demo", model=model.settings, store={"uri": f"bolt://127.0.0.1:{free_port()}"}
    )

    statuses = [tour[name]["status"] for name in ("now", "on_thursday", "believed_on_thursday")]
    assert statuses == ["cleared", "cleared", "open"]
    assert [(item["outcome"], item["status"]) for item in tour["receipt"]["items"]] == [
        ("proposed", "draft")
    ]
    assert (model.requests, (tmp_path / "home").exists()) == ([], False)


def test_a_quick_command_loads_no_heavy_library():
    script = "import sys; from grove.cli import run; run(['--version']); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True
    ).stdout.split()

    assert "grove.cli.commands.reading" in loaded
    assert {"anthropic", "fastapi", "fastembed", "mcp", "neo4j", "numpy", "pyarrow"}.isdisjoint(
        loaded
    )
