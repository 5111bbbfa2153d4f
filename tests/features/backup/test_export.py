"""An export is whole and consistent, and restores into an empty store of either kind."""

import gzip
import hashlib
import io
import json

import pytest

from grove.core.errors import InvalidInput, StoreUnavailable, Unauthorized, Unavailable
from grove.features.backup import export as exporting
from grove.features.backup import restore as restoring
from grove.features.backup.provenance import restored
from grove.features.backup.stream import verify
from tests.features.backup.story import (
    FIRST_DIRECTIVE,
    FIXTURES,
    assert_holds_the_story,
    exported,
    forget,
    lines,
    reads,
    renumber,
    restore,
    tell,
)
from tests.support.grove import MONDAY, put

SAMPLE = (FIXTURES / "export-1.jsonl").read_bytes()


def resealed(export):
    """As docs/backup.md says that the last line is made."""
    body = b"".join(export.splitlines(keepends=True)[:-1])
    kinds = {"turns": "turn", "revisions": "revision", "receipts": "receipt", "entries": "entry"}
    counts = {name: len(lines(body, kind)) for name, kind in kinds.items()}
    end = {"end": {"counts": counts, "sha256": hashlib.sha256(body).hexdigest()}}
    return body + json.dumps(end, separators=(",", ":")).encode() + b"\n"


def test_there_and_back_gives_the_same_reads_and_the_same_bytes(grove, elsewhere, clock):
    source, back = elsewhere("source"), elsewhere("back")
    first = tell(source)
    export = exported(source)
    clock.advance(days=30)

    done = restore(grove, export)
    restore(back, exported(grove))

    assert done.added == verify(io.BytesIO(export)).counts
    assert exported(grove) == exported(back) == export
    assert reads(grove) == reads(source)
    replay = grove.direct(*FIRST_DIRECTIVE, operation_id="first")
    assert replay == first.model_copy(update={"replayed": True})
    assert_holds_the_story(grove)


def test_any_shelf_is_carried_across_pages_but_no_lease(grove, elsewhere, monkeypatch):
    monkeypatch.setattr("grove.store.registry._AT_ONCE", 3)
    source, keys = elsewhere(), ["", "a", "b", "é", "\uffee", "🌳", "z"]
    with source.memory.store.write() as tx:
        for kind in ("novel", "lease"):
            rows = [
                {"kind": kind, "key": key, "weight": 2, "place": None, "doc": "{}"} for key in keys
            ]
            tx.session.run_each("put_entry", rows)

    restore(grove, exported(source))

    entries = [(e["shelf"], e["key"], e["weight"]) for e in lines(exported(grove), "entry")]
    assert entries == [("novel", key, 2) for key in sorted(keys)]


def test_recorded_time_goes_on_from_the_export_though_the_clock_is_behind(grove):
    restore(grove, SAMPLE)
    receipt = grove.direct(put("task:next", title="Next"))
    grove.say("And a new turn.")

    with grove.memory.store.read() as tx:
        came_by_restore = restored(tx)
        *old, new = tx.revisions.scan()
        seqs = [turn.seq for turn in tx.turns.scan()]
    assert grove.clock() == MONDAY
    assert new.recorded_at == receipt.recorded_at > old[-1].recorded_at
    assert all(map(came_by_restore, old)) and not came_by_restore(new)
    assert seqs == [1, 3, 4, 5]


def during_the_ledger(monkeypatch, actions):
    write_ledger = exporting._write_ledger

    def interrupted(tx, head, writer):
        next(actions, None)
        return write_ledger(tx, head, writer)

    monkeypatch.setattr(exporting, "_write_ledger", interrupted)


def test_writes_go_on_during_an_export_and_stay_out_of_it(grove, monkeypatch):
    restore(grove, SAMPLE)
    writes = ((grove.direct(put("task:late", title="Late")), grove.say("Late.")) for _ in "1")
    during_the_ledger(monkeypatch, writes)

    assert exported(grove) == SAMPLE
    assert grove.get("task:late").title == "Late"


def test_a_forget_during_an_export_starts_it_again(grove, monkeypatch):
    restore(grove, SAMPLE)
    during_the_ledger(monkeypatch, (forget(grove, ids=["turn-4"]) for _ in "1"))

    export = exported(grove)

    assert b"Still unread" not in export
    assert export == exported(grove)


