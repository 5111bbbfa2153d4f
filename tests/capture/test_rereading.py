"""A store of the last release gains what its readers missed."""

import json

import pytest

from grove.capture.reading import Position
from grove.capture.tailer import CURSORS, Cursor
from grove.capture.turn_writer import READINGS
from grove.core.values import digest
from tests.capture.log_samples import WHEN, append, as_lines, claude, write
from tests.capture.released_log import LOG, PLAN, RECORDED, WRAPPER
from tests.phases.extract.noting import extracted, noting

RELEASED = json.loads(RECORDED.read_text(encoding="utf-8"))
OLD_IDS = [turn["id"] for turn in RELEASED["turns"]]
MENDED = [
    ("agent", PLAN),
    ("human", "Always wear gloves"),
    ("tool", "Edit file_path: /src/kiln/glaze.py\n→ Edited"),
    ("tool", RELEASED["turns"][2]["text"]),
    ("human", "Stoneware"),
    ("human", "Six"),
    ("human", "Now sweep the floor"),
    ("tool", WRAPPER),
    ("agent", "Swept."),
    ("agent", "Mix the glaze"),
]


@pytest.fixture
def log(tmp_path):
    return write(tmp_path / "logs" / "s1.jsonl", LOG)


@pytest.fixture
def open_old(open_grove, log):
    """Opens a store that holds the log's turns and cursor as the release left them."""

    def open_old(interpreted=0, **settings):
        grove = noting(open_grove(**settings))
        place = {"conversation": "s1", "project": "atlas", "at": WHEN}
        turns = [
            {**turn, **place, "source": {"path": str(log), "line": turn["line"]}}
            for turn in RELEASED["turns"]
        ]
        grove.call("POST", "/v1/turns", turns=turns)
        host = grove.memory.projects.host
        cursor = Cursor(host=host, path=str(log), position=Position(**RELEASED["position"]))
        with grove.memory.store.write() as tx:
            CURSORS.on(tx.session).put(digest(host, str(log)), cursor)
            READINGS.on(tx.session).delete("turns")
            [thread] = tx.threads.all()
            progress = {"cursor": interpreted, "pending": len(turns) - interpreted}
            tx.threads.put(thread.key, thread.model_copy(update=progress))
        return grove

    return open_old


def turns_of(grove):
    grove.run("update")
    return list(grove.client.turns())


def said(grove):
    return [(turn.role, turn.text) for turn in turns_of(grove)]


@pytest.mark.parametrize("watched", [True, False])
def test_roles_are_corrected_and_missed_turns_take_their_place(open_old, log, watched):
    grove = open_old(watch=[log.parent] * watched)

    turns = turns_of(grove)

    assert [(turn.role, turn.text) for turn in turns] == MENDED
    assert [turn.id for turn in turns if turn.id in OLD_IDS] == OLD_IDS
    assert {turn.project for turn in turns} == {"atlas"}
    assert turns_of(grove) == turns
    [conversation] = grove.call("GET", "/v1/conversations", project="atlas")["conversations"]
    assert (conversation["title"], conversation["files"]) == ("Mix the glaze", ["glaze.py"])
    assert grove.recall("gloves").turns[0].text == "Always wear gloves"


def test_extraction_waits_for_the_corrections(open_old):
    grove = open_old()

    grove.memory.extraction.catch_up()

    records = grove.call("GET", "/v1/records")["records"]
    assert [record["title"] for record in records] == ["Always wear gloves"]


@pytest.mark.parametrize(("interpreted", "waiting"), [(len(OLD_IDS), 0), (2, 7), (0, 10)])
def test_what_was_interpreted_stays_so(open_old, log, interpreted, waiting):
    grove = open_old(interpreted, watch=[log.parent])

    grove.run("update")

    with grove.memory.store.read() as tx:
        [thread] = tx.threads.all()
        assert len(tx.turns.after(thread.key, thread.cursor, 100)) == thread.pending == waiting


def test_what_the_log_gained_meanwhile_is_new_work(open_old, log):
    grove = open_old(len(OLD_IDS), watch=[log.parent])
    append(log, as_lines([claude("8", "user", "Lock up")]).encode())

    assert said(grove) == [*MENDED, ("human", "Lock up")]
    assert grove.status().backlog.interpret == 1


def test_a_log_that_was_moved_is_mended_too(open_old, log):
    grove = open_old(watch=[log.parent])
    log.rename(log.with_name("moved.jsonl"))

    assert sorted(said(grove)) == sorted(MENDED)


@pytest.mark.parametrize("forget", [{"ids": OLD_IDS[3:4]}, {"matching": "Stoneware"}])
def test_a_conversation_that_forget_has_touched_gains_nothing(open_old, log, forget):
    grove = open_old(watch=[log.parent])
    grove.call("POST", "/v1/forget", confirm=True, **forget)
    kept = [turn.id for turn in grove.client.turns()]

    turns = turns_of(grove)
    write(log.with_name("copy.jsonl"), LOG)

    assert [turn.id for turn in turns] == kept
    assert (turns[0].role, turns[0].detail.kind) == ("agent", "plan")
    assert not any(turn.detail.files or turn.detail.question for turn in turns)
    assert turns_of(grove) == turns
    assert extracted(grove) == []


def test_with_the_log_gone_the_words_alone_are_judged(open_old, log):
    grove = open_old()
    log.unlink()

    found = said(grove)

    assert found[0] == ("agent", PLAN)
    assert found[-3:] == [("human", "Now sweep the floor"), ("tool", WRAPPER), ("agent", "Swept.")]
    assert extracted(grove) == []
