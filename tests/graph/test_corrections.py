"""Corrections, merges and undoing do what they say, on both stores."""

import pytest

from tests.support.grove import (
    FRIDAY,
    MONDAY,
    THURSDAY,
    TUESDAY,
    WEDNESDAY,
    link,
    outcomes,
    put,
    retract,
)

FINDING = "observation:overhead"
BLOCKER = "blocker:api"
PROPOSAL = put("decision:cache", title="Cahce for a day", body="Hits are 90%.", status="accepted")


def reinstate(id, **more):
    return {"op": "reinstate", "id": id, **more}


def text(record):
    return record.title, record.body


@pytest.fixture
def measured(grove, clock):
    grove.direct(put(FINDING, title="Adds 4 ms", body="Measured 4 ms"))
    clock.now = THURSDAY
    return grove


@pytest.mark.parametrize(
    ("basis", "decision", "meanwhile", "finally_"),
    [
        ("inferred", "accept", "4", "11"),
        ("inferred", "reject", "4", "4"),
        ("observed", "accept", "11", "11"),
        ("observed", "reject", "11", "4"),
    ],
)
def test_a_new_title_and_body_apply_together_or_not_at_all(
    measured, basis, decision, meanwhile, finally_
):
    change = put(FINDING, title="Adds 11 ms", body="Measured 11 ms", basis=basis)
    assert outcomes(measured.direct(change)) == ["disputed"]
    assert text(measured.get(FINDING)) == (f"Adds {meanwhile} ms", f"Measured {meanwhile} ms")
    [dispute] = measured.get(FINDING).disputes
    assert dispute.fields["body"] != measured.get(FINDING).body
    measured.review(measured.inbox()[0], decision)

    assert text(measured.get(FINDING)) == (f"Adds {finally_} ms", f"Measured {finally_} ms")
    assert text(measured.get(FINDING, valid_at=TUESDAY)) == ("Adds 4 ms", "Measured 4 ms")
    assert (measured.inbox(), measured.get(FINDING).disputes) == ([], [])


def test_a_change_that_loses_on_one_field_sets_no_other(grove):
    grove.direct(put(BLOCKER, status="open", valid_from=MONDAY))
    grove.direct(put(BLOCKER, status="cleared", body="It is back.", valid_from=MONDAY))

    assert (grove.get(BLOCKER).status, grove.get(BLOCKER).body) == ("open", "")


def test_a_persons_dated_finding_leaves_the_past_alone(measured):
    receipt = measured.state(put(FINDING, body="Measured 11 ms", valid_from=WEDNESDAY))

    assert (outcomes(receipt), measured.get(FINDING).body) == (["written"], "Measured 11 ms")
    assert measured.get(FINDING, valid_at=TUESDAY).body == "Measured 4 ms"


def test_wrong_all_along_reaches_every_repeat_and_no_later_change(grove, clock):
    clock.now = FRIDAY
    for day, port in [(MONDAY, 80), (TUESDAY, 80), (WEDNESDAY, 443), (THURSDAY, 80)]:
        grove.direct(put("system:api", attributes={"port": port}, valid_from=day))
    for right in (8000, 8080):
        grove.state(put("system:api", attributes={"port": right}, corrects=1))

    days = (MONDAY, TUESDAY, WEDNESDAY, THURSDAY)
    ports = [grove.get("system:api", valid_at=day).attributes["port"] for day in days]
    assert ports == [8080, 8080, 443, 80]


def test_a_corrected_date_passes_the_repeats_before_it(grove, clock):
    clock.now = FRIDAY
    for day, status in [(MONDAY, "open"), (TUESDAY, "cleared"), (WEDNESDAY, "cleared")]:
        grove.direct(put(BLOCKER, status=status, valid_from=day))
    grove.state(put(BLOCKER, corrects=2, valid_from=THURSDAY))

    assert grove.get(BLOCKER, valid_at=WEDNESDAY).status == "open"
    assert grove.get(BLOCKER).state_from == THURSDAY


