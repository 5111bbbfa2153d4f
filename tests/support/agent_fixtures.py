"""Fixtures for the tests of hooks, MCP and the brief."""

import json
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from grove.core.errors import GroveError
from tests.support.agents import repository


@pytest.fixture
def atlas(tmp_path, monkeypatch):
    """A repository, which is the working directory."""
    folder = repository(tmp_path / "atlas", "git@example.test:acme/atlas.git")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def served(open_sqlite, monkeypatch):
    """This process's Grove at GROVE_URL, without the cost of a daemon for each test."""
    grove = open_sqlite()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.answer(dict(parse_qsl(urlsplit(self.path).query)))

        def do_POST(self):
            self.answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

        def answer(self, data):
            try:
                status, body = 200, grove.call(self.command, urlsplit(self.path).path, **data)
            except GroveError as error:
                status, body = error.status, {"detail": str(error), "code": error.code}
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("GROVE_URL", f"http://127.0.0.1:{server.server_port}")
        yield grove
        server.shutdown()


@pytest.fixture
def misbehaving():
    """Starts a loopback server that sends `first`, then `drip` for ever. Gives its address."""
    done = threading.Event()
    listener = socket.create_server(("127.0.0.1", 0), backlog=128)

    def answer(first, drip):
        with suppress(OSError), listener.accept()[0] as connection:
            connection.recv(65_536)
            connection.sendall(first)
            while not done.wait(0.05):
                connection.sendall(drip)

    def start(first=b"", drip=b""):
        threading.Thread(target=answer, args=(first, drip), daemon=True).start()
        return f"http://127.0.0.1:{listener.getsockname()[1]}"

    yield start
    done.set()
    listener.close()
