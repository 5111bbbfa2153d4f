"""The inbox, on both stores."""

import pytest

from grove.core.errors import InvalidInput, NotFound
from tests.support.grove import FRIDAY, MONDAY, TUESDAY, link, outcomes, put, retract

PROPOSAL = put(
    "decision:cache", title="Cache for a day", status="accepted", evidence=[{"quote": "a"}]
)


def test_accepting_appends_a_stated_revision_at_the_proposals_own_time(grove, clock):
    grove.direct(PROPOSAL)
    clock.now = FRIDAY
    [item] = grove.inbox()
    grove.review(item, "accept")

    record = grove.get("decision:cache", valid_at=TUESDAY)
    assert (record.status, record.basis, record.valid_from) == ("accepted", "stated", MONDAY)
    assert grove.get("decision:cache", known_at=TUESDAY).standing == "proposed"
    assert len(grove.history("decision:cache")) == 2
    with pytest.raises(NotFound, match="settled already"):
        grove.review(item, "accept")


def test_a_person_can_edit_what_they_accept(grove):
    grove.direct(PROPOSAL)
    [item] = grove.inbox()

    with pytest.raises(InvalidInput, match="Unknown decision status"):
        grove.review(item, "accept", edit={"status": "maybe"})
    grove.review(item, "accept", edit={"title": "Cache for an hour"})
    record = grove.get("decision:cache")
    assert (record.title, record.status) == ("Cache for an hour", "accepted")


def test_what_was_rejected_returns_only_with_new_evidence(grove):
    grove.direct(PROPOSAL, PROPOSAL)
    [item] = grove.inbox()
    grove.review(item, "reject", reason="Too stale")

    record = grove.get("decision:cache")
    assert (record.standing, record.reason) == ("retracted", "Too stale")
    assert (outcomes(grove.direct(PROPOSAL)), grove.inbox()) == (["declined"], [])
    assert outcomes(grove.direct(PROPOSAL | {"evidence": [{"quote": "b"}]})) == ["proposed"]


@pytest.mark.parametrize(
    ("decision", "shown"), [("accept", ("90 ms", {"runs": 3})), ("reject", ("200 ms", {}))]
)
def test_a_verdict_on_a_dispute_takes_or_leaves_the_whole_change(grove, clock, decision, shown):
    grove.direct(put("observation:p95", title="Latency", body="200 ms"))
    clock.now = TUESDAY
    grove.direct(put("observation:p95", body="90 ms", basis="observed", attributes={"runs": 3}))
    [item] = grove.inbox()
    assert (item["fields"], item["against_fields"]) == ({"body": "90 ms"}, {"body": "200 ms"})
    grove.review(item, decision)

    record = grove.get("observation:p95")
    assert (record.body, record.attributes, record.standing) == (*shown, "current")
    assert grove.inbox() == []


def test_accepting_a_disputed_retraction_or_supersession_carries_it_out(grove):
    grove.state(*(put(f"decision:{key}", title=key, status="accepted") for key in "abc"))
    grove.direct(retract("decision:a"), {"op": "supersede", "id": "decision:b", "by": "decision:c"})
    grove.call("POST", "/v1/inbox", ids=[item["id"] for item in grove.inbox()], decision="accept")

    assert [grove.get(f"decision:{key}").standing for key in "abc"] == [
        "retracted",
        "superseded",
        "current",
    ]
    assert grove.inbox() == []


def test_curated_mode_holds_every_agent_write(open_grove):
    grove = open_grove(review="curated")
    grove.say("We will use Postgres here")
    grove.state(put("task:a", title="A", status="open"))
    receipt = grove.direct(
        put("task:a", status="done"),
        put(
            "decision:db",
            title="Postgres",
            basis="stated",
            evidence=[{"quote": "We will use Postgres"}],
        ),
        link("decision:db", "constrains", "task:a"),
        {"op": "verify", "id": "task:a"},
    )

    assert outcomes(receipt) == ["proposed"] * 4
    assert (grove.get("task:a").status, grove.get("task:a").links) == ("open", [])
    grove.call("POST", "/v1/inbox", ids=[item["id"] for item in grove.inbox()], decision="accept")
    assert (grove.get("task:a").status, len(grove.get("task:a").links)) == ("done", 1)
    assert (grove.get("decision:db").standing, grove.inbox()) == ("current", [])
