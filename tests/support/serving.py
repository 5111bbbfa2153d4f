"""What the tests of this folder share."""

import json
from contextlib import contextmanager

from starlette.testclient import TestClient

from grove.cli import run
from grove.core.errors import StoreUnavailable
from grove.server.app import create_app
from tests.support.processes import TOKEN


def served(grove):
    """The real application over a Grove in this process. Use it in a `with`."""
    grove.memory.tokens.own = TOKEN
    return TestClient(
        create_app(grove.memory),
        base_url="http://127.0.0.1",
        headers=bearer(TOKEN),
        raise_server_exceptions=False,
    )


def bearer(secret):
    return {"Authorization": f"Bearer {secret}"}


def new_token(http, name, **request):
    response = http.post("/v1/tokens", json={"name": name, **request})
    assert response.status_code == 200, response.text
    return response.json()["token"]


def command(capsys, *arguments):
    """Runs a command in this process. Gives its status and its JSON."""
    status = run([*map(str, arguments), "--json"])
    return status, json.loads(capsys.readouterr().out)


@contextmanager
def store_down(grove, monkeypatch):
    def refuse(**_):
        raise StoreUnavailable("The store at db.internal cannot be reached.")

    with monkeypatch.context() as patch:
        patch.setattr(grove.memory.store.backend, "read", refuse)
        patch.setattr(grove.memory.store.backend, "write", refuse)
        yield
