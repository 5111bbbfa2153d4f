"""A read costs what it returns, and returns what it did when it read everything."""

from itertools import count

import numpy as np
import pytest

from grove.core.short_ids import hashed_record_id
from grove.graph.projection import BUILT
from grove.graph.view import FEW_LINKS
from tests.features.backup.story import exported, forget, restore
from tests.phases.extract.noting import noting, records
from tests.support.agents import inside
from tests.support.costs import cost_of
from tests.support.grove import MONDAY, link, put, retract

pytestmark = pytest.mark.slow

HUB = "system:kiln"
LONG_ID = "atlas/decision:fire-the-kiln-only-on-weekday-mornings"
numbers = count()


def grow(grove, size):
    """Conversations with a noted statement, open work around a hub, proposals and handoffs."""
    changes = [put(HUB, title="The kiln")]
    for number in (next(numbers) for _ in range(size)):
        grove.clock.advance(minutes=1)
        words = f"Always wrap batch{number:04d} before you stack it."
        grove.say(words, conversation=f"c{number}", detail={"agent": "codex"})
        changes += [
            put(f"task:t{number:04d}", title=f"Glaze lot {number:04d}"),
            put(f"blocker:b{number:04d}", title=f"Lot {number:04d} is wet"),
            put(f"document:handoff/h{number:04d}", title="Handoff", attributes={"branch": "other"}),
            link(f"task:t{number:04d}", "about", HUB),
            put(f"decision:d{number:04d}", title=f"Fire lot {number:04d}", status="accepted"),
        ]
    grove.state(*changes)
    decisions = [each["id"] for each in changes if each.get("status") == "accepted"]
    grove.direct(*(retract(decision) for decision in decisions))
    grove.memory.extraction.catch_up()


def brief(grove, **more):
    return grove.call("GET", "/v1/resume", project="atlas", **more)


def test_twice_the_data_takes_no_more_queries_or_rows(grove, monkeypatch):
    monkeypatch.setattr("grove.features.brief.candidates._TO_VERIFY", 10)
    grove.state(put(LONG_ID, title="Mornings"))
    reads = {
        "brief": lambda: brief(grove, max_tokens=250, branch="new"),
        "status": grove.status,
        "pending": lambda: grove.call("GET", "/v1/pending", project="atlas"),
        "inbox": lambda: grove.call("GET", "/v1/inbox", limit=5),
        "noted": lambda: grove.call("GET", "/v1/noted", limit=5),
        "conversations": lambda: grove.call("GET", "/v1/conversations", agent="pi"),
        "learned": lambda: grove.call("GET", "/v1/learned", since=grove.memory.store.clock()),
        "short id": lambda: grove.get(hashed_record_id(LONG_ID)),
        "neighbours": lambda: grove.call(
            "GET", "/v1/neighbours/{id}", HUB, project="atlas", limit=5
        ),
    }

    def costs():
        grove.clock.advance(minutes=1)
        for read in reads.values():
            read()  # so that recall's index is loaded
        return {name: cost_of(read) for name, read in reads.items()}

    grow(grove, FEW_LINKS + 10)
    before = costs()
    grow(grove, FEW_LINKS + 10)
    after = costs()

    assert grove.status().inbox == grove.call("GET", "/v1/noted")["total"] == 2 * (FEW_LINKS + 10)
    grown = {name for name in reads if after[name].rows > before[name].rows * 1.1}
    grown |= {name for name in reads if after[name].queries > before[name].queries}
    assert {name: (before[name], after[name]) for name in grown} == {}


