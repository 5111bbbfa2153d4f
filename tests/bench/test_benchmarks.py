import subprocess
import sys

import pytest

from bench import neo4j_server
from bench.context import Context
from bench.driver import Unmeasurable
from bench.measures import model_use
from bench.sandbox import environment
from tests.support.grove import log_line, put
from tests.support.isolation import ROOT
from tests.support.neo4j_server import settings
from tests.support.processes import variables


def test_a_measure_gets_a_home_of_its_own_and_none_of_the_users_keys(tmp_path, monkeypatch):
    secrets = ["ANTHROPIC_API_KEY", "CLAUDE_CONFIG_DIR", "GROVE_STORE__URI", "GROVE_MODEL__NAME"]
    for name in secrets:
        monkeypatch.setenv(name, "invented")

    given = environment(tmp_path)

    assert (given["HOME"], given["GROVE_HOME"]) == (str(tmp_path), str(tmp_path / "grove"))
    assert given.keys().isdisjoint(secrets)
    assert environment(tmp_path, keep=("GROVE_MODEL__",))["GROVE_MODEL__NAME"] == "invented"


def test_the_command_prints_a_table_and_names_what_it_could_not_measure():
    options = ["--quick", "--store", "sqlite", "--only", "fold", "--only", "capture"]

    done = subprocess.run(
        [sys.executable, "-m", "bench", *options], cwd=ROOT, capture_output=True, text=True
    )

    rows = [line.split(" | ") for line in done.stdout.splitlines() if line.startswith("|")][2:]
    assert done.returncode == 0, done.stderr
    assert rows[0][2] == "Not measured. It needs --logs PATH."
    assert [row[0] for row in rows[1:]] == [
        "| The fold, from 100 to 1,000 revisions, in order",
        "| The fold, from 100 to 1,000 revisions, backdated at random",
    ]


def test_model_use_counts_the_calls_that_the_server_received(tmp_path):
    (tmp_path / "logs" / "plain").mkdir(parents=True)
    # Conversations of one project share a call, so these are of two.
    lines = [log_line(f"Note {n}", conversation=f"c{n % 2}", project=f"p{n % 2}") for n in range(4)]
    (tmp_path / "logs" / "plain" / "talk.jsonl").write_text("".join(lines))
    context = Context(
        folder=tmp_path, run_folder=tmp_path, store={}, quick=True, logs=tmp_path / "logs"
    )

    calls, rate = model_use.measure(context)

    assert (calls.figure, calls.met) == ("2 calls for 2 batches; 0 turns left waiting", True)
    assert rate.figure.startswith("50.0 calls")


def test_a_neo4j_that_holds_a_memory_is_left_alone(empty_neo4j, open_sqlite, monkeypatch):
    grove = open_sqlite(store=settings(empty_neo4j))
    grove.direct(put("task:keep", title="Keep me"))
    for name, value in variables(store=settings(empty_neo4j)).items():
        monkeypatch.setenv(name, value)

    with pytest.raises(Unmeasurable, match="holds a Grove memory"), neo4j_server.named(empty_neo4j):
        pass

    assert grove.get("task:keep").title == "Keep me"
