"""Requests are made from each route's and tool's own schema, so a new one is walked unasked."""

import json
import re
from itertools import product
from typing import NamedTuple
from urllib.parse import quote

from tests.server import secret_project
from tests.server.secret_project import HIDDEN, MARK, TASK
from tests.support.grove import link, put, retract
from tests.support.serving import bearer, new_token, served

# These hold no memory: they are the viewer's page and its sign-in, and the document itself.
UNDOCUMENTED = {"/", "/viewer", "/viewer/session", "/openapi.json", "/mcp"}
NEAR = "qzlaunch"  # a near match to a hidden name, without the mark
OPEN_IDS = ["atlas/task:launch", "person:ann", "organization:acme", "person:bob", "atlas/task:old"]
OPEN_IDS += ["atlas/task:twin", "atlas/decision:db", "convention:style", "convention:tone"]
GUESSED_IDS = [TASK, f"task:{MARK}launch", f"task:{NEAR}", "project:qzvault", f"project:{HIDDEN}"]
CHANGES = [
    [put("task:new", title="Launch"), link("task:new", "about", TASK), retract(f"task:{NEAR}")],
    [put(TASK, title="Mine", expected_revision=0)],
    [put(f"task:{MARK}alias", title="Mine"), put("task:twin", body="b"), put("task:old", body="b")],
    [put("person:bob", body="b"), put("convention:style", body="b"), put("decision:db", body="b")],
    [link("task:twin", "same_as", "task:new"), link("task:new", "supersedes", "task:old")],
    [link("task:twin", "same_as", "task:new", expected_revision=0)],
]


class Entry(NamedTuple):
    """A route, or an MCP tool."""

    method: str
    path: str
    parameters: dict
    required: list


def values(ids, own):
    """What to try for a parameter, by its name. The first value is the usual one."""
    words = ["launch Ann Acme Bob style", f"{MARK}title", NEAR]
    turn = {"id": ids["turn"][0], "conversation": "open", "role": "human", "text": "launch"}
    every_id = [*OPEN_IDS, *own, *GUESSED_IDS, *(found[0] for found in ids.values())]
    every_id += ["open", f"{MARK}talk"]  # conversations
    return {
        **dict.fromkeys(("query", "question", "q", "topic", "matching", "text"), words),
        **dict.fromkeys(("command", "output"), words),
        **dict.fromkeys(("id", "focus", "from"), every_id),
        **dict.fromkeys(("valid_at", "known_at", "before"), ("2030-01-01",)),
        "project": ["atlas", None, HIDDEN, "qzvault", "*"],
        "ids": [[id] for id in (own[-1], TASK, "person:ann", *ids["inbox"])],
        "since": ["2020-01-01"],
        "conversation": ["open", f"{MARK}talk"],
        "type": ["project", "task"],
        "revision": [1, 2, 3],
        "depth": [3],
        "seconds": [60],
        "changes": CHANGES,
        "batch": ids["batch"],
        "operation_id": [f"{MARK}operation"],
        "turns": [[turn | {"project": name}] for name in ("atlas", HIDDEN)],
        "action": ["retry"],
        "decision": ["accept"],
        "path": ["/notes/launch.md", "notes/launch.md"],
        "paths": [["notes/launch.md"]],
        "locator": ["https://example.org/a/b"],
        "name": ["wider"],
        "into": ["atlas", HIDDEN],
        "goal": ["launch"],
        "confirm": [False],
    }


def requests(entry, known):
    """The usual request, then each value of each parameter, and each flag with each id."""
    assert set(entry.required) <= known.keys(), f"{entry.path} has no case: add to values()"
    needed = {*entry.required, "project", "changes", "since", "matching", "id"}
    usual = {name: known[name][0] for name in entry.parameters if name in needed}
    tried = {
        name: known.get(name) or ([True] if "boolean" in str(schema) else [])
        for name, schema in entry.parameters.items()
    }
    yield usual
    for name, options in tried.items():
        yield from (usual | {name: value} for value in options)
    others = [
        {name: options[-1]}
        for name, options in tried.items()
        if options == [True] or name in ("known_at", "revision", "depth")
    ]
    for id, other in product(OPEN_IDS if "id" in tried else [], others):
        yield usual | {"id": id, "project": None} | other


def routes(http):
    document = http.get("/openapi.json").json()
    declared = {route.path.replace(":path", "") for route in http.app.routes}
    assert declared - document["paths"].keys() <= UNDOCUMENTED, "a route is not in the document"
    for path, methods in document["paths"].items():
        for method, route in methods.items():
            body = route.get("requestBody", {}).get("content", {}).get("application/json", {})
            name = body.get("schema", {}).get("$ref", "").rpartition("/")[2]
            schema, listed = (
                document["components"]["schemas"].get(name, {}),
                route.get("parameters", []),
            )
            yield Entry(
                method.upper(),
                path,
                schema.get("properties", {}) | {p["name"]: p["schema"] for p in listed},
                schema.get("required", []) + [p["name"] for p in listed if p["required"]],
            )


