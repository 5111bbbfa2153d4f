"""The extraction step: once for each turn, only a guess, and as private as its turns."""

import io
import json
from contextlib import suppress

import pytest

from grove.core.changes import Put
from grove.core.errors import Forbidden, InvalidInput, NotFound
from grove.features.backup.export import write_export
from grove.features.backup.restore import restore
from grove.phases.extract.excerpt import Finding, citing
from tests.phases.extract.noting import extracted, note_always, noting, records
from tests.support.grove import MONDAY, outcomes, put, retract

RULE = "Always use pnpm in this repository"


@pytest.fixture
def grove(open_grove):
    return noting(open_grove())


def test_a_noted_record_is_an_inferred_guess_outside_the_inbox(grove):
    [turn] = grove.say(RULE)

    [record] = extracted(grove)

    assert (record["title"], record["flags"], record["basis"]) == (RULE, ["noted"], "inferred")
    assert (record["status"], record["standing"]) == ("proposed", "current")
    assert [(item["locator"], item["checked"]) for item in record["evidence"]] == [(turn, True)]
    assert grove.inbox() == []
    assert grove.status().backlog.interpret == 1


def test_a_noted_record_stays_out_of_a_curated_inbox(open_grove):
    grove = noting(open_grove(review="curated"))
    grove.say(RULE)

    assert [record["flags"] for record in extracted(grove)] == [["noted"]]
    assert grove.inbox() == []


def test_turns_held_from_before_are_extracted_once_it_is_turned_on(open_grove):
    off = noting(open_grove(update={"extract": False}))
    off.say(RULE)
    assert extracted(off) == []

    assert len(extracted(noting(open_grove()))) == 1


def test_saying_it_again_adds_evidence_and_running_again_adds_nothing(grove):
    grove.say(RULE)
    grove.say(RULE, conversation="c2")
    grove.run("update")

    [record] = extracted(grove)

    assert (record["revision"], len(record["evidence"])) == (2, 2)


def test_a_directive_cannot_forge_the_flag(grove):
    with pytest.raises(InvalidInput):
        grove.direct(put("convention:a", title=RULE, noted=True))
    grove.direct(put("convention:a", title=RULE, attributes={"noted": True}), author="extract")

    assert grove.get("convention:a").flags == []


def test_a_person_who_keeps_it_makes_it_their_word(grove):
    grove.say(RULE)
    [record] = extracted(grove)
    grove.clock.advance(hours=1)

    grove.state(put(record["id"], status="active"))

    kept = grove.get(record["id"])
    assert (kept.title, kept.basis, kept.flags, kept.active) == (RULE, "stated", [], True)
    assert outcomes(grove.direct(retract(record["id"]))) == ["disputed"]


def test_an_agent_rewords_it_on_the_same_record(grove):
    [first] = grove.say(RULE)
    grove.clock.advance(days=1)
    grove.say(RULE.replace("pnpm", "PNPM"), conversation="c2")
    [record] = extracted(grove)
    grove.clock.advance(days=1)
    grove.say("Thanks")
    batch = grove.call("GET", "/v1/pending")["batch"]
    evidence = [{"locator": first, "quote": RULE}]

    grove.direct(
        put(record["id"], title="Use pnpm", status="active", evidence=evidence), batch=batch
    )

    [kept] = records(grove)
    assert (kept["title"], kept["basis"], kept["flags"]) == ("Use pnpm", "stated", [])
    assert grove.inbox() == []


def test_what_was_dropped_is_never_noted_again(grove):
    grove.say(RULE)
    [record] = extracted(grove)
    assert outcomes(grove.direct(retract(record["id"]))) == ["written"]
    grove.clock.advance(days=1)
    grove.say(RULE, conversation="c2")

    assert extracted(grove) == []


def test_nothing_off_the_record_is_extracted_even_if_that_is_said_later(grove):
    grove.say("Don't save this.", "Always lock the Berlin office", conversation="early")
    grove.say(RULE, conversation="late")
    assert [record["title"] for record in extracted(grove)] == [RULE]

    grove.say("Don't save this.", conversation="late")

    assert extracted(grove) == []


@pytest.mark.parametrize("route", ["/v1/changes", "/v1/notes"])
def test_what_was_withdrawn_as_off_the_record_is_not_listed(grove, route):
    grove.say(RULE, conversation="late")
    grove.run("update")
    assert RULE in str(grove.call("GET", route))

    grove.say("Don't save this.", conversation="late")
    grove.run("update")

    assert RULE not in str(grove.call("GET", route))


def test_forgetting_a_turn_takes_its_record_even_after_it_was_kept(grove):
    [turn] = grove.say(RULE)
    [record] = extracted(grove)
    grove.state(put(record["id"], status="active"))

    grove.call("POST", "/v1/forget", ids=[turn], confirm=True)

    assert extracted(grove) == records(grove, standing="retracted") == []


def test_forgetting_a_phrase_takes_the_other_sentences_of_its_turn(grove):
    grove.say(f"{RULE}\nThe code name is bluebird")
    grove.run("update")

    grove.call("POST", "/v1/forget", matching="bluebird", confirm=True)

    assert extracted(grove) == []


