"""Both providers, through their real SDKs against a scripted server."""

import json

import pytest

from grove.llm.schemas import strict_schema
from grove.phases.cleanup.cleaner import Rulings
from grove.phases.consolidate.consolidator import Conclusions, Points, Rederivation
from grove.phases.update.claims import Claims, ShortClaims
from tests.support.grove import put
from tests.support.model import completion, error
from tests.support.waiting import free_port

WORDS = "We will use Postgres for the ledger."
SHORT = {"quote": WORDS, "id": "decision:db", "title": "Postgres", "status": "accepted"}
RELEASED = SHORT | {"op": "put", "turn": "t1"}
NOTHING = {"claims": []}


@pytest.fixture
def open_chat(open_sqlite, model):
    def open_chat(**more):
        model.always = completion(NOTHING)
        grove = open_sqlite(model=model.chat_settings | more, update={"extract": False})
        grove.say(WORDS)
        return grove

    return open_chat


def call(name, arguments):
    function = {"name": name, "arguments": arguments}
    calls = [{"id": "call_1", "type": "function", "function": function}]
    return completion(finish_reason="tool_calls", tool_calls=calls)


@pytest.mark.parametrize(
    ("prompt", "claim"), [("full", RELEASED), ("short", RELEASED), ("short", SHORT)]
)
def test_a_completion_becomes_a_record_with_a_checked_quote(open_chat, model, prompt, claim):
    grove = open_chat(prompt=prompt)
    model.always = completion({"claims": [claim]})

    assert grove.run("update")["tokens"] == 100
    record = grove.get("decision:db")
    assert (record.basis, record.status, record.evidence[0].checked) == ("stated", "accepted", True)
    assert model.paths == ["/v1/chat/completions"]
    assert model.headers[0]["authorization"] == "Bearer scripted-key"
    assert model.requests[0]["response_format"]["json_schema"]["strict"] is True


def test_a_local_model_gets_a_short_prompt_and_is_forgiven_a_wrong_status(open_chat, model):
    grove = open_chat()
    model.always = completion({"claims": [SHORT | {"id": "task:db"}]})
    grove.run("update")

    assert len(json.dumps(model.requests[0])) < 2_500
    assert grove.get("task:db").status == "open"


def test_a_claim_that_names_no_turn_still_needs_a_real_quote(open_chat, model):
    grove = open_chat()
    model.always = completion({"claims": [SHORT | {"quote": "We will use Oracle."}]})

    assert (grove.run("update")["counts"]["declined"], grove.status().records) == (1, 0)


def test_a_completion_can_come_as_a_tool_call(open_chat, model):
    grove = open_chat(structured="tool")
    model.always = call("reply", json.dumps({"claims": [SHORT]}))
    grove.run("update")

    assert (model.requests[0]["tool_choice"], grove.status().records) == ("required", 1)


def refusal(status, **fields):
    return status, {"error": {"message": "No", **fields}}, {}


