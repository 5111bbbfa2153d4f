from datetime import timedelta

import pytest

from grove.core.errors import Conflict, Forbidden, InvalidInput, NotFound, Unauthorized
from grove.features.routes import all_operations
from grove.store.tokens import TOKENS
from tests.support.grove import outcomes, put
from tests.support.serving import bearer, command, new_token, served


def test_only_a_hash_of_a_token_is_stored(grove):
    secret = grove.call("POST", "/v1/tokens", name="ann")["token"]

    with grove.memory.store.read() as tx:
        stored = str(TOKENS.on(tx.session).items())
    assert "ann" in stored
    assert secret.removeprefix("grove_") not in stored + str(grove.call("GET", "/v1/tokens"))


def test_a_revoked_token_fails_at_once_on_every_daemon_and_so_do_its_loans(open_grove):
    here, there = open_grove(), open_grove().memory.tokens
    secret = here.call("POST", "/v1/tokens", name="ann")["token"]
    loan = there.lend(there.recognise(secret), timedelta(hours=1))
    assert there.recognise(loan).token == "ann"

    here.call("DELETE", "/v1/tokens/{id}", "ann")

    for dead in (secret, loan):
        with pytest.raises(Unauthorized):
            there.recognise_in_outage(dead)
    with pytest.raises(Conflict):
        here.call("POST", "/v1/tokens", name="ann")


def test_the_tokens_name_is_recorded_whatever_author_is_claimed(grove):
    ann = grove.as_token("ann-laptop", owner="ann")

    receipt = ann.direct(put("task:ship", title="Ship"), author="owner")

    assert receipt.token == "ann-laptop"
    assert [(r.token, r.author) for r in grove.history("task:ship")] == [("ann-laptop", "owner")]


def test_each_access_opens_its_own_routes_and_no_more(open_sqlite):
    grove = open_sqlite()

    def closed_to(access):
        caller = grove.memory.tokens.recognise(
            grove.call("POST", "/v1/tokens", name=access, access=access)["token"]
        )
        return {
            f"{m} {path}" for (m, path), op in all_operations().items() if not caller.may(op.needs)
        }

    to_writers = closed_to("write")
    assert closed_to("admin") == set()
    assert {"POST /v1/tokens", "GET /v1/tokens", "POST /v1/projects/{id}"} <= to_writers
    assert {"POST /v1/directives", "POST /v1/turns", "POST /v1/inbox"} <= closed_to(
        "read"
    ) - to_writers


def test_over_http_a_reader_cannot_write_and_a_writer_cannot_make_tokens(open_sqlite):
    directive = {"project": "atlas", "changes": [put("task:ship", title="Ship")]}
    with served(open_sqlite()) as http:
        secrets = [new_token(http, access, access=access) for access in ("read", "write", "admin")]
        statuses = [
            (
                http.get("/v1/status", headers=bearer(secret)).status_code,
                http.post("/v1/directives", json=directive, headers=bearer(secret)).status_code,
                http.post("/v1/tokens", json={"name": "new"}, headers=bearer(secret)).status_code,
            )
            for secret in ("wrong", *secrets)
        ]

    assert statuses == [(401, 401, 401), (200, 403, 403), (200, 200, 403), (200, 200, 200)]


def test_a_token_for_one_project_writes_nowhere_else_and_cannot_widen_itself(grove):
    ann = grove.as_token("ann", projects=["atlas"], access="admin")

    with pytest.raises(Forbidden):
        ann.direct(put("task:a", title="A"), project="borealis")
    with pytest.raises(Forbidden):
        ann.say("hello", project="borealis")
    with pytest.raises(Forbidden):
        ann.call("POST", "/v1/tokens", name="wider")
    assert outcomes(ann.direct(put("borealis/task:a", title="A"))) == ["declined"]
    assert [p["slug"] for p in grove.call("GET", "/v1/projects")["projects"]] == ["atlas"]


def test_an_added_locator_sends_new_logs_to_its_project(grove):
    grove.say("first", project="git@example.org:team/atlas.git")

    grove.call("POST", "/v1/projects/{id}", "atlas", locator="https://example.org/new/globe")
    grove.say("second", project="git@example.org:new/globe.git")

    assert [turn["project"] for turn in grove.call("GET", "/v1/turns")["turns"]] == ["atlas"] * 2
    with pytest.raises(InvalidInput, match="neither a git remote"):
        grove.call("POST", "/v1/projects/{id}", "atlas", locator="globe")
    with pytest.raises(NotFound, match="Near matches: atlas"):
        grove.call("POST", "/v1/projects/{id}", "atlsa", locator="https://example.org/a/b")


def test_the_commands_make_list_and_revoke_tokens_and_add_locators(capsys):
    _, made = command(capsys, "token", "create", "ann", "--access", "read", "-p", "atlas")
    _, project = command(capsys, "projects", "add", "atlas", "git@example.org:team/atlas.git")
    command(capsys, "token", "revoke", "ann")
    _, listed = command(capsys, "token", "list")

    assert (made["access"], made["projects"]) == ("read", ["atlas"])
    assert project == {"slug": "atlas", "locators": ["example.org/team/atlas"]}
    assert [(t["name"], bool(t["revoked_at"])) for t in listed["tokens"]] == [("ann", True)]
