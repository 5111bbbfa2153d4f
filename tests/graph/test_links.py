"""Link slots, on both stores."""

import pytest

from tests.support.grove import (
    FRIDAY,
    MONDAY,
    THURSDAY,
    TUESDAY,
    WEDNESDAY,
    link,
    outcomes,
    put,
    retract,
)
from tests.support.neo4j_server import cypher, settings


@pytest.fixture
def team(grove, clock):
    names = ("person:ann", "person:bob", "system:billing", "system:search")
    grove.direct(
        *(put(name, title=name) for name in names), link("person:ann", "owns", "system:billing")
    )
    clock.now = FRIDAY
    return grove


def owners(grove, record="system:billing", **times):
    return [(k.from_, k.valid_from, k.valid_to) for k in grove.get(record, **times).links]


def test_owning_a_second_thing_ends_nothing(team):
    team.direct(link("person:ann", "owns", "system:search"), put("person:ann", body="Mentioned"))

    assert [(k.to, k.valid_to) for k in team.get("person:ann").links] == [
        ("atlas/system:billing", None),
        ("atlas/system:search", None),
    ]


def test_a_new_owner_ends_the_old_link(team):
    team.direct(link("person:bob", "owns", "system:billing", valid_from=WEDNESDAY))

    assert [owner for owner, *_ in owners(team)] == ["person:bob"]
    assert owners(team, valid_at=TUESDAY) == [("person:ann", MONDAY, WEDNESDAY)]
    assert owners(team, known_at=THURSDAY) == [("person:ann", MONDAY, None)]
    assert team.status().links == 1


@pytest.mark.parametrize("what", ["the link", "the record"])
def test_retracting_a_successor_brings_back_its_predecessor(team, what):
    item = team.direct(link("person:bob", "owns", "system:billing")).items[0]
    target = (
        {"id": item.link, "revision": item.revision} if what == "the link" else {"id": "person:bob"}
    )

    team.direct(retract(**target))
    assert owners(team) == [("person:ann", MONDAY, None)]
    team.direct({"op": "reinstate", **target})
    assert owners(team) == [("person:bob", FRIDAY, None)]


def test_unlink_ends_only_the_link_that_it_names(team):
    assert outcomes(team.direct(link("person:bob", "owns", "system:billing", op="unlink"))) == [
        "unchanged"
    ]
    assert owners(team) == [("person:ann", MONDAY, None)]

    team.direct(link("person:ann", "owns", "system:billing", op="unlink", valid_from=THURSDAY))
    assert owners(team) == []
    assert owners(team, valid_at=TUESDAY) == [("person:ann", MONDAY, THURSDAY)]


def test_two_owners_for_one_moment_are_a_dispute_that_a_person_settles(team):
    receipt = team.direct(link("person:bob", "owns", "system:billing", valid_from=MONDAY))
    assert (outcomes(receipt), owners(team)) == (["disputed"], [("person:ann", MONDAY, None)])

    team.review(team.inbox()[0], "accept")
    assert (owners(team), team.inbox()) == ([("person:bob", MONDAY, None)], [])


def test_a_superseded_record_says_why_and_returns_if_its_successor_is_retracted(grove, clock):
    grove.direct(put("decision:a", title="A"), put("decision:b", title="B"))
    clock.now = TUESDAY
    grove.direct({"op": "supersede", "id": "decision:a", "by": "decision:b", "reason": "Too slow"})

    old = grove.get("decision:a")
    assert (old.standing, old.replaced_by, old.reason) == (
        "superseded",
        "atlas/decision:b",
        "Too slow",
    )
    assert grove.get("decision:a", valid_at=MONDAY).standing == "current"
    assert outcomes(grove.direct({"op": "supersede", "id": "decision:b", "by": "decision:a"})) == [
        "declined"
    ]
    grove.direct(retract("decision:b"))
    assert grove.get("decision:a").standing == "current"


def test_a_walk_follows_a_verb_to_a_depth(grove):
    grove.direct(
        *(put(f"task:{key}", title=key) for key in "abcd"),
        link("task:a", "depends_on", "task:b"),
        link("task:b", "depends_on", "task:c"),
        link("task:a", "about", "task:d"),
    )

    found = grove.call("GET", "/v1/neighbours/{id}", "atlas/task:a", verb="depends_on", depth=2)
    assert [record["id"] for record in found["records"]] == ["atlas/task:b", "atlas/task:c"]
    assert [r.id for r in grove.client.records(verb="about")] == ["atlas/task:a", "atlas/task:d"]


def test_neo4j_holds_a_graph_that_reads_naturally(open_sqlite, empty_neo4j):
    grove = open_sqlite(store=settings(empty_neo4j))
    grove.direct(
        put("blocker:api", title="Down"),
        put("task:ship", title="Ship"),
        link("blocker:api", "blocks", "task:ship"),
    )

    query = """MATCH (b:Blocker)-[l:BLOCKS]->(t:Task)
               RETURN b.status AS status, t.title AS title, l.valid_from.year AS year"""
    assert cypher(empty_neo4j, query) == [{"status": "open", "title": "Ship", "year": 2026}]