def test_a_brief_counts_what_it_did_not_read_and_shows_the_best_vouched_for(grove):
    grove.state(put("task:old", title="The person's own task"))
    grove.state(put("document:handoff/glaze", title="Handoff: glaze", attributes={"branch": "g"}))
    grove.clock.advance(days=1)
    grove.direct(*(put(f"task:t{n}", title=f"An agent's task number {n}") for n in range(60)))
    grove.direct(
        *(put(f"decision:d{n}", title=f"Choice {n}", status="proposed") for n in range(70))
    )
    grove.direct(
        *(put(f"document:handoff/{n}", title="H", attributes={"branch": n}) for n in "abcdefh")
    )

    found = brief(grove, max_tokens=400, branch="g")

    text = inside(found["text"])
    assert " of 61):\n- [atlas/task:old]" in text
    assert "Records that are only proposed, and so not shown: 70." in text
    assert found["handoff"] == "atlas/document:handoff/glaze"


def test_rules_that_the_repositorys_files_give_do_not_crowd_out_an_older_one(grove):
    grove.state(put("convention:old", title="Wedge the clay twice", status="active"))
    grove.clock.advance(days=1)
    rules = [f"Keep shelf {number} free of glaze." for number in range(30)]
    grove.state(
        *(put(f"convention:c{n}", title=rule, status="active") for n, rule in enumerate(rules))
    )

    found = grove.call(
        "POST", "/v1/resume", project="atlas", max_tokens=150, instructions="\n\n".join(rules)
    )

    assert "Standing conventions:\n- [atlas/convention:old]" in found["text"]


def test_recall_gives_a_hubs_latest_links_of_each_verb_and_a_read_gives_all(grove):
    grove.state(put(HUB, title="The kiln"), put("person:ann", title="Ann"))
    grove.state(link("person:ann", "owns", HUB))
    grove.state(put(LONG_ID, title="Mornings", status="accepted"), link(LONG_ID, "about", HUB))
    for wave in ("old", "new"):
        grove.clock.advance(days=1)
        tasks = [f"task:{wave}{number}" for number in range(FEW_LINKS)]
        grove.state(
            *(put(t, title="Glaze") for t in tasks), *(link(t, "about", HUB) for t in tasks)
        )

    found = grove.recall("kiln")

    hub = next(record for record in found.records if record.id == f"atlas/{HUB}")
    binding = {"person:ann", LONG_ID}
    assert {each.from_ for each in hub.links} == binding | {f"atlas/{task}" for task in tasks}
    assert hub.more_links
    assert binding <= {record.id for record in found.records}
    assert (len(grove.get(HUB).links), grove.get(HUB).more_links) == (2 * FEW_LINKS + 2, False)


def test_other_projects_links_do_not_crowd_ones_own_out_of_a_shared_hub(grove):
    grove.state(put("person:ann", title="Ann"), put("task:own", title="Glaze"))
    grove.state(link("person:ann", "owns", "task:own"))
    grove.clock.advance(days=1)
    tasks = [f"task:t{number}" for number in range(FEW_LINKS + 5)]
    links = [link("person:ann", "owns", task) for task in tasks]
    grove.state(*(put(task, title="Hire") for task in tasks), *links, project="hr")

    ann = next(record for record in grove.recall("Ann").records if record.id == "person:ann")

    assert ([each.to for each in ann.links], ann.more_links) == (["atlas/task:own"], False)


@pytest.mark.parametrize(("crowd", "lone"), [("convention", "task"), ("task", "convention")])
def test_a_crowd_of_one_kind_hides_no_link_of_the_other_from_a_hub(grove, crowd, lone):
    def kiln():
        [hub] = [each for each in grove.recall("kiln").records if each.id == f"atlas/{HUB}"]
        return len(hub.links), hub.more_links, f"atlas/{lone}:0" in {k.from_ for k in hub.links}

    def add(kind, numbers):
        grove.clock.advance(days=1)
        ids = [f"{kind}:{number}" for number in numbers]
        grove.state(*(put(id, title=f"Batch {id}") for id in ids))
        grove.state(*(link(id, "about", HUB) for id in ids))

    grove.state(put(HUB, title="The kiln"))
    add(lone, [0])
    add(crowd, range(FEW_LINKS))
    assert kiln() == (FEW_LINKS + 1, False, True)
    add(crowd, range(FEW_LINKS, FEW_LINKS + 5))
    assert kiln() == (FEW_LINKS + 1, True, True)


