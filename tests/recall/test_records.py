"""What recall says of records, with embeddings off. The examples are invented."""

from tests.recall.asking import strictly
from tests.support.grove import FRIDAY, MONDAY, TUESDAY, WEDNESDAY, link, put, retract


def keys(found):
    return [record.id.removeprefix("atlas/") for record in found.records]


def test_a_request_for_the_dashboard_brings_back_the_retired_view_and_why(grove):
    why = "People took the marks as blame and stopped reporting"
    grove.direct(
        put("system:dashboard", title="Operations dashboard"),
        put("system:grading", title="Grading view", body="Marked each run red or green."),
        link("system:grading", "part_of", "system:dashboard"),
        *(put(f"system:panel-{number}", title=f"Panel {number}") for number in range(15)),
        *(link(f"system:panel-{number}", "part_of", "system:dashboard") for number in range(15)),
    )
    grove.clock.advance(days=1)
    grove.direct(put("system:grading", status="retired", reason=why))
    request = "add error visibility to the dashboard"

    found = grove.recall(request)

    assert keys(found)[:2] == ["system:dashboard", "system:grading"]
    assert (found.records[1].status, found.records[1].reason) == ("retired", why)
    assert "retired" in found.text and why in found.text

    grove.memory.recaller.follows_links = False
    assert keys(grove.recall(request)) == ["system:dashboard"]


def test_the_usual_brings_back_the_procedure_and_says_that_this_release_is_unknown(grove):
    grove.state(
        put("convention:releasing", title="Release procedure", body="Tag, build, publish."),
        put("event:shipped", title="Release 4.2 went out"),
    )

    found = grove.recall("do the usual for release v2.4")

    assert "convention:releasing" in keys(found)
    assert found.unknown == ["usual", "v2.4"]
    assert "Memory holds nothing on: usual, v2.4" in found.text
    assert grove.recall("release v4.2").unknown == []


def test_a_corrected_fact_is_the_one_that_the_next_question_gets(grove, clock):
    grove.direct(put("observation:port", title="Staging port", body="Staging listens on 8080."))
    assert "8080" in grove.recall("staging port").text
    clock.now = WEDNESDAY
    grove.direct(put("observation:port", body="Staging listens on 9090.", corrects=1))

    now, then = grove.recall("staging port"), grove.recall("staging 9090", known_at=TUESDAY)

    assert "9090" in now.text and "8080" not in now.text
    assert (then.records[0].body, then.unknown) == ("Staging listens on 8080.", ["9090"])


def test_a_successor_comes_before_what_it_replaced(grove):
    grove.state(
        put("decision:old", title="Poll the feed", status="accepted"),
        put("decision:new", title="Take webhooks", status="accepted"),
    )
    grove.clock.advance(days=1)
    grove.state({"op": "supersede", "id": "decision:old", "by": "decision:new", "reason": "Quota"})

    found = grove.recall("poll the feed")

    assert keys(found) == ["decision:new", "decision:old"]
    assert (found.records[1].standing, found.records[1].reason) == ("superseded", "Quota")
    assert "SUPERSEDED" in found.text


def test_a_rejected_approach_is_found_by_its_reason(grove):
    grove.state(put("decision:orm", title="Adopt an ORM", status="rejected", reason="Slow joins"))

    found = grove.recall("joins")

    assert [(r.status, r.reason) for r in found.records] == [("rejected", "Slow joins")]


def test_retracted_records_come_only_on_request_and_crowd_nothing_out(grove):
    rumours = [f"observation:outage-{number}" for number in range(20)]
    grove.direct(put("event:real", title="Disk", body="An outage."))
    grove.direct(*(put(rumour, title="Outage") for rumour in rumours))
    grove.direct(*map(retract, rumours))

    assert keys(grove.recall("outage", limit=2)) == ["event:real"]
    assert grove.recall("outage", limit=2, retracted=True).records[0].standing == "retracted"


