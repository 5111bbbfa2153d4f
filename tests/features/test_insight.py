"""Lineage, changes, the audit and raw queries, on both stores."""

import pytest

from grove.core.errors import InvalidInput
from tests.support.grove import MONDAY, TUESDAY, link, put, retract

CHAIN = ("pattern:slow", "goal:fast")


@pytest.fixture
def chain(grove, clock):
    grove.say("The export took nine minutes today")
    grove.direct(
        put(
            "observation:export",
            title="Slow export",
            basis="stated",
            evidence=[{"quote": "took nine minutes"}],
        ),
        put("pattern:slow", title="Exports are slow"),
        put("goal:fast", title="Make exports fast"),
        put("task:alone", title="Alone", verify={"due": TUESDAY}),
        link("pattern:slow", "derived_from", "observation:export"),
        link("pattern:slow", "supports", "goal:fast"),
    )
    clock.now = TUESDAY
    return grove


def flags(grove):
    return [grove.get(record).flags for record in CHAIN]


def test_why_walks_down_to_the_quoted_turn_and_back_up(chain):
    steps = chain.call("GET", "/v1/why/{id}", "atlas/goal:fast")["steps"]
    assert [(s["depth"], s["record"]["type"]) for s in steps] == [
        (0, "goal"),
        (1, "pattern"),
        (2, "observation"),
    ]
    assert [turn["text"] for turn in steps[2]["turns"]] == ["The export took nine minutes today"]

    steps = chain.call("GET", "/v1/why/{id}", "atlas/observation:export", downstream=True)["steps"]
    assert [step["record"]["type"] for step in steps] == ["observation", "pattern", "goal"]


def test_a_retraction_flags_all_downstream_until_it_is_undone(chain):
    chain.direct(retract("observation:export"))
    assert flags(chain) == [["source_retracted"]] * 2
    assert chain.get("goal:fast", known_at=MONDAY.replace(hour=12)).flags == []

    chain.direct({"op": "reinstate", "id": "observation:export", "reason": "It was so"})
    assert flags(chain) == [[], []]


def test_a_correction_flags_each_record_until_that_one_is_verified(chain):
    chain.direct(put("observation:export", title="Slow import", corrects=1))
    assert flags(chain) == [["source_corrected"]] * 2

    chain.direct({"op": "verify", "id": "goal:fast"})
    assert flags(chain) == [["source_corrected"], []]


def test_changes_tells_additions_from_revisions(chain):
    chain.direct(
        put("task:new", title="New"),
        put("goal:fast", status="achieved"),
        put("task:alone", title="Alone"),
    )

    found = chain.call("GET", "/v1/changes", since="2026-09-22")
    assert [record["id"] for record in found["added"]] == ["atlas/task:new"]
    assert [(r["id"], r["revisions"][0]["fields"]) for r in found["revised"]] == [
        ("atlas/goal:fast", {"status": "achieved"})
    ]


def test_the_audit_counts_what_was_revisited_and_linked_late(chain, clock):
    chain.direct(
        put("goal:fast", status="active"),
        put("task:new", title="New"),
        link("task:new", "implements", "goal:fast"),
        link("goal:fast", "about", "observation:export"),
        link("pattern:slow", "supports", "goal:fast"),
    )

    assert chain.call("GET", "/v1/audit") == {
        "records": 5,
        "retracted": 0,
        "links": 4,
        "links_per_record": 0.8,
        "isolated": 1,
        "isolated_share": 0.2,
        "by_type": {"task": 2, "goal": 1, "observation": 1, "pattern": 1},
        "by_verb": {"about": 1, "derived_from": 1, "implements": 1, "supports": 1},
        "unchecked": 4,
        "overdue": 1,
        "disputes": 0,
        "seven_days": {"created": 5, "revisited": 1, "late_links": 1},
    }
    clock.advance(days=8)
    assert set(chain.call("GET", "/v1/audit")["seven_days"].values()) == {0}


QUERIES = {
    "sqlite": {
        "read": "SELECT id FROM records ORDER BY id",
        "writes": ["DELETE FROM records", "PRAGMA user_version = 9", "ATTACH 'other.db' AS other"],
        "endless": "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
        "SELECT max(i) FROM n",
    },
    "neo4j": {
        "read": "MATCH (r:GroveRecord) RETURN r.id AS id ORDER BY id",
        "writes": [
            "MATCH (n) DETACH DELETE n",
            "DROP INDEX grove_name",
            "LOAD CSV FROM 'file:///a.csv' AS r RETURN r",
        ],
        "endless": "UNWIND range(1, 99999) AS a UNWIND range(1, 99999) AS b "
        "MATCH (h:GroveHead) RETURN max(a + b + h.seq)",
    },
}


def test_a_raw_query_is_read_only_and_bounded(chain):
    queries = QUERIES[chain.status().store]

    found = chain.call("POST", "/v1/query", query=queries["read"], limit=1)
    assert found == {"columns": ["id"], "rows": [["atlas/goal:fast"]], "truncated": True}
    for text in queries["writes"]:
        with pytest.raises(InvalidInput, match="read-only"):
            chain.call("POST", "/v1/query", query=text)
    with pytest.raises(InvalidInput, match="time limit"):
        chain.call("POST", "/v1/query", query=queries["endless"], seconds=0.2)
    with pytest.raises(InvalidInput, match="refused the query"):
        chain.call("POST", "/v1/query", query="not a query")
    assert chain.status().records == 4
