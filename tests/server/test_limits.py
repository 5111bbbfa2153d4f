import json
import socket
from urllib.parse import urlsplit

import pytest

from grove.core.changes import MAX_CHANGES
from grove.core.schemas.deliveries import MAX_SHIPPED_TURNS
from grove.core.validation import MAX_BODY_BYTES, MAX_NESTING
from tests.support.grove import put
from tests.support.processes import TOKEN
from tests.support.serving import served


def directive(*changes):
    return json.dumps({"project": "atlas", "changes": changes})


def nested(depth):
    return directive(put("task:a", title="A", attributes={"x": "@"})).replace(
        '"@"', "[" * depth + "]" * depth
    )


def test_past_a_limit_comes_a_refusal_that_names_it_and_nothing_is_stored(open_sqlite):
    turn = {"id": "1", "conversation": "c", "project": "atlas", "role": "human", "text": "x"}
    cases = [
        ("directives", " " * (MAX_BODY_BYTES + 1), 413, "10,000,000 bytes"),
        ("directives", iter([b" " * 10**6] * 11), 413, "10,000,000 bytes"),
        ("directives", nested(MAX_NESTING), 422, "32 levels"),
        ("directives", nested(10**6), 422, "32 levels"),
        ("directives", directive(*[put("task:a", title="A")] * (MAX_CHANGES + 1)), 422, "1000"),
        ("directives", directive(put("task:a", title="A", body="x" * 200_001)), 422, "200000"),
        ("directives", directive(put("task:" + "k" * 201, title="A")), 422, "200"),
        ("directives", '{"changes": ' + "9" * 10_000 + "}", 422, "not valid JSON"),
        ("turns", json.dumps({"turns": [turn] * (MAX_SHIPPED_TURNS + 1)}), 422, "5000"),
    ]
    grove = open_sqlite()
    with served(grove) as http:
        for route, body, status, limit in cases:
            response = http.post(f"/v1/{route}", content=body)
            assert response.headers["content-type"] == "application/problem+json"
            assert (response.status_code, limit in response.json()["detail"]) == (status, True)

    assert (grove.status().records, grove.status().turns) == (0, 0)


def test_up_to_a_limit_a_request_is_taken(open_sqlite):
    most = [put(f"task:t{number}", title=f"T{number}") for number in range(MAX_CHANGES)]
    with served(open_sqlite()) as http:
        for body in (directive(*most), nested(MAX_NESTING - 3), nested(1).ljust(MAX_BODY_BYTES)):
            assert http.post("/v1/directives", content=body).status_code == 200


@pytest.fixture
def first_line(processes):
    """The daemon's answer to a request of which only the head is ever sent."""
    address = urlsplit(processes.serve().url)

    def ask(path, token, length):
        head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n"
        with socket.create_connection((address.hostname, address.port), 20) as connection:
            connection.sendall(f"{head}Authorization: Bearer {token}\r\n\r\n".encode())
            return connection.recv(12).decode()

    return ask


def test_a_huge_or_unsigned_request_is_refused_before_its_body_is_read(first_line):
    assert first_line("/v1/directives", TOKEN, 10**12) == "HTTP/1.1 413"
    assert first_line("/v1/directives", "wrong", 10**6) == "HTTP/1.1 401"
    assert first_line("/healthz", "", 10**6) == "HTTP/1.1 413"
