import socket
import sqlite3
from contextlib import closing

import pytest

from grove.cli import run
from grove.client import Client
from grove.local import home
from tests.support.grove import put
from tests.support.model import completion, error, structured
from tests.support.processes import TOKEN, variables
from tests.support.serving import command
from tests.support.waiting import free_port


@pytest.fixture
def doctor(capsys, monkeypatch):
    """Gives the problems found, by check."""

    def examine(*arguments, **settings):
        for name, value in variables(**settings).items():
            monkeypatch.setenv(name, value)
        status, report = command(capsys, "doctor", *arguments)
        found = [finding for finding in report["findings"] if finding["level"] == "problem"]
        assert (status, report["ok"]) == ((1, False) if found else (0, True))
        return {
            f["check"]: " ".join(g["detail"] for g in found if g["check"] == f["check"])
            for f in found
        }

    return examine


def test_a_fresh_installation_has_no_problem_and_every_part_is_checked(capsys):
    status, report = command(capsys, "doctor")

    assert status == 0
    assert [finding["check"] for finding in report["findings"]] == (
        ["settings", "daemon", "store", "work", "model", "embeddings", "watch", "hooks", "spool"]
    )


def test_a_mistyped_setting_is_named(doctor):
    assert "GROVE_MODEL__NAME" in doctor(model={"nmae": "x"})["settings"]


def test_a_store_that_is_down_does_not_stop_the_other_checks(doctor, tmp_path):
    found = doctor(store={"uri": f"bolt://127.0.0.1:{free_port()}"}, watch=tmp_path / "typo")

    assert found.keys() == {"store", "watch"}
    assert "cannot be reached" in found["store"]
    assert "typo does not exist" in found["watch"]


def test_a_store_that_hangs_is_given_up_on(doctor, tmp_path):
    (tmp_path / "home").mkdir()
    with closing(sqlite3.connect(tmp_path / "home" / "grove.db")) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert "no answer in 0.2 s" in doctor("--timeout", 0.2)["store"]


def test_a_daemon_that_takes_connections_and_never_answers_is_reported(doctor, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        home.announce(tmp_path / "home", f"http://127.0.0.1:{silent.getsockname()[1]}", TOKEN)
        assert "takes connections, but gave no answer" in doctor("--timeout", 0.5)["daemon"]


def test_the_model_is_called_only_on_request(doctor, model):
    assert doctor(model=model.settings) == {}
    assert model.requests == []

    model.queued.extend([structured({"ready": True}), error(401)])
    assert doctor("--call-model") == {}
    assert "GROVE_MODEL__API_KEY" in doctor("--call-model")["model"]
    assert len(model.requests) == 2


def test_a_model_is_called_over_chat_completions_too(doctor, model):
    model.always = completion({"ready": True})

    assert doctor("--call-model", model=model.chat_settings) == {}
    assert model.paths == ["/v1/chat/completions"]


def test_anthropics_key_does_not_count_for_another_provider(doctor, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")

    assert "no key" in doctor(model={"name": "m", "api": "openai", "base_url": ""})["model"]


def test_a_model_with_no_server_or_no_key_is_a_problem(doctor):
    closed = {"name": "scripted", "base_url": f"http://127.0.0.1:{free_port()}"}

    assert "cannot be reached" in doctor(model=closed)["model"]
    assert "no key" in doctor(model={"base_url": ""})["model"]


def test_an_embedding_model_that_cannot_load_is_a_problem(doctor, tmp_path):
    assert "could not be loaded" in doctor(embedding={"model": tmp_path})["embeddings"]


def test_a_hook_that_was_removed_is_a_problem(doctor, tmp_path, capsys):
    (tmp_path / "user" / ".claude").mkdir()
    assert run(["connect", "claude-code"]) == 0
    capsys.readouterr()
    assert doctor() == {}

    (tmp_path / "user" / ".claude" / "settings.json").write_text("{}")
    assert "grove connect claude-code" in doctor()["hooks"]


def test_spooled_and_refused_writes_and_a_daemons_own_paths_are_reported(
    doctor, processes, tmp_path
):
    port = free_port()
    client = Client(f"http://127.0.0.1:{port}", TOKEN)
    client.direct({"project": "atlas", "changes": [put("task:a", title="A", expected_revision=7)]})
    assert "1 write(s) wait" in doctor()["spool"]

    processes.serve("--watch", tmp_path / "by-flag", port=port)
    found = doctor()
    assert "1 write(s) wait" in found["spool"]
    assert "by-flag does not exist" in found["watch"]

    client.status()
    assert "1 write(s) were refused" in doctor()["spool"]
    assert "token is unknown" in doctor(url=f"http://127.0.0.1:{port}", token="wrong")["daemon"]
