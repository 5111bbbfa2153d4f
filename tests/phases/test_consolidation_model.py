"""Consolidation with a scripted model, which proves the plumbing and never the quality."""

import pytest

from tests.phases.helpers import asked, ledger, links_of, observe, pattern, replying
from tests.support.grove import put, retract
from tests.support.model import claims, message

PATTERN = "atlas/pattern:exports-time-out-at-month-end"
DECISION = "atlas/decision:night"


@pytest.fixture
def grove(open_grove, model):
    return open_grove(model=model.settings | {"ask_name": "stronger"})


def timeouts(grove, *months, **more):
    return [observe(grove, month, f"The export timed out in {month}", **more) for month in months]


def test_a_pattern_is_derived_from_its_sources_and_names_its_run(grove, model):
    sources = timeouts(grove, "may", "june")
    model.always = claims(pattern(*sources))

    run = grove.run("consolidate")

    made = grove.get(PATTERN)
    assert (made.basis, made.standing, made.run) == ("derived", "current", run["id"])
    assert links_of(grove, PATTERN) == {(PATTERN, "derived_from", source) for source in sources}
    assert (run["model"], run["calls"], run["tokens"]) == ("stronger", 1, 100)
    assert run["looked_at"] == sources
    assert model.requests[0]["output_config"]["format"]["schema"]["required"] == ["claims"]


def test_one_conversation_or_one_directive_makes_no_pattern(grove, model):
    talk = timeouts(grove, "may", "june", conversation="c1")
    grove.direct(put("event:a", title="Export stalled"), put("event:b", title="Export hung"))
    model.always = claims(pattern(*talk), pattern("event:a", "event:b"), pattern(talk[0], talk[0]))

    run = grove.run("consolidate")

    assert (run["counts"], run["receipts"]) == ({"unsupported": 3}, [])


def test_a_pattern_grows_and_is_no_support_for_another(grove, model):
    model.always = claims(pattern(*timeouts(grove, "may", "june")))
    grove.run("consolidate")
    [july] = timeouts(grove, "july")
    model.always = claims(pattern(july), pattern(july, PATTERN, title="Exports are fragile"))

    run = grove.run("consolidate")

    assert run["counts"] == {"patterns_extended": 1, "written": 1, "unsupported": 1}
    assert len(links_of(grove, PATTERN)) == 3


def test_a_pattern_that_a_person_retracted_does_not_come_back_in_other_words(grove, model):
    sources = timeouts(grove, "may", "june")
    model.always = claims(pattern(*sources))
    grove.run("consolidate")
    grove.state(retract(PATTERN))
    [july] = timeouts(grove, "july")
    model.always = claims(pattern(*sources, title="Exports are slow"), pattern(*sources, july))

    assert grove.run("consolidate")["receipts"] == []


def test_the_model_finds_links_and_contradictions_but_settles_nothing(grove, model):
    grove.state(put(DECISION, title="Export at night", status="accepted"))
    grove.direct(put("decision:noon", title="Export at noon"), put("goal:fast", title="Fast days"))
    model.always = claims(
        {"kind": "contradiction", "records": [DECISION, "decision:noon"]},
        {"kind": "link", "records": [DECISION, "goal:fast"], "verb": "implements"},
        {"kind": "link", "records": ["goal:fast", DECISION], "verb": "supports"},
    )

    grove.run("consolidate")

    assert [item["outcome"] for item in grove.inbox()] == ["disputed"]
    assert links_of(grove, "goal:fast") == {(DECISION, "implements", "atlas/goal:fast")}
    assert (grove.get(DECISION).standing, grove.get(DECISION).revision) == ("current", 1)