def test_turns_that_prove_to_be_an_agents_do_not_start_an_export_again(grove, monkeypatch):
    prompts = [f"Review the billing module, part {number}" for number in range(3)]
    grove.say(*prompts, conversation="child")
    launches = (grove.say("Ran it", role="tool", detail={"prompts": [each]}) for each in prompts)
    during_the_ledger(monkeypatch, launches)

    turns = lines(exported(grove), "turn")

    assert [turn["text"] for turn in turns] == prompts
    assert [turn.speaker for turn in grove.client.turns()].count("relayed") == 1


def test_an_export_misses_no_turn_that_is_moved_meanwhile(grove, monkeypatch):
    def move():
        with grove.memory.store.write() as tx:
            renumber(tx, next(tx.turns.scan()).thread)

    grove.say("First", "Second")
    moves = 3 if grove.memory.store.backend.has_snapshots else 1
    during_the_ledger(monkeypatch, (move() for _ in range(moves)))

    turns = lines(exported(grove), "turn")

    assert [turn["text"] for turn in turns] == ["Mended", "First", "Second"]


def test_an_export_gives_up_if_history_keeps_changing(elsewhere, monkeypatch):
    grove = elsewhere()
    during_the_ledger(monkeypatch, (forget(grove, ids=grove.say("Oops.")) for _ in "123"))

    with pytest.raises(Unavailable, match="each of 3 tries"):
        exported(grove)


def swapped(export):
    rows = export.splitlines(keepends=True)
    rows[-2], rows[-3] = rows[-3], rows[-2]
    return b"".join(rows)


@pytest.mark.parametrize(
    ("damaged", "cause"),
    [
        (b"", "is empty"),
        (SAMPLE[: len(SAMPLE) // 2], "cut short"),
        (SAMPLE[: SAMPLE.rindex(b'{"end"')], "cut short"),
        (SAMPLE[:-1], "cut short"),
        (SAMPLE.replace(b"Ship billing", b"Ship willing"), "altered"),
        (SAMPLE.replace(b'"turns":3', b'"turns":4'), "altered"),
        (swapped(SAMPLE), "altered"),
        (SAMPLE + SAMPLE, "goes on after"),
        (resealed(SAMPLE.replace(b'"version":1', b'"version":2')), "format 2.*Upgrade Grove"),
        (SAMPLE.replace(b"\n", b"\r\n"), "line endings"),
        (SAMPLE.decode().encode("utf-16"), "another encoding"),
        (gzip.compress(SAMPLE), "compressed"),
        (b'{"role": "user", "content": "Hello"}\n', "grove ingest"),
        (resealed(swapped(SAMPLE)), r"line \d+: it is out of order"),
        (resealed(SAMPLE.replace(b'"role":"human"', b'"role":"cat"')), r"line \d+: role"),
        (resealed(SAMPLE.replace(b'"verb":"blocks"', b'"verb":"a b"')), "no valid type or verb"),
        (resealed(SAMPLE.replace(b'{"turn":', b'{"tern":')), "not a kind of line"),
        (resealed(SAMPLE.replace(b'"seq":4}', b'"seq":1}')), "later than the head"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_export_restores_nothing_and_says_why(elsewhere, damaged, cause):
    grove = elsewhere()
    empty = exported(grove)

    with pytest.raises(InvalidInput, match=cause):
        restore(grove, damaged)

    assert exported(grove) == empty


def test_a_store_that_fails_at_the_last_step_is_left_empty(grove, monkeypatch):
    def fail(*_):
        raise StoreUnavailable("The disk is full.")

    empty = exported(grove)
    monkeypatch.setattr(restoring, "note_restore", fail)

    with pytest.raises(StoreUnavailable):
        restore(grove, SAMPLE)

    assert exported(grove) == empty
    assert grove.status().records == 0


def test_tokens_move_to_an_empty_store_and_only_revocations_to_one_in_use(elsewhere):
    source, moved, busy = elsewhere("source"), elsewhere("moved"), elsewhere("busy")
    secret = source.call("POST", "/v1/tokens", name="ann")["token"]
    busy.say("Hello.")

    for grove in (moved, busy):
        restore(grove, exported(source))

    assert secret.encode() not in exported(source)
    assert moved.memory.tokens.recognise(secret).token == "ann"
    assert busy.memory.tokens.all() == []

    before = exported(source)
    moved.say("Hello.")
    source.call("DELETE", "/v1/tokens/{id}", "ann")
    for export in (exported(source), before):
        restore(moved, export)
        with pytest.raises(Unauthorized):
            moved.memory.tokens.recognise(secret)
