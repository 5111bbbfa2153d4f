"""The same path in Neo4j Browser."""

import re

import pytest

from grove.graph.projection import BUILT
from tests.features.blame.workshop import RETRY, Workshop, call, runs, writes
from tests.support import neo4j_server
from tests.support.grove import link, put
from tests.support.isolation import ROOT

PAGE = (ROOT / "docs" / "neo4j-browser.md").read_text()
QUERIES = re.findall(r"^```cypher\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)
ASKED = "Make the kiln client patient"
PLAN = "# Retry three times\n\n## Steps\n\nWrite retry.py."
EDGES = """
    MATCH (a)-[e]->(b)
    RETURN type(e), coalesce(a.id, a.subject), coalesce(b.id, b.path, b.slug) ORDER BY type(e), a.id
"""


@pytest.fixture
def reopen(open_sqlite, empty_neo4j):
    return lambda: open_sqlite(store=neo4j_server.settings(empty_neo4j))


@pytest.fixture
def shop(reopen, tmp_path):
    """The plan is stored before its work is, as it is in a live conversation."""
    shop = Workshop(reopen(), tmp_path)
    shop.converse("first", ASKED, call("ExitPlanMode", "User has approved your plan.", plan=PLAN))
    committed = runs("git commit -m Retry", "[main 1a2b3c4] Retry")
    shop.converse("first", writes("src/retry.py", RETRY), writes("quillfish/a.py", "a"), committed)
    return shop


def rows(shop, text):
    return shop.grove.call("POST", "/v1/query", query=text)["rows"]


def test_the_manuals_queries_answer_their_questions(shop):
    [plan] = shop.grove.call("GET", "/v1/records", type="decision")["records"]
    queue = put("decision:queue", title="Queue requests", status="accepted")
    shop.grove.state(queue, link("decision:queue", "supersedes", plan["id"]), project="kiln")

    assert [rows(shop, query) for query in QUERIES] == [
        [["Retry three times", "superseded", plan["evidence"][0]["quote"], "agent"]],
        [[ASKED, ["1a2b3c4 Retry"]]],
        [["src/retry.py", "Retry three times", "Queue requests"]],
        [["kiln", "Retry three times", "first"]],
        [["quillfish/a.py", "src/retry.py", 1]],
    ]


def test_aliases_and_plain_attributes_are_properties_and_follow_the_record(shop):
    attributes = {"cone": 6, "tags": ["gas"], "status": "hot", "nested": {"a": 1}, "vast": 2**70}
    oven = put("system:oven", title="Oven", status="active", aliases=["Kiln 2"])
    shop.grove.direct(oven | {"attributes": attributes}, project="kiln")
    query = """MATCH (r:System {title: 'Oven'})
        RETURN r.aliases, r.cone, r.tags, r.attribute_status, r.nested, r.vast, r.status"""
    assert rows(shop, query) == [[["Kiln 2"], 6, ["gas"], "hot", None, None, "active"]]

    shop.grove.direct(put("system:oven", attributes={"cone": None}), project="kiln")

    assert rows(shop, query)[0][:3] == [["Kiln 2"], None, ["gas"]]


def test_an_older_store_gains_the_same_relationships(shop, reopen, empty_neo4j):
    live = sorted(rows(shop, EDGES))
    neo4j_server.cypher(empty_neo4j, "MATCH ()-[e]->() DELETE e")
    with shop.grove.memory.store.write() as tx:
        BUILT.on(tx.session).delete("built")

    reopen()

    assert sorted(rows(shop, EDGES)) == live
    kinds = {"QUOTES", "SAID_IN", "CONCERNS", "CHANGED", "IN_PROJECT", "REVISES"}
    assert kinds <= {kind for kind, *_ in live}


def test_forgetting_leaves_no_file_or_project_behind(shop):
    shop.grove.call("POST", "/v1/forget", matching="quillfish", confirm=True)
    assert rows(shop, "MATCH (f:GroveFile) RETURN f.path") == [["src/retry.py"]]
    assert len(rows(shop, QUERIES[0])) == len(rows(shop, QUERIES[3])) == 1

    shop.grove.call("POST", "/v1/forget", project="kiln", confirm=True)
    assert rows(shop, "MATCH (n:GroveFile|GroveProject) RETURN n") == []