@pytest.mark.parametrize(
    "bad",
    [
        pattern("observation:may", "birch/observation:april"),
        {"kind": "link", "records": ["observation:may", DECISION], "verb": "supersedes"},
        {"kind": "retract", "records": [DECISION]},
    ],
)
def test_a_reply_that_cites_the_unseen_or_overturns_a_person_changes_nothing(grove, model, bad):
    grove.state(put(DECISION, title="Export at night", status="accepted"))
    sources = timeouts(grove, "may", "june")
    timeouts(grove, "april", project="birch")
    model.always, written = claims(pattern(*sources), bad), ledger(grove)

    assert grove.run("consolidate")["outcome"] == "failed"

    assert ledger(grove) == written


def test_a_bad_reply_blocks_no_other_project_and_is_not_paid_for_for_ever(grove, model, clock):
    timeouts(grove, "may", "june")
    sources = timeouts(grove, "march", "april", project="birch")
    model.always = lambda r: message("Hello!") if "atlas" in str(r) else claims(pattern(*sources))

    runs = [grove.run("consolidate") for _ in range(4)]

    assert [run["calls"] for run in runs] == [2, 1, 1, 0]
    assert runs[0]["counts"]["patterns"] == 1
    assert not any("atlas" in str(r) and "birch" in str(r) for r in model.requests)
    assert [(f["phase"], f["attempts"]) for f in grove.failures()] == [("consolidate", 3)]
    clock.advance(hours=1)
    assert grove.memory.runner.tick("consolidate") is None
    model.always = claims()
    timeouts(grove, "july")
    assert (grove.run("consolidate")["outcome"], grove.failures()) == ("ok", [])


def test_a_source_that_changes_during_the_call_voids_the_conclusion(grove, model):
    sources = timeouts(grove, "may", "june")

    def meanwhile(_):
        grove.direct(retract(sources[0]))
        return claims(pattern(*sources))

    model.queued.append(meanwhile)

    run = grove.run("consolidate")

    assert (run["outcome"], run["calls"], run["receipts"]) == ("ok", 1, [])


def test_a_prompt_stays_bounded_and_a_new_model_takes_up_the_backlog(open_sqlite, model, clock):
    plain = open_sqlite()
    plain.direct(*(put(f"task:t{n}", title=f"Tune export {n}") for n in range(160)))
    plain.run("consolidate")
    grove = open_sqlite(model=model.settings)
    clock.advance(minutes=6)

    run = grove.memory.runner.tick("consolidate")

    assert (run.trigger, run.calls) == ("backlog", 10)
    assert max(len(asked(r)["changed"] + asked(r)["nearby"]) for r in model.requests) <= 56
    grove.direct(put("task:t7", status="done"))
    assert grove.run("consolidate")["calls"] == 1


def test_each_active_project_gets_one_summary_when_its_week_is_over(grove, model, clock):
    sources = timeouts(grove, "may", "june", "july")
    timeouts(grove, "march", project="birch")
    timeouts(grove, "spring", "summer", "winter", project="cedar")
    grove.direct(put("project:cedar", title="cedar", status="shelved"), project="cedar")
    model.always = replying("week", {"text": "Exports time out.", "records": sources[:2]})
    assert grove.run("consolidate")["receipts"] == []
    clock.advance(days=7)

    run = grove.memory.runner.tick("consolidate")

    summary = grove.get("document:week-2026-w39")
    assert (run.trigger, run.calls) == ("new week", 1)
    assert (summary.body, summary.basis, summary.run) == ("- Exports time out.", "derived", run.id)
    assert {link.to for link in summary.links} == {*sources[:2], "project:atlas"}
    clock.advance(days=7)
    assert grove.run("consolidate")["calls"] == 0


def test_a_small_models_prompts_fit_a_small_context(open_grove, model):
    grove = open_grove(model=model.settings | {"prompt": "short"})
    body = "The export timed out. " * 100
    grove.direct(*(put(f"event:e{n}", title=f"Export {n} timed out", body=body) for n in range(40)))
    grove.run("consolidate")
    grove.clock.advance(days=8)
    grove.run("consolidate")

    assert {"changed", "week"} <= {name for each in model.requests for name in asked(each)}
    assert max(len(str(each)) for each in model.requests) < 10_000