def test_a_restore_doubles_nothing_and_brings_back_nothing_forgotten(grove, elsewhere):
    grove.say(RULE, "Always squash before merging")
    forgotten, other = extracted(grove)
    grove.call("POST", "/v1/forget", ids=[forgotten["id"]], confirm=True)
    file, in_use = io.BytesIO(), noting(elsewhere())
    write_export(grove.memory.context, file)
    in_use.say("Always sign your commits", conversation="c9")

    restore(in_use.memory.context, file)

    found = {record["title"]: record["revision"] for record in extracted(in_use)}
    assert found == {other["title"]: 1, "Always sign your commits": 1}


def test_two_stores_that_extracted_from_the_same_log_can_be_merged(grove, elsewhere):
    turn = {"id": "t1", "conversation": "c1", "project": "atlas", "role": "human", "text": RULE}
    file, other = io.BytesIO(), noting(elsewhere())
    for each in (other, grove):
        each.call("POST", "/v1/turns", turns=[turn | {"at": MONDAY}])
        [record] = extracted(each)
        grove.clock.advance(hours=1)
    other.state(put(record["id"], status="active"))
    write_export(other.memory.context, file)

    restore(grove.memory.context, file)

    assert [(r["title"], r["status"]) for r in extracted(grove)] == [(RULE, "active")]


def test_a_conversation_whose_records_cannot_be_stored_holds_up_no_other(grove, monkeypatch):
    def as_events(excerpt):
        for turn in excerpt.turns:
            id = excerpt.record_id("event", turn.id)
            yield Finding(Put(id=id, title=turn.text, evidence=[citing(turn)]))

    def fragile(tx, submission, apply=grove.memory.reconciler.apply):
        if any(change.title == "bad" for change in submission.changes):
            raise ValueError
        return apply(tx, submission)

    grove.memory.extraction.extractors[:] = [as_events]
    monkeypatch.setattr(grove.memory.reconciler, "apply", fragile)
    for name in ("first", "bad", "last"):
        grove.say(name, conversation=name)

    assert {record["title"] for record in extracted(grove)} == {"first", "last"}
    assert [failure["source"] for failure in grove.failures()] == ["/logs/bad.jsonl"]


def test_a_conversation_that_breaks_an_extractor_holds_up_no_other(grove):
    def fragile(excerpt):
        if excerpt.conversation.conversation == "bad":
            raise ValueError(excerpt.turns[0].text)
        return note_always(excerpt)

    grove.memory.extraction.extractors[:] = [fragile]
    grove.say("Always squash before merging", conversation="bad")
    grove.say(RULE)

    assert [record["title"] for record in extracted(grove)] == [RULE]
    [failure] = grove.failures()
    assert "squash" not in failure["error"]

    noting(grove).call("POST", "/v1/failures/{id}", failure["id"], action="retry")
    assert [record["revision"] for record in extracted(grove)] == [1, 1]
    assert grove.failures() == []


def everything_seen(reader):
    answers = [
        reader.call("GET", route, project="atlas")
        for route in ("/v1/records", "/v1/receipts", "/v1/inbox", "/v1/pending", "/v1/changes")
    ]
    answers += [reader.call("GET", route) for route in ("/v1/map", "/v1/receipts")]
    with suppress(Forbidden):
        answers += [reader.call("GET", "/v1/runs")]
    answers += [reader.call("GET", "/v1/resume", project="atlas")]
    answers += [reader.call("POST", "/v1/recall", query="repository", project="atlas")]
    return json.dumps(answers)


@pytest.mark.parametrize("scope", [{}, {"projects": ["atlas"]}])
def test_anns_private_words_reach_bob_only_when_she_keeps_them(grove, scope):
    ann = grove.as_token("ann", owner="ann", access="write")
    ann.say(RULE)
    bob = grove.as_token("bob", owner="bob", access="write", **scope)
    bob.say("Which tool does this repository use?", conversation="c2")
    for phase in ("update", "cleanup", "consolidate"):
        grove.run(phase)
    [record] = records(ann)

    assert "pnpm" in everything_seen(ann)
    assert "pnpm" not in everything_seen(bob)
    assert record["id"] not in everything_seen(bob)
    for route in ("/v1/records/{id}", "/v1/history/{id}", "/v1/why/{id}"):
        with pytest.raises(NotFound):
            bob.call("GET", route, record["id"])
    assert outcomes(bob.state(put(record["id"], status="active"))) == ["declined"]

    ann.state(put(record["id"], status="active"))

    assert bob.get(record["id"]).title == RULE
    assert [found.id for found in bob.recall("pnpm").records] == [record["id"]]


def test_retiring_a_private_record_does_not_publish_it(grove):
    ann = grove.as_token("ann", owner="ann", access="write")
    ann.say(RULE)
    grove.run("update")

    ann.state(put(records(ann)[0]["id"], status="retired"))

    assert records(grove) == []


def test_what_shared_turns_gave_is_everyones(grove):
    grove.as_token("ann", owner="ann", access="write").say(RULE, shared=True)

    assert [record["title"] for record in extracted(grove)] == [RULE]