@pytest.mark.parametrize("revisions", [1, 2])
def test_the_date_of_a_corrected_status_moves_no_other_field(grove, clock, revisions):
    first = [put(BLOCKER, title="AIP down"), put(BLOCKER, status="open")]
    grove.direct(*(first if revisions == 2 else [first[0] | first[1]]))
    clock.now = FRIDAY
    title = put(BLOCKER, title="API down", corrects=1, valid_from=THURSDAY)
    status = put(BLOCKER, status="cleared", corrects=revisions, valid_from=THURSDAY)
    grove.state(*([title, status] if revisions == 2 else [title | status]))

    then, now = grove.get(BLOCKER, valid_at=TUESDAY), grove.get(BLOCKER)
    assert (then.title, then.status) == ("API down", "open")
    assert (now.title, now.status, now.state_from) == ("API down", "cleared", THURSDAY)


def test_correcting_a_date_keeps_an_earlier_correction(grove, clock):
    grove.direct(put("event:launch", title="Lanch"))
    clock.now = FRIDAY
    grove.state(put("event:launch", title="Launch", corrects=1))
    moved, again = (grove.state(put("event:launch", corrects=1, valid_from=TUESDAY)) for _ in "ab")

    record = grove.get("event:launch")
    assert (record.title, record.valid_from) == ("Launch", TUESDAY)
    assert outcomes(moved) + outcomes(again) == ["written", "unchanged"]


@pytest.mark.parametrize("corrects", [1, None])
@pytest.mark.parametrize("how", ["state", "direct"])
def test_rewording_a_proposal_leaves_it_a_whole_proposal(grove, clock, how, corrects):
    grove.direct(PROPOSAL)
    clock.now = TUESDAY
    change = put("decision:cache", title="Cache for a day", corrects=corrects)
    assert outcomes(getattr(grove, how)(change)) == ["proposed"]

    record = grove.get("decision:cache")
    assert (*text(record), record.standing) == ("Cache for a day", "Hits are 90%.", "proposed")
    [item] = grove.inbox()
    grove.review(item, "accept")
    record = grove.get("decision:cache", valid_at=MONDAY.replace(hour=12))
    assert (*text(record), record.status) == ("Cache for a day", "Hits are 90%.", "accepted")


@pytest.mark.parametrize("answer", ["in the inbox", "accepted", "rejected"])
def test_a_proposal_that_was_answered_keeps_its_text_and_can_be_corrected(grove, clock, answer):
    grove.direct(PROPOSAL)
    clock.now = TUESDAY
    if answer == "in the inbox":
        grove.review(grove.inbox()[0], "accept")
    else:
        grove.state(put("decision:cache", status=answer))
    grove.state(put("decision:cache", title="Cache for a day", corrects=1))

    assert text(grove.get("decision:cache")) == ("Cache for a day", "Hits are 90%.")


@pytest.mark.parametrize(
    "undo",
    [
        reinstate("decision:cache"),
        reinstate("decision:cache", revision=1),
        retract("decision:cache", revision=2),
    ],
)
def test_a_person_can_undo_a_rejection(grove, undo):
    grove.direct(PROPOSAL)
    grove.review(grove.inbox()[0], "reject")
    [item] = grove.state(undo).items

    assert (item.outcome, item.standing) == ("written", "proposed")
    assert outcomes(grove.direct(PROPOSAL)) == ["proposed"]
    [waiting] = grove.inbox()
    grove.review(waiting, "accept")
    assert (grove.get("decision:cache").status, grove.get("decision:cache").flags) == (
        "accepted",
        [],
    )


def test_an_agent_cannot_undo_a_rejection(grove):
    grove.direct(put("document:deal", title="Deal", status="signed"))
    grove.review(grove.inbox()[0], "reject")

    assert outcomes(grove.direct(reinstate("document:deal"))) == ["disputed"]
    assert grove.get("document:deal").standing == "retracted"


def test_no_receipt_reports_success_for_nothing_done(grove):
    grove.direct(PROPOSAL, put("task:a", title="A"), put("task:b", title="B"))
    grove.review(grove.inbox()[0], "accept")
    assert outcomes(grove.state(retract("decision:cache", revision=1))) == ["declined"]

    grove.direct(retract("task:a", revision=1))
    assert outcomes(grove.direct(reinstate("task:a"), reinstate("task:b"))) == [
        "written",
        "unchanged",
    ]
    assert grove.get("task:a").standing == "current"

    slots = [grove.direct(link("task:a", "blocks", "task:b")).items[0].link for _ in range(3)]
    assert (outcomes(grove.direct(retract(slots[0]))), grove.get("task:a").links) == (
        ["written"],
        [],
    )
    grove.direct(reinstate(slots[0]))
    assert [held.revision for held in grove.get("task:a").links] == [1]