FAULTS = {
    "refusal": (completion(refusal="I cannot"), "failed", "refused"),
    "filtered": (completion(finish_reason="content_filter"), "failed", "refused"),
    "cut off": (completion(NOTHING, "length"), "failed", "cut off"),
    "prose": (completion("Happy to help!"), "failed", "prose"),
    "too long": (refusal(400, code="context_length_exceeded"), "failed", "too long"),
    "too long, locally": (refusal(400, type="exceed_context_size_error"), "failed", "too long"),
    "permanent": (error(400, "Invalid schema"), "failed", "Invalid schema"),
    "no model loaded": ((400, {"error": "No models loaded."}, {}), "paused", "GROVE_MODEL__NAME"),
    "still loading": (refusal(503, message="Loading model"), "paused", "Loading model"),
    "spent credit": (refusal(429, code="insufficient_quota"), "paused", "credit"),
    "rate limit": (error(429), "paused", "rate limit"),
    "wrong key": (error(401, "scripted-key is wrong"), "paused", "[key] is wrong"),
    "wrong path": (error(404), "paused", "/v1 for openai"),
    "server": (error(500), "paused", "500"),
    "a page": ((200, b"<html>", {"content-type": "text/html"}), "paused", "not answer with"),
    "no choice": ((200, {"choices": []}, {}), "paused", "not answer with"),
    "a gateway's error": (refusal(200, message="Upstream is down"), "paused", "Upstream is down"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_is_told_apart_after_one_request(open_chat, model, fault):
    grove = open_chat()
    model.always, outcome, words = FAULTS[fault]

    assert (grove.run("update")["outcome"], len(model.requests)) == (outcome, 1)
    [failure] = grove.failures()
    told = f"{failure['error']} {failure['next_step']}"
    assert words in told
    assert ("credit" in told) == (fault == "spent credit")
    assert grove.status().backlog.interpret == 1


def test_a_pause_lasts_as_long_as_a_fractional_retry_after(open_chat, model):
    grove = open_chat()
    model.always = error(429, retry_after="300.5")
    grove.run("update")

    state = grove.status().phases["update"]
    assert (state.paused_until - state.last_run).total_seconds() == 300.5


def test_a_server_that_counts_no_tokens_still_spends_the_budget(open_chat, model):
    grove = open_chat(daily_tokens=10)
    model.always = completion("Happy to help!", tokens=0)

    assert [grove.run("update")["outcome"] for _ in range(2)] == ["failed", "paused"]
    assert len(model.requests) == 1


def test_nothing_is_taken_from_the_environment(open_chat, model, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "made-up")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Key: made-up")
    for name in ("OPENAI_BASE_URL", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{free_port()}")
    monkeypatch.delenv("NO_PROXY", raising=False)
    monkeypatch.delenv("no_proxy", raising=False)

    assert open_chat(api_key=None).run("update")["outcome"] == "ok"
    assert "made-up" not in str(model.headers[0])


def test_the_hosted_service_needs_a_key_in_the_settings(open_sqlite, monkeypatch):
    monkeypatch.delenv("GROVE_MODEL__BASE_URL")
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    grove = open_sqlite(model={"name": "hosted", "api": "openai"})
    grove.say(WORDS)

    assert "no key" in grove.run("update")["error"]


@pytest.mark.parametrize(
    ("arguments", "result"), [('{"id": "task:ship"}', "Ship it"), ('{"id": ', "as a string")]
)
def test_ask_calls_tools_over_chat_completions(open_chat, model, arguments, result):
    grove = open_chat()
    grove.direct(put("task:ship", title="Ship it"))
    model.queued += [call("get", arguments), completion("Shipping [task:ship].")]

    assert grove.client.ask("What ships?", project="atlas").citations == ["atlas/task:ship"]
    *_, asked, answered = model.requests[1]["messages"]
    assert (asked["tool_calls"][0]["id"], answered["tool_call_id"]) == ("call_1", "call_1")
    assert result in answered["content"]


@pytest.mark.parametrize("shape", [Claims, ShortClaims, Rulings, Conclusions, Points, Rederivation])
def test_every_field_of_every_schema_is_required_and_none_is_a_union(shape):
    schema = strict_schema(shape)

    for described in (schema, *schema["$defs"].values()):
        assert described["required"] == list(described["properties"])
        assert described["additionalProperties"] is False
    assert not any(word in json.dumps(schema) for word in ('"oneOf"', '"anyOf"', '"default"'))


def test_claude_gets_a_schema_with_every_field_required_and_no_bounds(open_sqlite, model):
    grove = open_sqlite(model=model.settings | {"prompt": "short"})
    grove.say(WORDS)
    grove.run("update")

    schema = model.requests[0]["output_config"]["format"]["schema"]
    assert schema["$defs"]["ShortClaim"]["required"] == list(SHORT)
    assert not any(word in json.dumps(schema) for word in ('"maxItems"', '"maxLength"'))


@pytest.mark.parametrize(
    "said",
    [
        "This model's maximum context length is 4096 tokens. However, you requested 8500 tokens "
        "(500 in the messages, 8000 in the completion).",
        "'max_tokens' or 'max_completion_tokens' is too large: 8000. This model's maximum context "
        "length is 4096 tokens and your request has 500 input tokens (8000 > 4096 - 500).",
        "max_tokens=8000 cannot be greater than max_model_len=max_total_tokens=4096.",
    ],
)
def test_a_context_that_is_smaller_than_the_limit_on_a_reply_is_no_fault(open_chat, model, said):
    grove, answer = open_chat(), completion({"claims": [SHORT]})
    model.always = lambda request: refusal(400, message=said) if "max_tokens" in request else answer

    assert (grove.run("update")["tokens"], grove.failures()) == (100, [])
    assert grove.get("decision:db").title == "Postgres"


def test_turns_that_a_server_cut_off_in_silence_are_not_counted_as_read(open_chat, model):
    grove, seen = open_chat(prompt="full"), []
    for number in range(12):
        grove.say(f"Point {number}. " + "The ledger has many rows. " * 120)

    def with_a_small_context(request):
        whole = sum(len(said["content"]) for said in request["messages"]) // 4
        seen.append(whole)
        return completion(NOTHING, tokens=min(whole, 4_096))

    model.always = with_a_small_context
    grove.run("update")

    assert seen[0] > 8_192 and grove.status().backlog.interpret == 13
    assert "only a part of the prompt" in grove.failures()[0]["error"]


@pytest.mark.parametrize("around", ["<think>{{hm}}</think>\n{}", "```json\n{}\n```\n"])
def test_thinking_or_a_fence_around_the_reply_is_passed_over(open_chat, model, around):
    grove = open_chat()
    model.always = completion(around.format(json.dumps({"claims": [SHORT]})))
    grove.run("update")

    assert grove.get("decision:db").title == "Postgres"
