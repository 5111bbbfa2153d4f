"""What happens downstream when a source is retracted, corrected or reinstated."""

import pytest

from tests.phases.helpers import asked, ledger, links_of, observe, pattern, replying
from tests.support.grove import link, put, retract
from tests.support.model import claims

PATTERN, GOAL = "atlas/pattern:exports-time-out-at-month-end", "atlas/goal:fast-exports"
MAY = "atlas/observation:may"


@pytest.fixture
def derive(open_grove, model):
    """Derives a pattern, and rests a person's goal on it. Returns a Grove with no model."""

    def derived(*months):
        grove = open_grove(model=model.settings)
        sources = [observe(grove, month, f"The export timed out in {month}") for month in months]
        model.queued.append(claims(pattern(*sources)))
        grove.run("consolidate")
        grove.state(put(GOAL, title="Be quick"), link(GOAL, "derived_from", PATTERN))
        return open_grove()

    return derived


def reinstate(id):
    return {"op": "reinstate", "id": id, "reason": "it was so after all"}


def downstream(grove):
    return [(record.standing, record.flags) for record in map(grove.get, (PATTERN, GOAL))]


CLEAR = [("current", [])] * 2
FLAGGED = [("current", ["source_retracted"])] * 2


def test_a_retraction_flags_two_steps_down_and_reinstating_clears_them(derive):
    grove = derive("may", "june")

    grove.direct(retract(MAY))
    assert downstream(grove) == FLAGGED

    grove.direct(reinstate(MAY))
    assert downstream(grove) == CLEAR


def test_too_little_support_retracts_the_pattern_until_the_source_is_back(derive):
    grove = derive("may", "june")
    for _ in range(2):
        grove.direct(retract(MAY))
        assert grove.memory.runner.tick("consolidate").counts["retracted"] == 1
        assert downstream(grove) == [("retracted", ["source_retracted"]), FLAGGED[1]]

        grove.direct(reinstate(MAY))
        assert grove.memory.runner.tick("consolidate").trigger == "reinstatement"
        assert downstream(grove) == CLEAR


def test_with_enough_support_and_no_model_it_stays_flagged(derive):
    grove = derive("may", "june", "july")
    grove.direct(retract(MAY))

    assert (grove.run("consolidate")["receipts"], downstream(grove)) == ([], FLAGGED)


def test_an_agents_own_pattern_is_only_ever_flagged(grove):
    grove.direct(
        put(MAY, title="Slow"),
        put(PATTERN, title="Often slow"),
        put(GOAL, title="Be quick"),
        link(PATTERN, "derived_from", MAY),
        link(GOAL, "derived_from", PATTERN),
    )
    grove.direct(retract(MAY))
    grove.run("consolidate")
    assert downstream(grove) == FLAGGED

    grove.direct(reinstate(MAY))
    assert downstream(grove) == CLEAR


def test_consolidation_undoes_neither_a_persons_retraction_nor_their_reinstatement(derive):
    grove = derive("may", "june")
    grove.direct(retract(MAY))
    grove.run("consolidate")
    grove.state(reinstate(PATTERN))
    grove.direct(
        put("observation:june", body="Twice."), put("observation:june", title="June", corrects=1)
    )
    grove.run("consolidate")
    assert downstream(grove)[0][0] == "current"

    grove.state(retract(PATTERN))
    grove.direct(reinstate(MAY))
    grove.run("consolidate")
    assert downstream(grove)[0][0] == "retracted"


def test_a_model_derives_it_again_from_what_is_left(derive, open_grove, model):
    derive("may", "june", "july").direct(retract(MAY))
    grove = open_grove(model=model.settings)
    model.always = replying("sources", {"holds": True, "body": "In June and July."})

    run = grove.run("consolidate")

    [shown] = [asked(r)["sources"] for r in model.requests if "sources" in asked(r)]
    left = {"atlas/observation:june", "atlas/observation:july"}
    assert {source["id"] for source in shown} == left
    assert {to for source, _, to in links_of(grove, PATTERN) if source == PATTERN} == left
    assert (grove.get(PATTERN).body, grove.get(PATTERN).run) == ("In June and July.", run["id"])
    assert downstream(grove) == [("current", ["corrected"]), ("current", ["source_corrected"])]
    written = ledger(grove)
    assert (grove.run("consolidate")["calls"], ledger(grove)) == (0, written)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ([{"holds": True}], ("current", [])),
        ([{"holds": False}], ("retracted", ["source_corrected"])),
        ([], ("current", ["source_corrected"])),
    ],
)
def test_after_a_correction_the_model_says_whether_it_holds(
    derive, open_grove, model, answer, expected
):
    derive("may", "june").direct(put(MAY, title="The export was only slow", corrects=1))
    grove = open_grove(model=model.settings)
    model.always = replying("sources", *answer)

    grove.run("consolidate")

    assert (downstream(grove)[0], grove.get(GOAL).standing) == (expected, "current")
    assert grove.run("consolidate")["calls"] == 0