def rpc(http, headers, method, **params):
    message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    accept = {"Accept": "application/json, text/event-stream"}
    return http.post("/mcp", json=message, headers=headers | accept).json()


def tools(http):
    for tool in rpc(http, {}, "tools/list")["result"]["tools"]:
        schema = tool["inputSchema"]
        yield Entry("MCP", tool["name"], schema.get("properties", {}), schema.get("required", []))


def send(http, headers, entry, request):
    given = {name: value for name, value in request.items() if value is not None}
    if entry.method == "MCP":
        answer = rpc(http, headers, "tools/call", name=entry.path, arguments=given)
        return 400 if answer.get("result", {}).get("isError", True) else 200, str(answer)
    path = (
        entry.path.replace("{id}", quote(given.pop("id"), safe=""))
        if "{id}" in entry.path
        else entry.path
    )
    where = "json" if entry.method == "POST" else "params"
    response = http.request(entry.method, path, headers=headers, **{where: given})
    return response.status_code, response.text


def leaked(answer, request, secrets):
    """The marked words and hidden ids in an answer, but for those that the request had."""
    asked = json.dumps(request)
    answer = re.sub(r"#ticket=[\w-]{32}", "", answer)  # random, so it may hold the mark
    words = "".join(c if c.isalnum() else " " for c in answer.casefold()).split()
    found = {word for word in words if MARK in word} | {id for id in secrets if id in answer}
    return sorted(word for word in found if word not in asked)


def unknown_twin(request):
    """The same request about a project or record that does not exist, to be answered alike."""
    return request | {
        name: value.replace(MARK, "qzy")
        for name, value in request.items()
        if name in ("project", "id", "focus", "from") and isinstance(value, str)
    }


def is_reading(entry):
    if entry.method == "MCP":
        return entry.path not in ("remember", "handoff")
    return entry.method == "GET" or entry.path in ("/v1/recall", "/v1/ask", "/v1/resume")


def test_a_token_for_one_project_learns_nothing_of_another_by_any_route_or_tool(open_grove, model):
    grove = open_grove(model=model.settings)
    ids = secret_project.build(grove, model)
    assert all(ids.values())
    secrets = [id for found in ids.values() for id in found]
    with served(grove) as http:
        # The most that such a token can be: an admin, and the same person as wrote the other.
        token = bearer(new_token(http, "ann", projects=["atlas"], access="admin", owner="owner"))
        own = [
            item["id"]
            for path, name in (("turns", "turns"), ("failures", "failures"), ("inbox", "items"))
            for item in http.get(f"/v1/{path}", headers=token).json()[name]
        ]
        known, before = values(ids, own), grove.history(TASK, project=None)
        entries = [*routes(http), *tools(http)]
        entries.sort(key=is_reading, reverse=True)  # writes store the marked words that they send
        assert_that_the_marks_can_be_found(http, entries, known, secrets)
        leaks, unexercised = {}, []
        for entry in entries:
            statuses = set()
            for request in requests(entry, known):
                model.requests.clear()
                status, answer = send(http, token, entry, request)
                if found := leaked(answer + str(model.requests), request, secrets):
                    leaks.setdefault((entry.method, entry.path, *found), request)
                if is_reading(entry) and (twin := unknown_twin(request)) != request:
                    assert send(http, token, entry, twin)[0] == status, (entry.path, request)
                statuses.add(status)
                if statuses == {403} and "all projects" in answer:
                    break
            assert 500 not in statuses, entry.path
            unexercised += [entry.path] if 200 not in statuses and statuses != {403} else []

    assert not leaks, "\n".join(f"{leak} for {request}" for leak, request in leaks.items())
    assert unexercised == [], "no request to these succeeded: add to values()"
    assert grove.history(TASK, project=None) == before


def assert_that_the_marks_can_be_found(http, entries, known, secrets):
    """With a token for all projects, the same requests bring them all out."""
    wanted = ("/v1/history/{id}", "/v1/turns", "/v1/status", "/v1/receipts", "/v1/failures")
    seen = {
        word
        for entry in entries
        if entry.method == "GET" and entry.path in wanted
        for request in requests(entry, known | {"project": [None]})
        for word in leaked(send(http, {}, entry, request)[1], {}, secrets)
    }
    kinds = "title body alias turn author prompt sharedquote sharedlinkreason retractionreason"
    assert {MARK + kind for kind in kinds.split()} <= seen
