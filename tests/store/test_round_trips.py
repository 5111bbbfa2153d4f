"""A write to Neo4j holds small changes back and remembers entries, and nobody can tell."""

import random
import re
from collections import Counter

import pytest

from grove.core.projects import Project
from grove.store.neo4j.session import as_sent
from grove.store.tallies import Part, RunningTotal
from tests.support import neo4j_server
from tests.support.costs import cost_of


def test_a_write_reads_what_it_has_written(open_grove):
    store, chance, expected = open_grove().memory.store, random.Random(0), {}
    for write in range(40):
        with store.write() as tx:
            for step in range(8):
                slug = chance.choice("abc")
                match chance.choice(["put", "delete", "get", "list"]):
                    case "put":
                        expected[slug] = Project(slug=slug, locators=[f"{write}/{step}"])
                        tx.projects.put(slug, expected[slug])
                    case "delete":
                        expected.pop(slug, None)
                        tx.projects.delete(slug)
                    case "get":
                        assert tx.projects.get(slug) == expected.get(slug)
                    case "list":
                        assert tx.projects.items() == expected
        with store.read() as tx:
            assert tx.projects.items() == expected


def test_a_write_of_thousands_of_entries_loses_none(open_grove):
    store = open_grove().memory.store
    projects = {f"p{number}": Project(slug=f"p{number}") for number in range(2_500)}
    slugs = list(projects)
    with store.write() as tx:
        assert tx.projects.get("p0") is None
        tx.projects.put_many({slug: projects[slug] for slug in slugs[:1_200]})
        assert tx.projects.get("p0") == projects["p0"]
        for slug in slugs[1_200:]:
            tx.projects.put(slug, projects[slug])

    with store.read() as tx:
        assert tx.projects.items() == projects


def test_changes_to_a_total_add_up_within_a_write(open_grove):
    store, atlas = open_grove().memory.store, Part("atlas")
    with store.write() as tx:
        total = RunningTotal(tx.session, "turns")
        total.change(Counter({atlas: 5}), removed=Counter())
        total.change(Counter(), removed=Counter({atlas: 2}))
        assert total.parts() == {atlas: 3}
        total.change(Counter({atlas: 1}), removed=Counter())
        total.change(Counter(), removed=Counter({atlas: 4}))

    with store.read() as tx:
        assert not RunningTotal(tx.session, "turns").parts()


def test_a_failed_write_leaves_nothing(open_grove):
    store = open_grove().memory.store
    with pytest.raises(ZeroDivisionError), store.write() as tx:
        tx.projects.put("atlas", Project(slug="atlas"))
        _ = 1 / 0

    with store.write() as tx:
        assert tx.projects.get("atlas") is None


def test_capturing_a_log_takes_few_round_trips(open_sqlite, empty_neo4j):
    grove = open_sqlite(store=neo4j_server.settings(empty_neo4j))
    grove.say("The first words.")

    assert cost_of(lambda: grove.say("More words.", conversation="second")).queries <= 18


def test_an_index_is_sought_between_both_bounds(open_sqlite, empty_neo4j):
    open_sqlite(store=neo4j_server.settings(empty_neo4j))
    text, _ = as_sent("MATCH (t:GroveTurn) WHERE $after < t.seq <= $last RETURN t.id")

    step = neo4j_server.plan(empty_neo4j, text)
    while step.get("children"):
        [step] = step["children"]

    assert re.search("WHERE seq > .*after.* AND seq <= .*last", step["args"]["Details"])


def test_planning_ahead_neither_waits_for_a_write_nor_stores_anything(open_sqlite, empty_neo4j):
    store = open_sqlite(store=neo4j_server.settings(empty_neo4j)).memory.store
    count = "MATCH (n) RETURN count(n) AS nodes"
    before = neo4j_server.cypher(empty_neo4j, count)

    with store.write(long=True):
        store.backend.plan_ahead(carry_on=lambda: True)

    assert neo4j_server.cypher(empty_neo4j, count) == before