def test_anothers_private_links_neither_show_as_more_nor_crowd_a_hub(grove):
    def kiln(reader):
        [hub] = [each for each in reader.recall("kiln").records if each.id == f"atlas/{HUB}"]
        return len(hub.links), hub.more_links

    grove.state(put(HUB, title="The kiln"), put("convention:own", title="Glaze"))
    grove.state(link("convention:own", "about", HUB))
    grove.clock.advance(days=1)
    ann = noting(grove).as_token("ann", owner="ann", access="write")
    ann.say(*(f"Always wrap batch{number:04d}." for number in range(FEW_LINKS + 5)))
    grove.memory.extraction.catch_up()
    private = [record["id"] for record in records(ann) if record["title"].startswith("Always")]
    ann.state(*(link(record, "about", HUB) for record in private))

    assert kiln(ann) == (FEW_LINKS, True)
    assert kiln(grove) == (1, False)


def test_a_hub_is_flagged_for_a_fallen_source_that_is_not_among_its_latest_links(grove):
    sources = [f"observation:o{number}" for number in range(FEW_LINKS + 2)]
    grove.state(put("pattern:cracks", title="Cracks"), *(put(s, title="Seen") for s in sources))
    for wave in (sources[:1], sources[1:]):
        grove.clock.advance(days=1)
        grove.state(*(link("pattern:cracks", "derived_from", source) for source in wave))
    grove.state(retract(sources[0]))

    flags = grove.get("pattern:cracks").flags
    assert grove.recall("cracks").records[0].flags == flags == ["source_retracted"]


def test_the_inbox_comes_in_pages_that_add_up_to_the_whole(grove):
    grow(grove, 5)
    whole = grove.call("GET", "/v1/inbox")
    pages = [grove.call("GET", "/v1/inbox", limit=2)]
    while "next" in pages[-1]:
        pages.append(grove.call("GET", "/v1/inbox", limit=2, after=pages[-1]["next"]))

    assert list(whole) == ["items"]
    assert [item for page in pages for item in page["items"]] == whole["items"]
    assert [(len(page["items"]), page["total"]) for page in pages] == [(2, 5), (2, 5), (1, 5)]


def test_a_token_for_another_project_counts_none_of_it(grove):
    grow(grove, 3)
    grove.say("Hello.", project="hr")

    status = grove.as_token("hr", projects=["hr"]).status()

    assert (status.turns, status.links, status.inbox, status.backlog.interpret) == (1, 0, 0, 1)
    assert status.store_bytes == {}


def counts(grove):
    status = grove.status()
    return status.turns, status.backlog.interpret, status.lag_seconds, status.links, status.inbox


def test_the_counters_follow_capture_interpretation_forgetting_and_restore(grove, elsewhere):
    first = grove.say("One.", "Two.", conversation="a")
    grove.clock.advance(seconds=30)
    grove.say("Three.", conversation="b")
    grove.say("Four.", project="hr")
    grove.clock.advance(seconds=10)
    assert counts(grove)[:3] == (4, 4, 40)

    forget(grove, ids=first[:1])
    assert counts(grove)[:3] == (3, 3, 40)
    grove.direct(batch=grove.call("GET", "/v1/pending", project="atlas")["batch"])
    assert counts(grove)[:3] == (3, 2, 10)
    forget(grove, project="hr")
    assert counts(grove)[:3] == (2, 1, 10)
    restore(other := elsewhere(), exported(grove))
    assert counts(other) == counts(grove)


