"""The memory agent and prose directives, against a scripted server."""

import pytest

from grove.core.errors import BadReply, ModelOutage, NoModel
from grove.features.ask.asker import MAX_CALLS
from tests.support.grove import FRIDAY, THURSDAY, link, outcomes, put
from tests.support.model import claims, error, message, tool_call


@pytest.fixture
def grove(open_grove, model):
    grove = open_grove(model=model.settings | {"ask_name": "stronger"})
    grove.direct(
        put("decision:retry", title="Retry with backoff"),
        put("system:queue", title="Queue"),
        put("task:unrelated", title="Paint the shed", status="open"),
        link("decision:retry", "constrains", "system:queue"),
    )
    grove.direct(put("task:secret", title="Retry the merger"), project="other")
    return grove


def results(model):
    return model.requests[-1]["messages"][-1]["content"][0]


def test_a_question_takes_one_call_and_keeps_only_real_citations(grove, model):
    model.always = message(
        "Back off [decision:retry] [atlas/task:unrelated]. See [docs](x) [other/task:secret]."
    )
    answer = grove.client.ask("How do we retry?", project="atlas")

    assert answer.answer == "Back off [atlas/decision:retry]. See [docs](x)."
    assert (answer.citations, answer.model) == (["atlas/decision:retry"], "stronger")
    assert (len(model.requests), "merger" in model.prompt()) == (1, False)


def test_what_a_tool_retrieved_can_be_cited_and_is_read_at_the_questions_time(grove, model, clock):
    clock.now = FRIDAY
    grove.direct(put("task:unrelated", status="done"))
    model.queued += [tool_call("get", id="task:unrelated"), message("Open [atlas/task:unrelated].")]

    answer = grove.client.ask("What else?", project="atlas", known_at=THURSDAY)
    assert answer.citations == ["atlas/task:unrelated"]
    assert ("open" in results(model)["content"], "done" in results(model)["content"]) == (
        True,
        False,
    )


def test_every_tool_answers_and_none_leaves_the_project(grove, model):
    [turn] = grove.say("We tried fixed delays first")
    asked = {
        "search": ({"query": "fixed delays"}, turn),
        "neighbours": ({"id": "system:queue"}, "atlas/decision:retry"),
        "history": ({"id": "decision:retry"}, "rev 1"),
        "turns": ({"id": turn}, "fixed delays"),
        "get": ({"id": "other/task:secret"}, "no record"),
        "remember": ({"text": "x"}, "no such tool"),
    }
    for name, (arguments, expected) in asked.items():
        model.queued += [tool_call(name, **arguments), message("Done.")]
        grove.client.ask("Anything?", project="atlas")
        assert expected in results(model)["content"]


def test_the_loop_is_bounded(grove, model):
    model.always = tool_call("search", query="more")

    with pytest.raises(BadReply, match="no answer"):
        grove.client.ask("How do we retry?")
    assert len(model.requests) == MAX_CALLS


def test_with_no_model_ask_is_recall_and_prose_shows_the_structured_form(grove, open_grove):
    plain = open_grove()
    answer = plain.client.ask("retry", project="atlas")

    assert (answer.model, answer.answer) == (None, plain.recall("retry").text)
    assert "atlas/decision:retry" in answer.citations
    with pytest.raises(NoModel, match='"op": "put"'):
        plain.client.remember("We chose Postgres")


def test_prose_goes_through_the_same_rules_and_replays_without_a_call(grove, model):
    grove.say("Use Postgres for the ledger, please")
    said = {"op": "put", "turn": "person", "title": "T", "status": "accepted"}
    model.always = claims(
        said | {"id": "decision:db", "quote": "Use Postgres for the ledger"},
        said | {"id": "decision:cache", "quote": "and Redis for the cache"},
    )
    directive = {"project": "atlas", "operation_id": "op-1"}
    directive["text"] = 'Ann said "Use Postgres for the ledger and Redis for the cache".'

    assert outcomes(grove.client.direct(directive)) == ["written", "proposed"]
    assert (grove.client.direct(directive).replayed, len(model.requests)) == (True, 1)


@pytest.mark.parametrize(
    ("reply", "raised"), [(error(503), ModelOutage), (message("Sure!"), BadReply)]
)
def test_prose_that_the_model_fails_on_gets_an_error_and_no_receipt(grove, model, reply, raised):
    model.always = reply
    receipts = grove.call("GET", "/v1/receipts")

    with pytest.raises(raised):
        grove.client.remember("We chose Postgres", project="atlas")
    assert grove.call("GET", "/v1/receipts") == receipts
