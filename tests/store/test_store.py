"""What both stores promise about transactions and projections."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from grove.core.errors import Conflict, StoreUnavailable
from grove.store.scripts import migrations, named_queries
from tests.support.grove import put
from tests.support.waiting import free_port


def test_both_stores_have_the_same_queries_and_versions():
    sqlite, neo4j = "grove.store.sqlite", "grove.store.neo4j"

    assert named_queries(sqlite).keys() ^ named_queries(neo4j).keys() == {
        "delete_segment_part",
        "dropped_segment_parts",
        "empty_kinds",
        "entries_put_since",
        "entry_counts",
    }
    assert len(migrations(sqlite)) == len(migrations(neo4j))


def test_of_eight_writers_with_one_guard_one_wins(open_grove):
    writers, start = [open_grove() for _ in range(8)], Barrier(8)
    writers[0].direct(put("task:a", title="First"))

    def write(number):
        start.wait()
        try:
            return writers[number].direct(put("task:a", title=f"By {number}", expected_revision=1))
        except Conflict:
            return None

    with ThreadPoolExecutor(8) as pool:
        [winner] = [number for number, receipt in enumerate(pool.map(write, range(8))) if receipt]
    record = writers[0].get("task:a")
    assert (record.title, record.revision) == (f"By {winner}", 2)


def test_a_failure_in_mid_commit_leaves_nothing(grove, monkeypatch):
    def fail(*_):
        raise StoreUnavailable("The disk went away.")

    with monkeypatch.context() as patch:
        patch.setattr("grove.graph.write.commit.update_projections", fail)
        with pytest.raises(StoreUnavailable):
            grove.direct(put("task:a", title="A"), operation_id="op-1")

    retried = grove.direct(put("task:a", title="A"), operation_id="op-1")
    assert (retried.replayed, retried.items[0].revision) == (False, 1)


@pytest.mark.parametrize("key", ["a/b:c", 'it\'s "x" `y` $z {0} %2f', "日本語", "e\u0301"])
def test_any_text_stays_text(grove, key):
    body = "'); DROP TABLE records; -- \\ \ud83d \x00 🌳"
    grove.direct(
        put(f"document:{key}", title=key, body=body, attributes={key: {"nested": [1, None]}})
    )

    record = grove.get(f"document:{key}")
    assert record.body == "'); DROP TABLE records; -- \\ \ufffd \ufffd 🌳"
    assert record.attributes == {key: {"nested": [1, None]}}


def test_a_type_from_the_settings_works_and_outlives_them(open_grove):
    ontology = {
        "types": {"run_book": {"statuses": ["live"]}},
        "verbs": {"covers": {"from": ["run_book"]}},
    }
    grove = open_grove(ontology=ontology)
    grove.direct(
        put("run_book:db", title="DB"),
        put("system:db", title="DB"),
        {"op": "link", "from": "run_book:db", "verb": "covers", "to": "system:db"},
    )

    assert grove.get("run_book:db").status == "live"
    assert [k.verb for k in open_grove().get("run_book:db").links] == ["covers"]


def test_neo4j_being_down_is_named(open_sqlite):
    with pytest.raises(
        StoreUnavailable, match=r"Neo4j at bolt://.* cannot be reached.*GROVE_STORE__URI"
    ):
        open_sqlite(store={"uri": f"bolt://127.0.0.1:{free_port()}"})
