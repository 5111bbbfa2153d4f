"""Consolidation with no model."""

import pytest

from grove.graph.projection import rebuild
from tests.phases.helpers import ledger, links_of
from tests.support.grove import link, put, retract

PERSONS, AGENTS = "atlas/decision:retry", "atlas/decision:once"


@pytest.fixture
def dispute(grove):
    grove.state(put(PERSONS, title="Retry failed payments", status="accepted"))
    grove.direct(put(AGENTS, title="Never retry failed payments"))
    grove.run("consolidate")
    [item] = grove.inbox()
    return item


def flags(grove):
    return [grove.get(id).flags for id in (PERSONS, AGENTS)]


def test_a_contradiction_is_a_dispute_with_both_sides_and_the_decision_stands(grove, dispute):
    assert (dispute["outcome"], dispute["kind"]) == ("disputed", "dispute")
    assert [(e["locator"], e["quote"]) for e in dispute["evidence"]] == [
        (AGENTS, "Never retry failed payments"),
        (PERSONS, "Retry failed payments"),
    ]
    decision = grove.get(PERSONS)
    assert (decision.status, decision.standing, decision.revision) == ("accepted", "current", 1)
    assert [(k.from_, k.verb, k.standing) for k in decision.links] == [
        (AGENTS, "contradicts", "disputed")
    ]
    assert flags(grove) == [["contradicted"]] * 2
    with grove.memory.store.write() as tx:
        rebuild(tx, grove.memory.ontology)
    assert (flags(grove), grove.inbox()) == ([["contradicted"]] * 2, [dispute])


@pytest.mark.parametrize(("decision", "links"), [("accept", ["current"]), ("reject", [])])
def test_a_person_settles_a_dispute_for_good(grove, dispute, decision, links):
    grove.review(dispute, decision)
    grove.direct(put(AGENTS, aliases=["one try"]))
    grove.run("consolidate")

    assert (grove.inbox(), flags(grove)) == ([], [[], []])
    assert [link.standing for link in grove.get(PERSONS).links] == links


@pytest.mark.parametrize(
    "change",
    [
        retract(AGENTS),
        {"op": "supersede", "id": AGENTS, "by": PERSONS},
        put(AGENTS, status="rejected"),
    ],
)
def test_a_dispute_ends_when_one_side_falls(grove, dispute, change):
    grove.state(change)
    grove.run("consolidate")

    assert (grove.inbox(), grove.get(PERSONS).flags) == ([], [])


def test_two_records_that_are_each_part_of_the_other_are_disputed(grove):
    grove.direct(
        put("goal:a", title="Grow"),
        put("goal:b", title="Hire"),
        link("goal:a", "part_of", "goal:b"),
    )
    assert grove.run("consolidate")["counts"] == {}
    grove.direct(link("goal:b", "part_of", "goal:a"))

    assert grove.run("consolidate")["counts"] == {"contradictions": 1, "disputed": 1}


def test_a_record_is_linked_to_the_things_that_it_names_whichever_came_first(grove):
    grove.direct(
        put("event:crash", title="Worker node-101 crashed", body="Ann Lee had to search the logs.")
    )
    grove.run("consolidate")
    grove.direct(
        *(put(f"system:{name}", title=name) for name in ("node-101", "node-10", "Search")),
        put("person:ann", title="Ann Lee"),
    )
    grove.direct(put("task:thank", title="Thank ann lee"))
    grove.direct(put("system:worker", title="Worker"), project="birch")

    grove.run("consolidate")

    assert links_of(grove, "event:crash") == {
        ("atlas/event:crash", "about", "atlas/system:node-101")
    }
    assert links_of(grove, "task:thank") == {("atlas/task:thank", "about", "person:ann")}


def test_a_link_that_was_undone_stays_undone(grove):
    grove.direct(put("system:redis", title="Redis"), put("task:tune", title="Tune Redis"))
    grove.run("consolidate")
    grove.state(link("task:tune", "about", "system:redis") | {"op": "unlink"})
    grove.direct(put("task:tune", body="Redis is slow."))
    written = ledger(grove)

    grove.run("consolidate")

    assert (links_of(grove, "task:tune"), ledger(grove)) == (set(), written)


def test_things_named_together_in_two_conversations_are_linked(grove):
    grove.say("Redis backs Checkout.", "Redis feeds Kafka.", "Again, Redis feeds Kafka.")
    grove.say("Checkout timed out on Redis. Kafka was fine.", conversation="c2")
    grove.say("Redis and Kafka. Don't save this.", conversation="c3")
    grove.direct(*(put(f"system:{name}", title=name) for name in ("Redis", "Checkout", "Kafka")))

    grove.run("consolidate")

    assert links_of(grove, "system:redis") == {
        ("atlas/system:checkout", "related_to", "atlas/system:redis")
    }


def test_projects_that_converge_are_proposed_to_those_who_see_both(grove):
    names = ("Ledger", "Invoicer", "Tax engine")
    for project, count in (("atlas", 3), ("birch", 3), ("cedar", 2)):
        grove.direct(*(put(f"system:{n}", title=n) for n in names[:count]), project=project)

    grove.run("consolidate")

    [item] = grove.inbox()
    assert item["fields"] == {"from": "project:atlas", "verb": "related_to", "to": "project:birch"}
    scoped = grove.as_token("birch-only", access="read", projects=["birch"])
    assert scoped.inbox() == []
    assert "atlas" not in str(scoped.call("GET", "/v1/receipts"))


def test_a_run_looks_only_at_what_changed(grove):
    grove.direct(*(put(f"task:t{n}", title=f"Chore {n}") for n in range(30)))
    assert len(grove.run("consolidate")["looked_at"]) == 30
    grove.direct(put("task:t7", status="done"))

    assert grove.run("consolidate")["looked_at"] == ["atlas/task:t7"]