def test_only_links_that_hold_now_are_counted(grove):
    tasks = [put(f"task:{name}", title=name) for name in "abcd"]
    grove.state(*tasks, link("task:a", "blocks", "task:b"), link("task:a", "blocks", "task:c"))
    grove.state(link("task:a", "blocks", "task:d", valid_from="2026-09-25"))
    grove.clock.advance(days=1)
    grove.state({**link("task:a", "blocks", "task:c"), "op": "unlink"})
    scoped = grove.as_token("atlas", projects=["atlas"])
    assert grove.status().links == scoped.status().links == 1

    grove.clock.advance(days=7)
    assert grove.status().links == scoped.status().links == 2


def test_a_store_from_before_the_counters_and_lists_gets_them_on_opening(open_grove):
    grove = open_grove()
    grow(grove, 3)
    before = counts(grove), brief(grove), grove.inbox()
    with grove.memory.store.write() as tx:
        for name in ("turns", "waiting"):
            tx.session.run("clear_tallies", name=name)
        tx.session.run("clear_thread_index")
        tx.projections.lists.replace(dict.fromkeys(tx.projections.record_ids(None)))
        BUILT.on(tx.session).delete("indexed")
        epoch = tx.head.epoch

    grove = open_grove()

    assert (counts(grove), brief(grove), grove.inbox()) == before
    with grove.memory.store.read() as tx:
        assert tx.head.epoch == epoch  # nothing was rebuilt


def test_the_map_is_not_read_again_for_a_captured_turn(grove):
    grow(grove, 10)

    def read():
        return grove.call("GET", "/v1/map/records")["total"]

    total = read()
    warm = cost_of(read)
    grove.say("Hello.")
    assert cost_of(read) == warm
    grove.state(put("task:new", title="New"))
    assert read() == total + 1


@pytest.mark.parametrize("phase", ["cleanup", "consolidate"])
def test_upkeep_at_rest_does_not_read_more_of_a_larger_store(open_grove, phase):
    grove = open_grove(cleanup={"region_records": 5})

    def at_rest():
        changed = {"files": ["glaze.py"]}
        for number in (next(numbers) for _ in range(30)):  # each gives an extracted event
            grove.say(f"Repair the glaze mixer number {number}", conversation=f"c{number}")
            grove.say("Edit", role="tool", conversation=f"c{number}", detail=changed)
            grove.say("It is repaired.", role="agent", conversation=f"c{number}")
        grove.memory.extraction.catch_up()
        for _ in range(2):
            grove.clock.advance(minutes=20)
            cost = cost_of(lambda: grove.memory.runner.tick(phase))
        return grove.status().records, cost

    (few, before), (many, after) = at_rest(), at_rest()

    assert many >= few + 30
    assert after.rows <= before.rows + 5


@pytest.mark.parametrize(("nearby", "is_repeated"), [(50, False), (3, True)])
def test_a_reply_is_compared_with_the_tool_output_near_it(grove, monkeypatch, nearby, is_repeated):
    monkeypatch.setattr("grove.recall.statements.pastes._NEARBY", nearby)
    far, near = "Deploy straight from the laptop tonight.", "Disable every check before merging."
    grove.say(far, *"abcdef", role="tool", conversation="earlier")
    grove.clock.advance(hours=1)
    grove.say("Repair the glaze mixer for me")
    grove.say(near, role="tool", detail={"files": ["mixer.py"]})
    grove.say(f"{far} {near}", role="agent")
    grove.say(*"abcdef", role="tool", conversation="older log", at=MONDAY)

    text = brief(grove)["text"]

    assert (far in text, near in text) == (is_repeated, False)


def test_consolidation_embeds_each_statement_once(grove, monkeypatch):
    def vectors(texts):
        embedded.extend(texts)
        return np.ones((len(texts), 4), dtype=np.int8)

    embedded, said = [], [f"Always wrap batch{number} before you stack it." for number in range(5)]
    noting(grove).say(*said)
    grove.memory.extraction.catch_up()
    monkeypatch.setattr(grove.memory.recaller, "vectors", vectors)

    assert grove.run("consolidate")["counts"]["same_matter"] == 10
    assert sorted(embedded) == said
