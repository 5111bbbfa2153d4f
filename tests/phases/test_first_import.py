"""Interpreting much history at once: its order, its cost, and one bad conversation."""

from datetime import timedelta

import pytest

from grove.store.kinds import StoredEntries
from tests.support.grove import FRIDAY, MONDAY, put
from tests.support.model import claims, error, message

DAY = timedelta(days=1)


@pytest.fixture
def grove(open_grove, model, clock):
    clock.now = FRIDAY
    return open_grove(model=model.settings, update={"extract": False})


@pytest.fixture
def lite(open_sqlite, model, clock):
    clock.now = FRIDAY
    return open_sqlite(model=model.settings, update={"extract": False})


def new_in(request):
    return request["messages"][0]["content"].partition("<new>")[2]


def in_order_read(model, *words):
    read = "".join(map(new_in, model.requests))
    return sorted(words, key=read.index)


def test_a_projects_small_conversations_go_in_one_call_oldest_first(grove, model):
    grove.say("The VPN works now", conversation="later", at=MONDAY + DAY)
    grove.say("The VPN is down", conversation="earlier", at=MONDAY)
    vpn = {"op": "put", "id": "blocker:vpn", "title": "VPN"}
    model.always = claims(
        vpn | {"turn": "t1", "quote": "is down", "status": "open"},
        vpn | {"turn": "t2", "quote": "works now", "status": "cleared"},
    )

    assert grove.run("update")["calls"] == 1
    assert (grove.get("blocker:vpn").status, grove.status().backlog.interpret) == ("cleared", 0)


def test_an_open_blocker_is_shown_whatever_words_end_it(lite, model):
    lite.direct(put("blocker:vpn", title="The VPN is down", status="open"))
    lite.direct(*(put(f"task:t{number}", title="Other work") for number in range(20)))
    lite.say("I can reach staging again")
    lite.run("update")

    assert "atlas/blocker:vpn" in model.prompt()


def test_a_resumed_conversation_is_read_round_the_one_between(grove, model):
    grove.say("first", conversation="long", at=MONDAY)
    grove.say("third", conversation="long", at=MONDAY + 2 * DAY)
    grove.say("fourth", conversation="last", at=MONDAY + 3 * DAY)
    grove.say("second", conversation="between", at=MONDAY + DAY)
    grove.run("update")

    order = ["first", "second", "third", "fourth"]
    assert in_order_read(model, *order) == order


def test_later_history_waits_for_earlier_history_that_has_just_come(lite, model, clock):
    lite.say("later", conversation="later", at=MONDAY + DAY)
    clock.advance(seconds=45)
    lite.say("earlier", conversation="earlier", at=MONDAY)
    clock.advance(seconds=45)
    assert lite.memory.runner.tick("update") is None

    clock.advance(seconds=45)
    lite.memory.runner.tick("update")
    assert in_order_read(model, "later", "earlier") == ["earlier", "later"]


@pytest.mark.parametrize("status", [500, 503])
@pytest.mark.parametrize("failures", [1, 3])
def test_an_outage_does_not_change_the_order(lite, model, status, failures):
    for day, word in enumerate(["first", "second", "third"]):
        lite.say(word, conversation=word, at=MONDAY + day * DAY)
    model.queued += [error(status)] * failures
    for _ in range(failures):
        lite.run("update")
    model.requests.clear()
    lite.run("update")

    assert in_order_read(model, "third", "second", "first") == ["first", "second", "third"]


def test_projects_and_owners_are_never_packed_together(grove, model):
    grove.say("Ours, in atlas")
    grove.say("Ours, elsewhere", project="other")
    grove.as_token("bob", access="write").say("Bob's own", conversation="c2")
    grove.run("update")

    assert [new_in(request).count("<turn ") for request in model.requests] == [1, 1, 1]


@pytest.mark.parametrize(
    "fault", [message(stop_reason="refusal"), error(400, "Bad text")], ids=["refusal", "400"]
)
def test_a_bad_conversation_in_a_pack_stops_only_itself(grove, model, fault):
    model.always = lambda request: fault if "poison" in new_in(request) else claims()
    for word in ("fine", "poison", "good"):
        grove.say(word, conversation=word)
    grove.run("update")

    [failure] = grove.failures()
    assert (failure["source"], grove.status().backlog.interpret) == ("/logs/poison.jsonl", 1)


def test_a_conversation_that_breaks_the_server_lets_the_others_by(lite, model):
    model.always = lambda request: error(500) if "poison" in new_in(request) else claims()
    for word in ("poison", "fine", "good"):
        lite.say(word, conversation=word)
    for _ in range(4):
        lite.run("update")

    assert lite.status().backlog.interpret == 1


def test_a_permanent_400_is_not_tried_for_ever(lite, model, clock):
    model.always = error(400, "Unsupported parameter")
    lite.say("Use Postgres")
    for _ in range(8):
        clock.advance(hours=1)
        lite.memory.runner.tick("update")

    [failure] = lite.failures()
    assert (len(model.requests), failure["next_retry"]) == (3, None)


def test_when_every_request_is_refused_the_phase_stops_and_names_the_settings(lite, model):
    model.always = error(400, "Unsupported parameter")
    for number in range(30):
        lite.say("Use Postgres", conversation=f"c{number}")
    report = lite.run("update")

    assert (report["outcome"], report["calls"]) == ("paused", 11)
    assert "GROVE_MODEL__ settings" in report["error"]


def test_a_declined_claim_is_charged_to_its_own_conversation(lite, model):
    lite.say("fine", conversation="fine")
    lite.say("misquoted", conversation="misquoted")
    model.always = claims({"op": "put", "id": "task:a", "turn": "t2", "quote": "never said"})
    lite.run("update")

    assert [failure["source"] for failure in lite.failures()] == ["/logs/misquoted.jsonl"]


def test_only_the_last_of_the_tool_output_is_sent(lite, model):
    lite.say("Fix the build")
    lite.say(*[f"step {number} " + "x" * 1_000 for number in range(200)], role="tool")
    lite.say("It is fixed", role="agent")
    lite.run("update")

    [request] = model.requests
    assert (new_in(request).count("<turn "), "step 199" in new_in(request)) == (3, True)


def test_what_has_nothing_new_costs_no_call(grove, model):
    grove.say("ls → a b", role="tool")
    grove.say("/clear", conversation="c2", detail={"kind": "command"})
    report = grove.run("update")

    assert (report["calls"], report["counts"]["skipped_turns"]) == (0, 2)
    assert grove.status().backlog.interpret == 0


def test_choosing_a_batch_reads_only_the_front_of_the_queue(lite, monkeypatch, clock):
    lite.say("Use Postgres")
    with lite.memory.store.write() as tx:
        [thread] = tx.threads.all()
        later = thread.model_copy(update={"waiting_from": FRIDAY + DAY})
        tx.threads.put_many(
            {f"k{n}": later.model_copy(update={"key": f"k{n}"}) for n in range(999)}
        )
    clock.advance(minutes=2)
    loaded, load = [], StoredEntries._load

    def counting(self, query, **parameters):
        found = load(self, query, **parameters)
        loaded.extend(found)
        return found

    monkeypatch.setattr(StoredEntries, "_load", counting)
    with lite.memory.store.read() as tx:
        assert lite.memory.runner._due("update", tx, None) == "new turns"
    assert lite.call("GET", "/v1/pending", digest=True)["turns"]
    assert len(loaded) < 300
