"""`make test-model`: the update phase against the model that GROVE_MODEL__* names.

It proves the wire path. It does not measure how well the model interprets.
"""

import pytest

from grove.core.changes import Receipt
from grove.core.rendering import receipt_text, record_text
from tests.support import isolation


@pytest.mark.real_model
def test_a_real_model_gives_a_reply_in_the_schema(open_sqlite, monkeypatch):
    assert "GROVE_MODEL__NAME" in isolation.NAMED_MODEL, (
        "Set GROVE_MODEL__NAME and its key or address."
    )
    monkeypatch.delenv("GROVE_MODEL__BASE_URL")
    monkeypatch.setattr(isolation, "allowed_hosts", {"api.anthropic.com", "api.openai.com"})
    for name, value in isolation.NAMED_MODEL.items():
        monkeypatch.setenv(name, value)
    grove = open_sqlite(watch=[isolation.ROOT / "examples" / "logs"], update={"extract": False})

    report = grove.run("update")

    print(
        report,
        *map(
            receipt_text, map(Receipt.model_validate, grove.call("GET", "/v1/receipts")["receipts"])
        ),
        sep="\n",
    )
    print(*map(record_text, grove.client.records()), sep="\n")
    assert (report["outcome"], report["calls"], report["error"]) == ("ok", 1, None)
    assert (grove.status().backlog.interpret, report["tokens"] > 0) == (0, True)