def test_a_disputed_correction_shows_its_value_beside_the_decision(grove):
    grove.state(put("decision:db", title="Postgres 14", status="accepted"))
    grove.direct(put("decision:db", title="Postgres 15", corrects=1))

    [dispute] = grove.get("decision:db").disputes
    assert (dispute.fields, dispute.basis) == ({"title": "Postgres 15"}, "inferred")
    assert 'disputed by: title="Postgres 15" (inferred)' in grove.recall("Postgres").text


@pytest.fixture
def merged(grove, clock):
    grove.direct(
        put("task:export", title="Export", body="As CSV.", status="open", attributes={"size": 1}),
        put("person:ann", title="Ann"),
        put("system:vault", title="Vault"),
    )
    clock.now = TUESDAY
    grove.direct(
        put("task:dump", title="Dump", body="Zipped.", status="done", attributes={"by": "May"}),
        link("person:ann", "owns", "task:dump"),
        link("task:dump", "depends_on", "system:vault"),
    )
    clock.now = WEDNESDAY
    grove.merge = grove.state(link("task:dump", "same_as", "task:export")).items[0].link
    clock.now = THURSDAY
    return grove


def test_the_survivor_of_a_merge_shows_all_that_its_duplicate_held(merged):
    [record] = [found for found in merged.recall("zipped").records if found.type == "task"]

    assert (record.id, record.body) == ("atlas/task:export", "As CSV.\n\nZipped.")
    assert (record.status, record.active) == ("done", False)
    assert (record.attributes, record.aliases) == ({"size": 1, "by": "May"}, ["Dump"])
    assert [(held.from_, held.verb, held.to) for held in record.links] == [
        (record.id, "depends_on", "atlas/system:vault"),
        ("person:ann", "owns", record.id),
        ("atlas/task:dump", "same_as", record.id),
    ]
    assert merged.get("task:export", known_at=THURSDAY) == merged.get("task:export")
    assert merged.get("task:export", valid_at=TUESDAY).body == "As CSV."
    merged.direct(retract("system:vault"))
    assert "source_retracted" in merged.get("task:export").flags


def test_what_is_said_after_a_merge_is_said_of_both(merged):
    receipt = merged.direct(
        put("task:export", status="open"),
        put("task:dump", body="As JSON."),
        link("person:ann", "owns", "task:export", op="unlink"),
    )

    record = merged.get("task:export")
    assert (outcomes(receipt), record.status, record.body) == (["written"] * 3, "open", "As JSON.")
    assert "owns" not in [held.verb for held in record.links]


@pytest.mark.parametrize("how", ["retract", "unlink", "forget"])
def test_an_undone_merge_leaves_nothing_behind(merged, how):
    if how == "forget":
        merged.call("POST", "/v1/forget", ids=["atlas/task:dump"], confirm=True)
    else:
        unlink = link("task:dump", "same_as", "task:export", op="unlink")
        merged.state(retract(merged.merge) if how == "retract" else unlink)
        assert merged.get("task:dump").standing == "current"

    record = merged.get("task:export")
    assert (record.body, record.status, record.links, record.aliases) == ("As CSV.", "open", [], [])


def test_a_merge_is_no_way_round_a_persons_decision(grove, clock):
    grove.state(put("decision:db", title="Postgres", body="Ours.", status="accepted"))
    clock.now = TUESDAY
    grove.direct(
        put("decision:guess", title="MongoDB", body="Theirs.", status="proposed"),
        put("decision:store", title="The store"),
        link("decision:guess", "same_as", "decision:db"),
    )
    assert (grove.get("decision:db").body, grove.get("decision:db").status) == ("Ours.", "accepted")

    grove.state(link("decision:db", "same_as", "decision:store"))
    clock.now = WEDNESDAY
    assert outcomes(grove.direct(put("decision:store", body="Mine."))) == ["disputed"]
    record = grove.get("decision:store")
    assert (record.body, record.status, record.basis) == ("Ours.", "accepted", "stated")


def test_a_merge_shows_no_project_the_text_of_another(grove):
    grove.direct(put("convention:a", title="Tabs", shared=True), put("convention:b", body="Secret"))
    grove.state(link("convention:b", "same_as", "convention:a"))

    assert grove.get("convention:a").body == ""
