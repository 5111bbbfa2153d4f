"""A store in use takes only what it lacks and has not forgotten."""

import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from grove.core.errors import Conflict, NotFound
from grove.core.schemas.backup import Counts
from grove.features.backup.provenance import restored
from grove.graph.projection import rebuild
from grove.phases.consolidate.progress import progress
from tests.features.backup import story
from tests.features.backup.story import exported, forget, interpret, lines, reads, tell
from tests.support import neo4j_server
from tests.support.grove import link, put

_TABLES = "links names inbox citations conversations work_keys record_lists thread_index"
_RELATIONSHIPS = """MATCH (a)-[r]->(b)
RETURN type(r) AS type, [n IN [a, b] | coalesce(n.id, n.subject, n.path, n.slug)] AS ends"""
_DOCUMENTS = "MATCH (n:GroveRecord|GroveConversation) RETURN n.doc AS doc"


def projected(grove):
    if uri := grove.memory.settings.store.uri:
        rows = [row for q in (_RELATIONSHIPS, _DOCUMENTS) for row in neo4j_server.cypher(uri, q)]
    else:
        with closing(sqlite3.connect(grove.memory.store.backend.path)) as connection:
            queries = [f"SELECT * FROM {table}" for table in _TABLES.split()]
            queries.append("SELECT doc, refresh_at FROM records")  # without their row numbers
            rows = [row for query in queries for row in connection.execute(query)]
    return Counter(map(str, rows))


def restore(grove, export):
    """A restore projects only what it brings, and that must give what a rebuild does."""
    done = story.restore(grove, export)
    brought_up_to_date = projected(grove)
    with grove.memory.store.write() as tx:
        rebuild(tx, grove.memory.ontology)
    assert projected(grove) == brought_up_to_date
    return done


@pytest.fixture
def other(elsewhere):
    return elsewhere()


def later(grove):
    """Two stores never commit in the same microsecond, unless their clock stands still."""
    grove.clock.advance(minutes=1)
    return grove


def ship(grove, *names):
    turns = [
        {"id": name, "conversation": "c1", "project": "atlas", "role": "human", "text": name}
        for name in names
    ]
    later(grove).call("POST", "/v1/turns", turns=turns)


def test_an_old_backup_changes_nothing_in_the_store_that_it_came_from(grove):
    tell(grove)
    backup = exported(grove)
    later(grove).direct(put("task:ship-billing", status="shelved"))
    interpret(grove)
    before = exported(grove)

    done = restore(grove, backup)

    assert (done.added, done.left_out) == (Counts(), Counts())
    assert exported(grove) == before


def test_a_newer_backup_brings_a_copy_up_to_date(grove, other):
    tell(other)
    restore(grove, exported(other))
    later(other).direct(put("task:ship-billing", status="shelved"))
    interpret(other)
    other.say("One more thing.")

    done = restore(grove, exported(other))

    assert done.added == Counts(turns=1, revisions=1, receipts=2)
    assert reads(grove) == reads(other)


def test_two_memories_join_and_only_the_newcomers_count_as_restored(grove, other):
    for number, side in enumerate([grove, other, other, grove, other]):
        later(side).direct(put(f"task:t{number}", title=f"Task {number}"))
        side.say(f"Walrus number {number}.", conversation=f"c{number}")

    restore(grove, exported(other))

    with grove.memory.store.read() as tx:
        assert list(map(restored(tx), tx.revisions.scan())) == [False, True, True, False, True]
    assert len(grove.recall("walrus").turns) == grove.status().backlog.interpret == 5


@pytest.mark.parametrize(
    ("ours", "theirs", "waiting"),
    [
        ("a b", "a b | c", "c"),
        ("a b |", "a b c", "c"),
        ("a | b", "a b c | d", "d"),
        ("a | x y", "a b | c", "x y c"),
        ("x |", "a b", "a b"),
        ("x a y", "a |", "x y"),
    ],
)
def test_each_turn_is_interpreted_once_whichever_store_got_to_it(
    grove, other, ours, theirs, waiting
):
    """The turns before a | have been interpreted."""
    for side, script in ((grove, ours), (other, theirs)):
        done, _, unread = script.rpartition("|")
        ship(side, *done.split())
        interpret(side)
        ship(side, *unread.split())

    restore(grove, exported(other))

    assert grove.status().turns == len({*ours.split(), *theirs.split()} - {"|"})
    assert grove.status().backlog.interpret == len(waiting.split())
    assert interpret(grove) == waiting.split()
    assert interpret(grove) == []


def test_a_quoted_turn_that_is_moved_stays_its_records_evidence(grove, other):
    ship(grove, "x", "a")
    grove.direct(put("task:x", title="X", evidence=[{"locator": "x", "quote": "x"}]))
    ship(other, "a")
    interpret(other)

    restore(grove, exported(other))

    assert [turn["text"] for turn in reads(grove)["turns"]] == ["a", "x"]
    assert grove.get("task:x").evidence[0].checked


def test_a_conversation_that_goes_off_the_record_in_the_export_is_no_longer_listed(grove, other):
    ship(other, "a")
    restore(grove, exported(other))
    assert grove.call("GET", "/v1/conversations")["conversations"]
    ship(other, "This conversation is off the record.")

    restore(grove, exported(other))

    assert not grove.call("GET", "/v1/conversations")["conversations"]


