import json
import shutil
import subprocess

import pytest

from grove.client.connection import Connection
from grove.client.shipping import Shipper
from grove.core.errors import DaemonUnreachable
from grove.core.settings import load_settings
from tests.support.grove import log_line
from tests.support.serving import bearer, new_token
from tests.support.waiting import free_port, until

SECRET = "hunter2-correct-horse"


def texts(daemon, token):
    turns = daemon.http.get("/v1/turns", headers=bearer(token)).json()["turns"]
    return [turn["text"] for turn in turns]


def test_a_laptop_ships_each_turn_once_and_only_its_owner_reads_it_unless_shared(
    processes, tmp_path
):
    daemon = processes.serve()
    ann, bob = (new_token(daemon.http, name, projects=["atlas"]) for name in ("ann", "bob"))
    laptop = {"home": tmp_path / "laptop", "url": daemon.url, "token": ann}
    (tmp_path / "a.jsonl").write_text(log_line("one") + log_line("two"))
    (tmp_path / "b.jsonl").write_text(log_line("for all", conversation="c2"))

    assert processes.json("ship", "a.jsonl", **laptop)["turns"] == 2
    shutil.rmtree(tmp_path / "laptop")
    assert processes.json("ship", "a.jsonl", **laptop)["turns"] == 0
    assert processes.json("ship", "b.jsonl", "--share", **laptop)["turns"] == 1

    assert texts(daemon, ann) == ["one", "two", "for all"]
    assert texts(daemon, bob) == texts(daemon, "test-token") == ["for all"]
    recalled = daemon.http.post("/v1/recall", json={"query": "one two"}, headers=bearer(bob))
    assert recalled.json()["turns"] == []
    assert not (tmp_path / "laptop" / "grove.db").exists()


def test_following_rides_out_an_outage(processes, tmp_path):
    port, log = free_port(), tmp_path / "a.jsonl"
    log.write_text(log_line("one"))
    laptop = {"home": tmp_path / "laptop", "url": f"http://127.0.0.1:{port}", "token": "test-token"}
    follower = processes.start("ship", log, "--follow", settings=laptop, stderr=subprocess.PIPE)
    assert b"Trying again" in follower.stderr.readline()

    daemon = processes.serve(port=port)
    until(lambda: texts(daemon, "test-token") == ["one"])
    with log.open("a") as file:
        file.write(log_line("two"))

    until(lambda: texts(daemon, "test-token") == ["one", "two"])


class AnthropicClient:
    """Hands requests to a Grove, notes them, and can lose the acknowledgement."""

    def __init__(self, grove):
        self.grove, self.sent, self.loses_answers = grove, [], False

    def call(self, method, path, data, id, seconds):
        self.sent.append(data["turns"])
        answer = self.grove.call(method, path, **data)
        if self.loses_answers:
            raise DaemonUnreachable("The answer was lost.")
        return answer


@pytest.fixture
def wire(open_sqlite):
    return AnthropicClient(open_sqlite())


@pytest.fixture
def ship(wire, tmp_path):
    def send(path, **settings):
        settings = load_settings(home=tmp_path / "laptop", url="http://127.0.0.1:9", **settings)
        return list(Shipper(Connection(settings, print, wire), shared=False).send(path, True))

    return send


def test_the_cursor_moves_only_on_acknowledgement(ship, wire, tmp_path):
    log = tmp_path / "a.jsonl"
    log.write_text(log_line("one"))
    wire.loses_answers = True
    with pytest.raises(DaemonUnreachable):
        ship(log)

    wire.loses_answers = False
    ship(log)
    log.write_text(log_line("one") + log_line("two"))
    ship(log)

    assert [[turn["text"] for turn in turns] for turns in wire.sent] == [["one"], ["one"], ["two"]]
    assert wire.grove.status().turns == 2


def test_secrets_private_spans_and_ignored_projects_never_leave_the_laptop(ship, wire, tmp_path):
    (tmp_path / "a.jsonl").write_text(
        log_line(f"Use postgres://ann:{SECRET}@db/x <private>my salary</private> today")
        + log_line("my diary", project="diary", conversation="c2")
    )

    ship(tmp_path / "a.jsonl", capture={"ignore_projects": ["diary"]})

    sent = json.dumps(wire.sent)
    assert "today" in sent
    assert [word for word in (SECRET, "salary", "diary") if word in sent] == []


def test_a_project_that_the_token_lacks_holds_up_only_its_own_file(ship, wire, tmp_path):
    owner, wire.grove = wire.grove, wire.grove.as_token("ann", projects=["atlas"])
    (tmp_path / "a.jsonl").write_text(log_line("one", project="borealis"))

    [refused] = ship(tmp_path / "a.jsonl")
    assert "may not write to 'borealis'" in refused.error

    wire.grove = owner
    assert [step.turns for step in ship(tmp_path / "a.jsonl")] == [1]


def test_names_of_any_length_cannot_hold_up_a_log(ship, wire, tmp_path):
    long = "名" * 3_000
    lines = (log_line(f"n{n}", name=long, conversation=long) for n in range(3))
    (tmp_path / "a.jsonl").write_text("".join(lines))

    assert [step.error for step in ship(tmp_path / "a.jsonl")] == [None]
    assert wire.grove.status().turns == 3
