"""Roundabout ways in which a guess could take the place of what a person said."""

import pytest

from tests.support.grove import FRIDAY, MONDAY, THURSDAY, TUESDAY, WEDNESDAY, outcomes, put, retract
from tests.support.model import claims

DECISION = "decision:retries"


@pytest.fixture
def grove(open_sqlite, clock):
    clock.now = FRIDAY
    return open_sqlite()


def test_a_dated_repeat_does_not_open_a_field_to_guesses(grove):
    grove.state(put(DECISION, status="accepted", attributes={"n": 3}, valid_from=MONDAY))
    grove.direct(put(DECISION, attributes={"n": 3}, valid_from=TUESDAY))

    assert outcomes(grove.direct(put(DECISION, attributes={"n": 10}))) == ["disputed"]
    assert grove.get(DECISION).attributes == {"n": 3}


@pytest.mark.parametrize(
    ("record", "status", "later", "review"),
    [
        ("document:plan", "accepted", {"status": "draft", "valid_from": WEDNESDAY}, "auto"),
        ("convention:tabs", "active", {"valid_to": WEDNESDAY}, "auto"),
        ("blocker:api", "open", {"status": "cleared", "valid_from": WEDNESDAY}, "curated"),
    ],
)
def test_a_dated_repeat_does_not_outlast_a_persons_change(
    open_sqlite, clock, record, status, later, review
):
    clock.now = FRIDAY
    grove = open_sqlite(review=review)
    grove.state(put(record, status=status, valid_from=MONDAY))
    grove.direct(put(record, status=status, valid_from=THURSDAY))
    grove.state(put(record, **later))

    found = grove.get(record)
    assert (found.status, found.valid_to) == (later.get("status", status), later.get("valid_to"))


def test_a_correction_that_changes_nothing_takes_nothing_away(grove):
    grove.state(
        put(DECISION, title="Three", status="accepted", evidence=[{"quote": "three it is"}])
    )
    grove.direct(
        put(DECISION, corrects=1), put(DECISION, status="accepted", aliases=["r"], corrects=1)
    )

    record = grove.get(DECISION)
    assert (record.basis, record.evidence[0].quote, record.aliases) == (
        "stated",
        "three it is",
        ["r"],
    )


@pytest.mark.parametrize(
    ("guess", "waiting"),
    [
        (retract(DECISION), 0),
        (put(DECISION, valid_to="2026-10-01"), 1),
        (put(DECISION, title="Ten", valid_from="2026-10-01"), 1),
    ],
)
def test_an_earlier_guess_does_not_hide_a_later_decision(grove, clock, guess, waiting):
    grove.direct(put(DECISION, title="Three"))
    grove.direct(guess)
    grove.state(put(DECISION, status="accepted"))
    clock.advance(days=30)

    record = grove.get(DECISION)
    assert (record.title, record.active, len(grove.inbox())) == ("Three", True, waiting)


def test_an_old_quote_does_not_overturn_a_newer_word(grove):
    def quoting(words, **fields):
        return put(DECISION, basis="stated", evidence=[{"quote": words}], **fields)

    grove.say("retry three times", at=MONDAY)
    grove.say("no, never retry", at=WEDNESDAY)
    first = grove.direct(
        quoting("retry three times", status="accepted"), quoting("retry three times", body="3")
    )
    second = grove.direct(quoting("no, never retry", status="rejected"))
    stale = grove.direct(quoting("retry three times", status="accepted"))

    assert outcomes(first) + outcomes(second) + outcomes(stale) == ["written"] * 3 + ["disputed"]
    assert grove.get(DECISION).status == "rejected"


def test_a_project_cannot_shadow_a_shared_convention(grove):
    grove.state(put("convention:indent", title="Use tabs", status="active", shared=True))

    assert outcomes(grove.direct(put("atlas/convention:indent", title="Use spaces"))) == [
        "disputed"
    ]
    assert grove.get("convention:indent").title == "Use tabs"


def test_what_a_model_adds_to_a_persons_prose_is_only_proposed(open_sqlite, model):
    grove = open_sqlite(model=model.settings)
    grove.state(put(DECISION, status="accepted"))
    model.always = claims(
        {"op": "put", "id": DECISION, "status": "rejected", "quote": "never said"}
    )

    receipt = grove.connection.write(
        {"project": "atlas", "text": "Lunch is at noon"}, by_person=True
    )
    assert (outcomes(receipt), grove.get(DECISION).status) == (["proposed"], "accepted")


@pytest.mark.parametrize(
    "change", [put(DECISION, status="rejected"), put(DECISION, title="Ten"), retract(DECISION)]
)
def test_the_quote_behind_a_decision_cannot_be_reused_against_it(grove, change):
    grove.say("retry three times")
    quoting = {"basis": "stated", "evidence": [{"quote": "retry three times"}]}
    grove.direct(put(DECISION, title="Three", status="accepted", **quoting))

    assert outcomes(grove.direct(change | quoting)) == ["disputed"]