@pytest.mark.parametrize("has_the_parent", [True, False])
def test_a_subagent_here_goes_off_the_record_with_its_parent_in_the_export(
    grove, other, has_the_parent
):
    ship(other, "a")
    if has_the_parent:
        restore(grove, exported(other))
    grove.say("A subagent's report.", conversation="c1:agent-1")
    ship(other, "This conversation is off the record.")

    story.restore(grove, exported(other))

    assert (interpret(grove), grove.status().backlog.interpret) == ([], 0)


def test_consolidation_goes_back_for_what_the_export_had_not_consolidated(grove, other):
    other.direct(put("task:early", title="Early"))
    other.run("consolidate")
    unconsolidated = later(other).direct(put("task:late", title="Late"))
    later(grove).direct(put("task:ours", title="Ours"))
    grove.run("consolidate")

    restore(grove, exported(other))

    with grove.memory.store.read() as tx:
        assert progress(tx).rules < unconsolidated.recorded_at


def test_histories_that_differ_are_refused_by_name_and_nothing_is_added(grove, other):
    other.direct(put("task:ship", title="Ship"))
    restore(grove, exported(other))
    later(grove).direct(put("task:ship", status="done"))
    later(other).direct(put("task:ship", status="shelved"), put("task:new", title="New"))
    other.say("A new turn.")
    before = exported(grove)

    with pytest.raises(Conflict, match="atlas/task:ship, at revision 2"):
        restore(grove, exported(other))

    assert exported(grove) == before


def test_one_operation_id_cannot_stand_for_two_directives(grove, other):
    grove.direct(put("task:a", title="A"), operation_id="1")
    later(other).direct(put("task:b", title="B"), operation_id="1")

    with pytest.raises(Conflict, match="operation_id '1'"):
        restore(grove, exported(other))


def test_two_repositories_of_one_name_are_not_mixed(grove, other):
    grove.say("Ours.", project="https://example.org/a/api")
    later(other).say("Theirs.", project="https://example.org/b/api")

    with pytest.raises(Conflict, match="project 'api'"):
        restore(grove, exported(other))


def keep_a_secret(grove):
    [turn] = grove.say("The codename is quillfish, by the way.")
    quote = [{"locator": turn, "quote": "The codename is quillfish"}]
    grove.direct(
        put("system:quillfish", title="Quillfish"),
        put("task:ship", title="Ship", body="Needs quillfish.", status="open", evidence=quote),
        put("person:ann", title="Ann"),
        link("task:ship", "depends_on", "system:quillfish"),
        link("person:ann", "owns", "task:ship"),
        operation_id="quillfish-1",
    )


def assert_only_the_secret_is_gone(grove):
    task = grove.get("task:ship")
    assert b"quillfish" not in exported(grove).lower()
    assert (task.title, task.body, [item.verb for item in task.links]) == (
        "Ship",
        "[forgotten]",
        ["owns"],
    )
    assert reads(grove)["counts"] == (0, 2, 1, 0)


def test_a_backup_from_before_a_forget_does_not_undo_it(grove):
    keep_a_secret(grove)
    backup = exported(grove)
    forget(later(grove), matching="quillfish")
    before = exported(grove)

    done = restore(grove, backup)

    assert (done.added, done.left_out.turns, done.left_out.revisions) == (Counts(), 1, 2)
    assert exported(grove) == before
    assert_only_the_secret_is_gone(grove)


def test_a_backup_from_after_a_forget_carries_it_to_a_copy(grove, other):
    keep_a_secret(other)
    restore(grove, exported(other))
    forget(later(other), matching="quillfish")

    restore(grove, exported(other))

    assert_only_the_secret_is_gone(grove)
    assert reads(grove) == reads(other)
    files = grove.memory.settings.home.glob("grove.db*")
    assert not any(b"quillfish" in file.read_bytes().lower() for file in files)


def test_a_forgotten_phrase_does_not_come_in_from_a_store_that_never_heard_of_it(grove, other):
    forget(grove, matching="quillfish")
    keep_a_secret(later(other))

    restore(grove, exported(other))

    assert b"quillfish" not in exported(grove).lower()
    assert [record.id for record in reads(grove)["records"]] == ["person:ann"]
    assert grove.status().links == 0


def test_what_was_later_said_of_a_forgotten_record_stays_out_of_its_namesake(grove, other):
    other.direct(put("task:ship", title="Old"), put("task:test", title="Test"))
    restore(grove, exported(other))
    forget(grove, ids=["atlas/task:ship"])
    later(grove).direct(put("task:ship", title="New"))
    later(other).direct(put("task:ship", status="done"), link("task:test", "blocks", "task:ship"))

    done = restore(grove, exported(other))

    task = grove.get("task:ship")
    assert (task.title, task.status, task.revision, task.links) == ("New", "open", 1, [])
    assert done.left_out.revisions == 3


def test_a_record_made_again_after_a_forget_replaces_the_forgotten_one(grove, other):
    other.direct(put("task:ship", title="Old"), put("task:ship", status="done"))
    restore(grove, exported(other))
    forget(other, ids=["atlas/task:ship"])
    later(other).direct(put("task:ship", title="New"))

    restore(grove, exported(other))

    assert reads(grove) == reads(other)


def test_a_forgotten_project_does_not_come_back(grove):
    grove.say("Hello.", project="secret")
    grove.direct(put("task:hide", title="Hide"), project="secret")
    backup = exported(grove)
    forget(grove, project="secret")

    restore(grove, backup)

    assert {entry["shelf"] for entry in lines(exported(grove), "entry")} == {"tombstone"}
    with pytest.raises(NotFound):
        grove.get("task:hide", project="secret")
