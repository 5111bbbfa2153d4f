"""Rule 10, on both stores."""

import json
import subprocess

import pytest

from grove.core.errors import InvalidInput, NotFound
from grove.graph.projection import rebuild
from tests.support.grove import FRIDAY, MONDAY, TUESDAY, link, log_line, put
from tests.support.neo4j_server import cypher

SAID = "The launch goes under the codename Quillfish until May."


def forget(grove, **request):
    return grove.call("POST", "/v1/forget", confirm=True, **request)


def quoting(quote):
    return {"basis": "stated", "evidence": [{"quote": quote}]}


def everything_stored(grove):
    """Every file of a SQLite home, or every property in Neo4j."""
    settings = grove.memory.settings
    if settings.store.uri:
        query = "MATCH (n) OPTIONAL MATCH (n)-[l]->() RETURN properties(n) AS n, properties(l) AS l"
        return str(cypher(settings.store.uri, query)).lower().encode()
    return bytes_in(settings.home).lower()


def bytes_in(folder):
    # In another process, since closing a file here would drop this one's locks on it.
    files = [str(path) for path in folder.rglob("*") if path.is_file()]
    return subprocess.run(["cat", *files], capture_output=True, check=True).stdout


@pytest.fixture
def logs(tmp_path):
    (tmp_path / "logs").mkdir()
    lines = log_line(SAID, timestamp="2026-09-21T08:00:00Z") + log_line("Ship the banner on Friday")
    (tmp_path / "logs" / "a.jsonl").write_text(lines)
    return tmp_path / "logs"


@pytest.fixture
def knowing(open_grove, logs, clock):
    grove = open_grove(watch=[logs])
    grove.run("update")
    grove.direct(
        put(
            "decision:launch",
            title="Launch in May",
            status="accepted",
            **quoting("the codename Quillfish"),
        ),
        put("system:quillfish-site", title="The site"),
        put("task:logo", title="Draw a quillfish"),
        put("blocker:legal", title="Legal review", status="open"),
        put("task:banner", title="Banner", **quoting("Ship the banner")),
        put("document:terms", title="Terms", status="signed", body="On QUILLFISH"),
        link("task:banner", "about", "system:quillfish-site"),
        link("blocker:legal", "blocks", "task:banner", reason="quillfish is a trademark"),
        link("task:banner", "about", "task:no-quillfish"),
        operation_id="op-1",
    )
    clock.now = TUESDAY
    grove.direct(
        put(
            "blocker:legal",
            status="cleared",
            body="Quillfish is free",
            attributes={"quillfish": 1, "case": 7},
        )
    )
    return grove


def test_it_only_lists_until_confirmed(knowing):
    listed = knowing.call("POST", "/v1/forget", matching="quillfish")

    assert listed["records"] == ["atlas/system:quillfish-site", "atlas/task:logo"]
    assert (listed["confirmed"], listed["counts"]["turns"]) == (False, 1)
    assert (knowing.status().turns, knowing.status().records) == (2, 6)
    with pytest.raises(InvalidInput, match="say what to forget"):
        forget(knowing)


def test_forgotten_text_is_nowhere_and_stays_gone_when_its_log_is_read_again(knowing, logs):
    assert b"quillfish" in everything_stored(knowing)
    answer = forget(knowing, matching="quillfish")
    (logs / "a.jsonl").rename(logs / "moved.jsonl")
    (logs / "older.jsonl").write_text(
        log_line("quillfish again", conversation="c0", timestamp="2026-01-01T00:00Z")
    )
    knowing.run("update")

    assert b"quillfish" not in everything_stored(knowing) + json.dumps(answer).lower().encode()
    assert [turn.text for turn in knowing.client.turns()] == ["Ship the banner on Friday"]
    found = knowing.recall("quillfish", known_at=MONDAY.replace(hour=12))
    assert (found.records, found.turns, knowing.status().backlog.interpret) == ([], [], 1)


def test_what_did_not_hold_the_text_stays_as_it_was(knowing):
    forget(knowing, matching="quillfish")

    blocker, decision = knowing.get("blocker:legal"), knowing.get("decision:launch")
    assert (blocker.status, blocker.body, blocker.attributes) == (
        "cleared",
        "[forgotten]",
        {"case": 7},
    )
    assert (decision.status, decision.evidence) == ("accepted", [])
    assert [k.from_ for k in knowing.get("task:banner").links] == ["atlas/blocker:legal"]
    before = list(knowing.client.records()), knowing.inbox()
    with knowing.memory.store.write() as tx:
        rebuild(tx, knowing.memory.ontology)
    assert (list(knowing.client.records()), knowing.inbox()) == before


def test_a_forgotten_word_can_be_said_anew(knowing, clock):
    forget(knowing, matching="quillfish")
    clock.now = FRIDAY
    knowing.say("Quillfish is public now")

    assert [turn.text for turn in knowing.recall("quillfish").turns] == ["Quillfish is public now"]


def test_forgetting_a_record_takes_its_links_and_its_past(knowing):
    forget(knowing, ids=["blocker:legal"], project="atlas")

    with pytest.raises(NotFound):
        knowing.get("blocker:legal", known_at=MONDAY.replace(hour=12))
    assert [k.verb for k in knowing.get("task:banner").links] == ["about"]
    assert b"legal" not in everything_stored(knowing)
    with pytest.raises(NotFound, match="no turn"):
        forget(knowing, ids=["mistyped"])


