"""A turn's details go wherever its words go, under the same rules."""

from tests.features.backup.story import exported, restore
from tests.support.grove import MONDAY

ANSWER = {
    "kind": "answer",
    "agent": "codex",
    "question": "Which queue carries the invoices?",
    "options": [{"label": "Kafka"}, {"label": "Both", "description": "Until the move is over"}],
    "picked": True,
    "failed": False,
}


def turns(grove):
    return grove.call("GET", "/v1/turns", project="atlas")["turns"]


def test_only_the_details_that_are_set_are_given(grove):
    grove.say("Both", detail=ANSWER)
    grove.say("Thanks")

    assert [turn.get("detail") for turn in turns(grove)] == [ANSWER, None]


def test_details_survive_export_and_restore(grove, elsewhere):
    grove.say("Both", detail=ANSWER)
    other = elsewhere()

    restore(other, exported(grove))

    assert [turn["detail"] for turn in turns(other)] == [ANSWER]


def test_an_answer_is_found_by_its_question(grove):
    grove.say("Both", detail=ANSWER)

    assert [turn.text for turn in grove.recall("queue for invoices").turns] == ["Both"]


def test_details_are_redacted(grove):
    todos = [{"text": "Tell <private>Ann</private>", "status": "pending"}]
    grove.say("ran", role="tool", detail={"command": "DB_PASSWORD=h7Kq92xLw0 make", "todos": todos})

    [turn] = turns(grove)
    assert turn["detail"] == {
        "command": "DB_PASSWORD=[REDACTED] make",
        "todos": [{"text": "Tell ", "status": "pending"}],
    }


def test_a_phrase_that_is_only_in_a_detail_is_forgotten_for_good(grove, clock):
    grove.say("Both", detail=ANSWER)
    clock.advance(hours=1)

    grove.call("POST", "/v1/forget", matching="the move is over", confirm=True)
    grove.say("Both", detail=ANSWER, at=MONDAY, conversation="copy")

    assert b"move is over" not in exported(grove)
