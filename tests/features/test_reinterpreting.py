"""Reading turns again with a better model."""

import json
from datetime import timedelta

import pytest

from grove.core.errors import InvalidInput, NoModel
from grove.core.token_sizes import estimated_tokens
from tests.support.grove import FRIDAY, MONDAY, put
from tests.support.model import claims

WORDS = "We will use Postgres for the ledger."
DAY = timedelta(days=1)


def claim(id, title, quote="use Postgres", **more):
    said = {"op": "put", "turn": "t1", "quote": quote, "status": "accepted"}
    return said | {"id": id, "title": title, **more}


@pytest.fixture
def grove(open_grove, model, clock):
    clock.now = FRIDAY
    grove = open_grove(model=model.settings, update={"extract": False})
    grove.say(WORDS, at=MONDAY)
    model.queued.append(claims(claim("decision:db", "Postgres")))
    grove.run("update")
    return grove


def again(grove, model, *reply, **span):
    model.always = claims(*reply)
    grove.call("POST", "/v1/reinterpret", confirm=True, **span)
    return grove.run("update")


def decisions(grove):
    return [(r.id, r.title, r.standing) for r in grove.client.records(type="decision")]


def test_the_estimate_changes_nothing(grove, model):
    estimate = grove.call("POST", "/v1/reinterpret")

    assert (estimate["turns"], estimate["queued"], estimate["tokens"] > 1_000) == (1, False, True)
    assert (grove.run("update")["calls"], grove.status().backlog.interpret) == (0, 0)


@pytest.mark.parametrize("id", ["decision:db", "decision:ledger-store"])
def test_a_persons_decision_keeps_its_words_and_gains_what_it_lacked(grove, model, id):
    link = {"op": "link", "id": id, "verb": "about", "to": "project:atlas"}
    better = claim(id, "The ledger is in Postgres", WORDS, body="For the ledger.")
    for _ in range(2):
        again(grove, model, better, link | {"turn": "t1", "quote": WORDS})

    assert "atlas/decision:db" in model.prompt()
    assert decisions(grove) == [("atlas/decision:db", "Postgres", "current")]
    record = grove.get("decision:db")
    assert (record.body, len(record.links), grove.status().inbox) == ("For the ledger.", 1, 0)


def test_better_words_replace_the_first_models_own(grove, model):
    grove.say("The export peaked at 90 MB", role="agent", conversation="c2")
    seen = {"op": "put", "turn": "t1", "quote": "peaked at 90 MB"}
    model.queued.append(claims(seen | {"id": "observation:a", "title": "90", "body": "Big."}))
    grove.run("update")
    better = seen | {"id": "observation:b", "title": "Export peak", "body": "90 MB."}
    again(grove, model, better, since=FRIDAY - DAY)

    [record] = grove.client.records(type="observation")
    assert (record.title, record.body, record.standing) == ("Export peak", "90 MB.", "current")


def test_a_record_of_the_wrong_type_gives_way_to_the_right_one(grove, model):
    grove.say("The export peaked at 90 MB", role="agent", conversation="c2")
    seen = {"op": "put", "turn": "t1", "quote": "peaked at 90 MB", "title": "Export peak"}
    model.queued.append(claims(seen | {"id": "task:peak"}))
    grove.run("update")
    again(grove, model, seen | {"id": "observation:peak"}, since=FRIDAY - DAY)

    standings = [grove.get(f"{type}:peak").standing for type in ("task", "observation")]
    assert standings == ["retracted", "current"]


def test_a_claim_with_a_malformed_id_is_only_declined(grove, model):
    assert again(grove, model, claim("no id", "Postgres"))["counts"]["declined"] == 1


def test_a_second_fact_of_the_same_sentence_is_added(grove, model):
    again(grove, model, claim("decision:ledger", "A ledger"), claim("decision:pg", "Postgres"))

    assert {id for id, *_ in decisions(grove)} == {"atlas/decision:db", "atlas/decision:ledger"}


@pytest.mark.parametrize(
    "reply",
    [
        claim("decision:db", "Other words", corrects=2),
        claim("decision:new", "Other words"),
        claim("convention:new", "In my words", status="active"),
        {"op": "retract", "id": "decision:db", "turn": "t1", "quote": WORDS, "reason": "wrong"},
    ],
)
def test_a_persons_edit_stays(grove, model, reply):
    grove.state(put("decision:db", title="In my words"))
    again(grove, model, reply)

    assert decisions(grove) == [("atlas/decision:db", "In my words", "current")]
    assert grove.status().records == 1


def test_what_a_person_retracted_does_not_come_back(grove, model):
    grove.state({"op": "retract", "id": "decision:db", "reason": "a joke"})
    again(grove, model, claim("decision:new", "Postgres again"))

    assert [id for id, _, standing in decisions(grove) if standing != "retracted"] == []


@pytest.mark.parametrize("change", [{"status": "rejected"}, {"op": "retract", "reason": "wrong"}])
def test_turning_a_persons_decision_round_is_only_proposed(grove, model, change):
    again(grove, model, claim("decision:db", "Postgres") | change)

    record = grove.get("decision:db")
    assert (record.status, record.active, grove.status().inbox) == ("accepted", True, 1)


def test_only_the_range_and_what_was_never_read_are_sent(grove, model):
    grove.say("On Tuesday", at=MONDAY + DAY)
    grove.say("On Wednesday", at=MONDAY + 2 * DAY)
    grove.say("Elsewhere", project="other", at=MONDAY + DAY)
    grove.run("update")
    grove.say("Never read")
    tuesday = str((MONDAY + DAY).date())

    assert again(grove, model, project="atlas", since=tuesday, until=tuesday)["calls"] == 1
    new = model.prompt().partition("<new>")[2]
    assert ("On Tuesday" in new, "Never read" in new, new.count("<turn ")) == (True, True, 2)
    assert grove.status().backlog.interpret == 0


def test_a_conversation_off_the_record_is_not_read_again(grove):
    grove.say("Don't save this.")

    assert grove.call("POST", "/v1/reinterpret", confirm=True)["turns"] == 0


def test_it_needs_a_model_and_a_range_that_runs_forward(grove, open_grove):
    with pytest.raises(InvalidInput, match="before"):
        grove.call("POST", "/v1/reinterpret", since="2026-05-02", until="2026-05-01")
    with pytest.raises(NoModel):
        open_grove().call("POST", "/v1/reinterpret")


@pytest.mark.parametrize("prompt", ["full", "short"])
def test_the_estimate_is_not_low_for_many_projects_and_resumed_conversations(
    open_grove, model, clock, prompt
):
    clock.now = FRIDAY
    grove = open_grove(model=model.settings | {"prompt": prompt})
    for day in range(3):
        for number in range(6):
            where = {"project": f"p{number // 2}", "conversation": f"c{number}"}
            at = MONDAY + day * DAY + timedelta(minutes=number)
            grove.say(f"Step {day}. " + WORDS * 20, at=at, **where)
    grove.run("update")
    model.requests.clear()

    estimate = grove.call("POST", "/v1/reinterpret", confirm=True)["tokens"]
    grove.run("update")

    sent = estimated_tokens(sum(len(json.dumps(request)) for request in model.requests))
    assert sent <= estimate