def test_forgetting_a_conversation_takes_what_was_learned_from_it(knowing):
    knowing.say("Unrelated", conversation="c2")
    forget(knowing, conversation="c1")
    knowing.say("More of the same conversation", conversation="c1")

    assert [turn.text for turn in knowing.client.turns()] == ["Unrelated"]
    ids = {record.id for record in knowing.client.records()}
    assert "atlas/blocker:legal" in ids
    assert ids.isdisjoint({"atlas/decision:launch", "atlas/task:banner"})


def test_forgetting_a_project_leaves_the_others_and_the_people_they_use(knowing):
    knowing.direct(
        put("person:ann", title="Ann", reason="met on quillfish"), put("person:bob", title="Bob")
    )
    knowing.direct(put("task:x", title="X"), link("person:ann", "owns", "task:x"), project="other")
    forget(knowing, project="atlas")

    assert [(r.id, len(r.links)) for r in knowing.client.records()] == [
        ("other/task:x", 1),
        ("person:ann", 1),
    ]
    assert knowing.status().turns == 0
    assert b"quillfish" not in everything_stored(knowing)


def test_forgetting_by_age_keeps_a_record_that_something_newer_speaks_of(knowing):
    forget(knowing, before="2026-09-22")

    assert [(r.id, r.title) for r in knowing.client.records()] == [
        ("atlas/blocker:legal", "Legal review")
    ]
    assert knowing.status().turns == 0


def test_retention_drops_old_turns_that_no_record_quotes(open_grove, logs, clock):
    grove = open_grove(watch=[logs], capture={"retention_days": 30})
    grove.run("update")
    grove.direct(put("task:banner", title="Banner", **quoting("Ship the banner")))
    clock.advance(days=31)
    grove.say("Recent", conversation="c2")

    assert grove.run("cleanup")["counts"]["expired_turns"] == 1
    (logs / "a.jsonl").rename(logs / "moved.jsonl")
    grove.run("update")
    assert [turn.text for turn in grove.client.turns()] == ["Ship the banner on Friday", "Recent"]


def test_a_quote_that_came_before_its_turn_goes_with_the_conversation(grove):
    words = "we pick quillfish because Bob is leaving"
    grove.direct(
        put("decision:name", title="Pick quillfish", **quoting(words)),
        put("task:a", title="A", evidence=[{"quote": words}]),
    )
    grove.say(f"So {words}.")
    forget(grove, conversation="c1")

    assert [record.id for record in grove.client.records()] == ["atlas/task:a"]
    assert b"leaving" not in everything_stored(grove)


def test_a_log_with_no_times_or_ids_cannot_bring_the_text_back_by_a_rewrite(open_grove, logs):
    lines = [json.dumps({"role": "user", "content": text}) + "\n" for text in ("hello", SAID)]
    (logs / "a.jsonl").write_text("".join(lines))
    grove = open_grove(watch=[logs])
    grove.run("update")
    forget(grove, matching="quillfish")
    (logs / "a.jsonl").write_text(lines[1])
    grove.run("update")

    assert [turn.text for turn in grove.client.turns()] == ["hello"]


def test_what_was_derived_from_a_forgotten_record_goes_with_it(grove):
    source = "atlas/event:dismissal"
    cited = [{"locator": source, "quote": "Bob was dismissed"}]
    grove.direct(
        put(source, title="Bob was dismissed"),
        put("document:week", title="This week", body="Someone was dismissed.", basis="derived"),
        put("task:hire", title="Hire", evidence=cited),
        link("document:week", "derived_from", source),
        link("task:hire", "derived_from", source),
    )
    forget(grove, ids=[source])

    assert [record.id for record in grove.client.records()] == ["atlas/task:hire"]
    assert b"dismiss" not in everything_stored(grove)


@pytest.mark.parametrize(
    ("phrase", "holding", "innocent"),
    [
        ("C++", "Use C++ here", "Plan C it is"),
        ("刺鱼", "代号是刺鱼计划", "鱼刺"),
        ("zorb", "ZORB_prod", "z orb"),
    ],
)
def test_an_earlier_turn_is_kept_out_by_just_the_text_that_was_forgotten(
    open_sqlite, phrase, holding, innocent
):
    grove = open_sqlite()
    forget(grove, matching=phrase)
    grove.say(holding, innocent, at="2026-01-01")

    assert [turn.text for turn in grove.client.turns()] == [innocent]


def test_forgetting_finds_a_name_in_a_key_and_brings_back_no_old_title(open_sqlite):
    grove = open_sqlite()
    grove.direct(
        {"op": "put", "type": "task", "title": "Call O'Gerenuk"}, put("task:b", title="Old")
    )
    grove.direct(put("task:call-o-gerenuk", title="Call"), put("task:b", title="Pay O'Gerenuk"))
    forget(grove, matching="O'Gerenuk")

    assert [(r.id, r.title) for r in grove.client.records()] == [("atlas/task:b", "[forgotten]")]
