"""A restore into an empty store keeps no writer waiting, and is all or nothing to a reader."""

from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from grove.capture.tailer import CURSORS
from grove.core.errors import StoreUnavailable
from grove.features.backup import export as exporting
from grove.features.backup import restore as restoring
from grove.store.neo4j import writing
from grove.store.write_queue import FILLING
from tests.features.backup.story import FIXTURES, assert_holds_the_story, exported, lines, restore
from tests.support import neo4j_server
from tests.support.grove import put

SAMPLE = (FIXTURES / "export-1.jsonl").read_bytes()
_LABELS = "MATCH (n) UNWIND labels(n) AS label RETURN label, count(*) AS count ORDER BY label"


@pytest.fixture
def open_neo4j(open_sqlite, empty_neo4j, monkeypatch):
    monkeypatch.setattr(writing, "ROWS_AT_ONCE", 12)
    return lambda: open_sqlite(store=neo4j_server.settings(empty_neo4j))


def before_the_last_step(monkeypatch, action):
    note_restore = restoring.note_restore
    monkeypatch.setattr(restoring, "note_restore", lambda *given: (action(), note_restore(*given)))


def assert_shows_nothing(status):
    if status.store == "neo4j":
        assert (status.health, status.problems, status.turns) == ("failing", [FILLING], None)
    else:
        assert (status.turns, status.records) == (0, 0)


def test_a_writer_is_refused_and_a_reader_sees_nothing(grove, monkeypatch):
    def meanwhile():
        with ThreadPoolExecutor(1) as pool:
            directive = {"project": "atlas", "changes": [put("task:new", title="New")]}
            refused = pool.submit(grove.call, "POST", "/v1/directives", **directive).exception()
        assert isinstance(refused, StoreUnavailable) and "A restore is filling" in str(refused)
        seen.append(grove.status())

    seen = []
    monkeypatch.setattr(writing, "ROWS_AT_ONCE", 1)
    before_the_last_step(monkeypatch, meanwhile)

    restore(grove, SAMPLE)

    [status] = seen
    assert_shows_nothing(status)
    assert exported(grove) == SAMPLE
    assert_holds_the_story(grove)


@pytest.mark.slow
def test_a_failure_after_any_commit_leaves_neo4j_as_it_was(open_neo4j, empty_neo4j, monkeypatch):
    def failing_after(step):
        commits = count(1)

        def fail_once(write):
            end_step(write)
            if next(commits) == step:
                raise StoreUnavailable("The disk is full.")

        return fail_once

    grove, end_step = open_neo4j(), writing.Neo4jWrite._end_step
    secret = grove.call("POST", "/v1/tokens", name="ann")["token"]
    before = exported(grove), neo4j_server.cypher(empty_neo4j, _LABELS)
    for step in count(1):
        monkeypatch.setattr(writing.Neo4jWrite, "_end_step", failing_after(step))
        try:
            restore(grove, SAMPLE)
            break
        except StoreUnavailable:
            assert (exported(grove), neo4j_server.cypher(empty_neo4j, _LABELS)) == before

    assert step > 5
    assert grove.memory.tokens.recognise(secret).token == "ann"
    assert_holds_the_story(grove)


@pytest.mark.slow
def test_a_restore_that_was_killed_shows_nothing_and_is_undone(open_grove, store, processes):
    grove = open_grove()
    empty = exported(grove)
    dying = """
import os, grove.features.backup.restore as restoring, grove.store.neo4j.writing, grove.__main__
grove.store.neo4j.writing.ROWS_AT_ONCE = 1
restoring.note_restore = lambda *_: os.kill(os.getpid(), 9)
grove.__main__.main()
"""
    with processes.with_program(dying) as killed:
        assert killed.run("restore", FIXTURES / "export-1.jsonl", store=store).returncode == -9
    assert_shows_nothing(grove.status())
    if store:
        assert neo4j_server.cypher(store["uri"], "MATCH (t:GroveTurn) RETURN t.id")
        with pytest.raises(StoreUnavailable, match="A restore is filling"):
            grove.call("POST", "/v1/query", query="MATCH (t:GroveTurn) RETURN t.id")

    assert exported(open_grove()) == empty
    restore(grove, SAMPLE)
    assert exported(grove) == SAMPLE


def test_another_grove_leaves_a_living_restore_into_neo4j_alone(open_neo4j, monkeypatch):
    def meanwhile():
        other.memory.store.backend.undo_abandoned_filling()
        with pytest.raises(StoreUnavailable, match="A restore is filling"):
            other.call("GET", "/v1/records")

    grove, other = open_neo4j(), open_neo4j()
    before_the_last_step(monkeypatch, meanwhile)

    restore(grove, SAMPLE)

    assert exported(other) == SAMPLE


def test_a_neo4j_restore_that_was_taken_for_dead_changes_no_more(open_neo4j, monkeypatch):
    def stand_still(write):
        monkeypatch.setattr(writing.Neo4jWrite, "_resume", resume)
        monkeypatch.setattr(writing, "_is_abandoned", lambda state: state["filler"] is not None)
        open_neo4j().direct(put("task:new", title="New"))
        resume(write)

    grove, resume = open_neo4j(), writing.Neo4jWrite._resume
    monkeypatch.setattr(writing.Neo4jWrite, "_resume", stand_still)

    with pytest.raises(StoreUnavailable, match="another Grove undid it"):
        restore(grove, SAMPLE)

    assert [record.id for record in grove.client.records()] == ["atlas/task:new"]


def test_documents_that_change_while_an_export_copies_them_match_its_head(grove, monkeypatch):
    def then_write(tx):
        yield from entries(tx)
        grove.say("Late.", conversation="c9")
        with grove.memory.store.write() as other:
            CURSORS.on(other.session).delete("c1")

    restore(grove, SAMPLE)
    entries = exporting._entries
    with monkeypatch.context() as patch:
        patch.setattr(exporting, "_entries", then_write)
        export = exported(grove)

    assert lines(exported(grove), "entry") != lines(SAMPLE, "entry")
    assert export in (SAMPLE, exported(grove))
