"""Records a release's surface, stores, export and answers: python -m tests.release.record NAME

Run it once, at the release's commit. What it wrote is never written again.
"""

import json
import sys
import tempfile
from pathlib import Path

from tests.features.backup.story import exported, tell
from tests.release.stores import neo4j_dump, sqlite_dump
from tests.release.surface import surface
from tests.support import isolation, neo4j_server
from tests.support.grove import THURSDAY, Clock, Grove, link, put

FOLDER = Path(__file__).parent
SETTINGS = {"timezone": "UTC", "capture": {"host": "example"}}
WRITTEN_BY = THURSDAY.replace(hour=23)  # the time at which a store is opened again


def fill(grove):
    """The backup tests' story, and the kinds of stored thing that it leaves out."""
    tell(grove)
    grove.clock.now = THURSDAY
    [turn] = grove.say("Invoices are numbered per customer.", project="ledger", conversation="c2")
    grove.say("Noted.", role="agent", project="ledger", conversation="c2")
    quoted = {"basis": "stated", "evidence": [{"locator": turn, "quote": "numbered per customer"}]}
    awaited = {"basis": "stated", "evidence": [{"quote": "never round before summing"}]}
    grove.direct(
        put("decision:numbering", title="Number per customer", status="accepted", **quoted),
        put("convention:rounding", title="Round last", status="active", **awaited),
        put("person:ann", title="Ann", aliases=["A. Okafor"]),
        put("observation:latency", title="Export takes 4 s", verify={"due": "2026-12-01"}),
        link("person:ann", "owns", "decision:numbering"),
        project="ledger",
    )
    grove.direct(put("decision:numbering", body="One sequence for all."), project="ledger")
    grove.call("POST", "/v1/tokens", name="bob", projects=["ledger"])
    grove.call("POST", "/v1/projects/{id}", "ledger", locator="git@example.test:acme/ledger.git")
    for phase in ("update", "cleanup", "consolidate"):
        grove.run(phase)
    grove.clock.now = WRITTEN_BY


def answers(grove):
    """Each read, as its arguments and its answer."""
    reads = [("/v1/records", None, {"known_at": f"2026-09-{day}"}) for day in (21, 22, 23, 24)]
    reads += [(f"/v1/{name}", None, {}) for name in ("turns", "inbox", "projects", "tokens")]
    records = grove.call("GET", "/v1/records")["records"]
    for route in ("/v1/records/{id}", "/v1/history/{id}"):
        reads += [(route, record["id"], {}) for record in records]
    return [[route, id, data, grove.call("GET", route, id, **data)] for route, id, data in reads]


def main():
    isolation.install()
    with tempfile.TemporaryDirectory() as scratch:
        home, files = Path(scratch) / "home", {}
        with Grove(Clock(), home=home, **SETTINGS) as grove:
            fill(grove)
            files["surface.txt"] = "\n".join([*sorted(surface(grove)), ""])
            files["export.jsonl"] = exported(grove).decode()
            files["sqlite-answers.jsonl"] = _lines(answers(grove))
        files["sqlite.sql"] = sqlite_dump(home / "grove.db")
        with neo4j_server.running(Path(scratch) / "neo4j") as uri:
            store = neo4j_server.settings(uri)
            with Grove(Clock(), home=home, store=store, **SETTINGS) as grove:
                fill(grove)
                files["neo4j-answers.jsonl"] = _lines(answers(grove))
            files["neo4j.jsonl"] = neo4j_dump(uri)
    for name, text in files.items():
        (FOLDER / sys.argv[1] / name).write_text(text, encoding="utf-8", newline="\n")


def _lines(values):
    return "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in values)


if __name__ == "__main__":
    main()