def test_links_bring_owners_constraints_and_blockers_but_not_all_else_an_owner_has(grove):
    grove.direct(
        put("task:invoices", title="Send invoices"),
        put("system:ledger", title="Ledger"),
        put("person:ann", title="Ann"),
        put("blocker:vendor", title="The vendor is down"),
        put("convention:freeze", title="No changes at month end"),
        put("system:garden", title="Garden"),
        link("task:invoices", "part_of", "system:ledger"),
        link("convention:freeze", "constrains", "system:ledger"),
        link("blocker:vendor", "blocks", "task:invoices"),
        link("person:ann", "owns", "task:invoices"),
        link("person:ann", "owns", "system:garden"),
    )

    first, *rest = keys(grove.recall("send invoices"))

    assert first == "task:invoices"
    assert set(rest) == {"person:ann", "blocker:vendor", "system:ledger", "convention:freeze"}


def test_a_name_gives_each_entity_once_and_a_duplicate_gives_its_survivor(grove):
    grove.state(
        put("system:pay-gate", title="Payment gateway", aliases=["the till"]),
        put("system:checkout", title="Old checkout"),
        link("system:checkout", "same_as", "system:pay-gate"),
    )

    for query in ("PayGate", "system:Pay_Gate", "the till", "checkout", "pay gate or checkout"):
        found = grove.recall(query)
        assert (keys(found), found.unknown) == (["system:pay-gate"], []), query


def test_a_past_time_gives_the_state_then(grove, clock):
    clock.now = FRIDAY
    grove.direct(
        put("blocker:vendor", title="Vendor outage", status="open", valid_from=MONDAY.isoformat()),
        put("blocker:vendor", status="cleared", valid_from=WEDNESDAY.isoformat()),
        put("event:refund", title="Vendor refund"),
    )

    assert [r.status for r in grove.recall("vendor", valid_at=TUESDAY).records] == ["open"]
    assert grove.recall("vendor", known_at=TUESDAY).records == []


def test_what_may_be_out_of_date_is_listed_to_verify(grove, clock):
    check = {"locator": "the price list", "due": WEDNESDAY.isoformat()}
    grove.direct(
        put("observation:price", title="Vendor price", verify=check),
        put("blocker:vendor", title="Vendor outage", status="open"),
        put("event:signed", title="Vendor signed"),
    )
    assert grove.recall("vendor").to_verify == []
    clock.now = FRIDAY
    assert grove.recall("vendor").to_verify == ["atlas/observation:price"]
    clock.advance(days=40)
    assert sorted(grove.recall("vendor").to_verify) == [
        "atlas/blocker:vendor",
        "atlas/observation:price",
    ]


def test_grounds_come_right_after_their_claim_but_not_in_strict_recall(grove):
    grove.direct(
        put("decision:queue", title="Jobs go through Postgres"),
        put("person:ann", title="Ann"),
        put("observation:loss", title="Redis lost writes"),
        put("observation:load", title="Load is light"),
        link("person:ann", "owns", "decision:queue"),
        link("observation:loss", "supports", "decision:queue"),
        link("decision:queue", "derived_from", "observation:load"),
    )
    query = "why do jobs go through Postgres"

    claim, *grounds, owner = keys(grove.recall(query))

    assert (claim, owner) == ("decision:queue", "person:ann")
    assert set(grounds) == {"observation:loss", "observation:load"}
    assert keys(strictly(grove, query)) == ["decision:queue", "person:ann"]


def test_both_sides_of_a_contradiction_are_listed_to_verify(grove):
    sides = ["atlas/decision:once", "atlas/decision:retry"]
    grove.state(put(sides[1], title="Retry failed payments", status="accepted"))
    grove.direct(put(sides[0], title="Never retry failed payments"))
    assert grove.recall("payments").to_verify == []

    grove.run("consolidate")

    assert sorted(grove.recall("payments").to_verify) == sides
