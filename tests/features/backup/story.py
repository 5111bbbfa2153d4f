"""An invented memory with one of everything that a backup must keep, and ways to compare two."""

import io
import json
from pathlib import Path

from grove.capture.corrections import insert_turns
from grove.capture.reading import Position
from grove.capture.tailer import CURSORS, Cursor
from grove.client.transfer import export_into, restore_from
from tests.support.grove import MONDAY, link, put, retract

FIXTURES = Path(__file__).parent / "fixtures"
FIRST_DIRECTIVE = (
    put("task:ship-billing", title="Ship billing", status="open", attributes={"points": 2.5}),
    put("blocker:vendor-api", title="The vendor API is down", valid_from="2026-09-18T09:00:00Z"),
    link("blocker:vendor-api", "blocks", "task:ship-billing"),
)


def tell(grove):
    """Returns the receipt of the first directive."""
    turns = [
        {"id": f"turn-{line}", "conversation": "c1", "project": "atlas", "role": "human"}
        | {"text": text, "at": MONDAY, "source": {"path": "/logs/c1.jsonl", "line": line}}
        for line, text in enumerate(["Retry three times.", "Codename quillfish.", "请迁移 🌳"], 1)
    ]
    grove.call("POST", "/v1/turns", turns=turns)
    interpret(grove)
    grove.call("POST", "/v1/turns", turns=[turns[0] | {"id": "turn-4", "text": "Still unread."}])
    first = grove.direct(*FIRST_DIRECTIVE, operation_id="first")
    grove.clock.advance(days=1)
    grove.state(put("decision:retry-thrice", title="Retry three times", status="accepted"))
    grove.clock.advance(days=1)
    grove.state(
        put("decision:back-off", title="Back off exponentially", status="accepted"),
        {"op": "supersede", "id": "decision:retry-thrice", "by": "decision:back-off"},
    )
    grove.direct(put("task:ship-billing", status="done"))
    grove.direct(retract("task:ship-billing", revision=2))
    grove.direct(put("decision:drop-sms", title="Drop SMS", status="accepted"))
    grove.direct(put("system:ledger", title="Ledger", body="Known as quillfish."))
    forget(grove, matching="quillfish")
    with grove.memory.store.write() as tx:
        cursor = Cursor(host="example", path="/logs/c1.jsonl", position=Position(offset=310))
        CURSORS.on(tx.session).put("c1", cursor)
    return first


def interpret(grove):
    """Takes the next batch as holding nothing worth keeping, and returns its texts."""
    pending = grove.call("GET", "/v1/pending")
    if pending["batch"]:
        grove.call("POST", "/v1/directives", batch=pending["batch"], changes=[])
    return [turn["text"] for turn in pending["turns"]]


def forget(grove, **what):
    return grove.call("POST", "/v1/forget", confirm=True, **what)


def exported(grove):
    file = io.BytesIO()
    export_into(grove.connection, file)
    return file.getvalue()


def restore(grove, export):
    return restore_from(grove.connection, io.BytesIO(export))


def lines(export, kind):
    return [line[kind] for line in map(json.loads, export.splitlines()) if kind in line]


def reads(grove):
    """What a user can see of the memory."""
    with grove.memory.store.read() as tx:
        ids = tx.projections.record_ids(None)
    status = grove.status()
    return {
        "records": [grove.get(id) for id in ids],
        "history": [grove.history(id) for id in ids],
        "inbox": grove.inbox(),
        "turns": grove.call("GET", "/v1/turns")["turns"],
        "pending": grove.call("GET", "/v1/pending")["turns"],
        "counts": (status.turns, status.records, status.links, status.backlog.interpret),
    }


def assert_holds_the_story(grove):
    task = grove.get("task:ship-billing")
    assert (task.status, task.revision, task.attributes) == ("open", 3, {"points": 2.5})
    assert [(item.from_, item.verb) for item in task.links] == [
        ("atlas/blocker:vendor-api", "blocks")
    ]
    assert [revision.op for revision in grove.history(task.id)] == ["put", "put", "retract"]
    assert grove.get("decision:retry-thrice").replaced_by == "atlas/decision:back-off"
    assert grove.get("decision:retry-thrice", known_at="2026-09-22").standing == "current"
    assert grove.get("system:ledger").body == "[forgotten]"
    assert [item["record"] for item in grove.inbox()] == ["atlas/decision:drop-sms"]
    assert reads(grove)["counts"] == (3, 6, 2, 1)
    assert [turn["text"] for turn in reads(grove)["pending"]] == ["Still unread."]
    assert [turn.text for turn in grove.recall("迁移").turns] == ["请迁移 🌳"]
    assert grove.recall("vendor").records[0].id == "atlas/blocker:vendor-api"
    assert grove.direct(*FIRST_DIRECTIVE, operation_id="first").replayed
    with grove.memory.store.read() as tx:
        assert CURSORS.on(tx.session).get("c1").position.offset == 310
    grove.say("Codename quillfish.", at=MONDAY)
    assert grove.status().turns == 3


def renumber(tx, thread):
    """Moves a conversation's turns behind one that its mended log gave."""
    first = tx.turns.after(thread, 0, 1)[0]
    mended = first.model_copy(update={"id": f"mended-{tx.head.seq}", "text": "Mended"})
    insert_turns(tx, thread, [(None, mended)])
    tx.corrected_turns()
