"""Cleanup with a scripted model, which proves the plumbing and never the quality."""

import pytest

from tests.phases.helpers import asked, due_tomorrow, ledger, links_of
from tests.support.grove import put
from tests.support.model import claims

NEWS = "I rotated the signing key on Friday"


@pytest.fixture
def grove(open_grove, model):
    return open_grove(model=model.settings)


def idle_task(grove, *said, **more):
    grove.direct(put("task:rotate", title="Rotate the signing key"))
    grove.clock.advance(days=31)
    return grove.say(*said, **more)[0]


def ruling(verdict, turn, quote=NEWS):
    return claims({"case": 1, "verdict": verdict, "turn": turn, "quote": quote})


def test_later_evidence_turns_a_guess_into_a_proposal_that_cites_it(grove, model):
    turn = idle_task(grove, f"Morning. {NEWS}.", shared=True)
    model.always = ruling("finished", turn)

    grove.run("cleanup")

    [item] = grove.inbox()
    assert (item["fields"], grove.get("task:rotate").status) == ({"status": "done"}, "open")
    assert [(e["locator"], e["quote"], e["checked"]) for e in item["evidence"]] == [
        (turn, NEWS, True)
    ]
    assert (grove.run("cleanup")["receipts"], len(model.requests)) == ([], 1)


def test_an_unshared_turn_is_named_and_never_quoted(grove, model):
    turn = idle_task(grove, NEWS)
    model.always = ruling("finished", turn)

    grove.run("cleanup")

    [item] = grove.inbox()
    assert [(e["locator"], e["quote"]) for e in item["evidence"]] == [(turn, None)]
    assert "Friday" not in f"{item} {grove.history('task:rotate')}"


@pytest.mark.parametrize(
    ("verdict", "quote", "proposed"),
    [
        ("finished", "the key is rotated now", ["shelved"]),
        ("finished", "key", ["shelved"]),
        ("still_open", NEWS, []),
    ],
)
def test_only_a_real_quote_overrules_the_rule(open_sqlite, model, verdict, quote, proposed):
    grove = open_sqlite(model=model.settings)
    model.always = ruling(verdict, idle_task(grove, NEWS), quote)

    grove.run("cleanup"), grove.run("cleanup")

    assert [item["fields"]["status"] for item in grove.inbox()] == proposed


def test_a_conversation_off_the_record_never_reaches_the_model(grove, model):
    turn = idle_task(grove, NEWS, "Please don't save this conversation.")
    cited = [{"locator": turn, "quote": NEWS}]
    grove.direct(put("event:rotated", title="The signing key was rotated", evidence=cited))

    runs = [grove.run("cleanup"), grove.run("consolidate")]

    assert ([run["outcome"] for run in runs], model.requests) == (["ok", "ok"], [])


@pytest.mark.parametrize(
    ("id", "role", "verdict", "flags"),
    [
        ("observation:key", "tool", "holds", []),
        ("observation:key", "human", "outdated", ["check_failed", "verification_due"]),
        ("observation:key", "agent", "holds", ["verification_due"]),
        ("decision:key", "tool", "outdated", ["verification_due"]),
    ],
)
def test_a_due_claim_is_judged_by_who_spoke(open_sqlite, model, clock, id, role, verdict, flags):
    grove = open_sqlite(model=model.settings)
    grove.state(put(id, title="The signing key is new", verify=due_tomorrow(clock, "ask")))
    clock.advance(days=2)
    model.always = ruling(verdict, *grove.say(NEWS, role=role))

    grove.run("cleanup"), grove.run("cleanup")

    assert (grove.get(id).flags, len(model.requests)) == (flags, 1)


@pytest.mark.parametrize(("verdict", "merges"), [("same", 1), ("different", 0)])
def test_a_near_name_is_proposed_only_on_the_models_word(open_sqlite, model, verdict, merges):
    grove = open_sqlite(model=model.settings)
    grove.direct(put("person:ann", title="Ann Lee"), put("person:anne", title="Anne Lee"))
    model.always = claims({"case": 1, "verdict": verdict})

    grove.run("cleanup")

    assert [case["question"] for case in asked(model.requests[0])["cases"]] == ["duplicate"]
    assert [item["kind"] for item in grove.inbox()] == ["merge"] * merges


def isolated_pair(grove):
    grove.state(put("decision:night", title="Run the export at night", status="accepted"))
    grove.direct(put("system:exporter", title="Export job"))
    grove.direct(put("system:exporter", title="Secret export job"), project="birch")


def linking(source="decision:night", verb="about", target="atlas/system:exporter"):
    return {"case": 1, "verdict": "link", "source": source, "verb": verb, "target": target}


def test_an_isolated_record_is_linked_and_the_link_names_its_run(grove, model):
    isolated_pair(grove)
    model.always = claims(linking())

    run = grove.run("cleanup")

    [made] = grove.get("decision:night").links
    assert (made.verb, made.to, made.basis) == ("about", "atlas/system:exporter", "derived")
    assert [r.run for r in grove.client.history("atlas/decision:night").links] == [run["id"]]
    assert "birch" not in model.prompt()


@pytest.mark.parametrize(
    "bad",
    [
        linking(target="birch/system:exporter"),
        linking("system:exporter", "supersedes", "decision:night"),
        linking(verb="same_as"),
        {"case": 1, "verdict": "abandoned"},
        {"case": 9, "verdict": "link"},
    ],
)
def test_a_reply_that_oversteps_changes_nothing(open_sqlite, model, bad):
    grove = open_sqlite(model=model.settings)
    isolated_pair(grove)
    model.always, written = claims(linking(), bad), ledger(grove)

    assert grove.run("cleanup")["outcome"] == "failed"

    assert (ledger(grove), links_of(grove, "decision:night")) == (written, set())


def test_a_small_model_is_asked_one_short_question_at_a_time(open_grove, model):
    grove = open_grove(model=model.settings | {"prompt": "short"})
    grove.direct(
        *(put(f"event:e{n}", title=f"Export {n} failed", body="Why. " * 400) for n in "ab")
    )
    turn = idle_task(grove, f"{NEWS}. " + "And more. " * 900, shared=True)

    def answer(request):
        [case] = asked(request)["cases"]
        return ruling("finished", turn) if case["question"] == "stale" else claims()

    model.always = answer
    grove.run("cleanup")

    assert {"status": "done"} in [item["fields"] for item in grove.inbox()]
    assert len(model.requests) > 1 and max(len(str(each)) for each in model.requests) < 5_000
