"""Valid time and recorded time, on both stores."""

from datetime import UTC, datetime, timedelta

import pytest

from grove.core.errors import InvalidInput, NotFound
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

BLOCKER = "blocker:vendor-api"


def test_thursday_reads_cleared_today_and_open_as_known_on_thursday(grove, clock):
    grove.direct(put(BLOCKER, title="The vendor API is down", status="open"))
    clock.now = FRIDAY
    grove.direct(put(BLOCKER, status="cleared", valid_from=WEDNESDAY))

    today = grove.get(BLOCKER, valid_at=THURSDAY)
    assert (today.status, today.state_from, today.state_to) == ("cleared", WEDNESDAY, None)
    assert grove.get(BLOCKER, valid_at=THURSDAY, known_at=THURSDAY).status == "open"
    assert grove.get(BLOCKER, known_at=THURSDAY).status == "open"
    assert grove.get(BLOCKER, valid_at=TUESDAY).state_to == WEDNESDAY


def test_a_stale_repeat_adds_evidence_and_undoes_nothing(grove, clock):
    grove.direct(put(BLOCKER, status="open"))
    clock.now = THURSDAY
    repeat = grove.direct(put(BLOCKER, status="open", evidence=[{"quote": "still blocked"}]))
    clock.now = FRIDAY
    grove.direct(put(BLOCKER, status="cleared", valid_from=WEDNESDAY))

    assert outcomes(repeat) == ["unchanged"]
    record = grove.get(BLOCKER)
    assert (record.status, [e.quote for e in record.evidence]) == ("cleared", ["still blocked"])


def test_march_read_in_june_does_not_reopen_what_may_closed(grove):
    grove.direct(put(BLOCKER, status="cleared", valid_from="2026-05-01"))
    grove.direct(put(BLOCKER, status="open", valid_from="2026-03-01"))

    assert grove.get(BLOCKER).status == "cleared"
    assert grove.get(BLOCKER, valid_at="2026-04-01").status == "open"
    with pytest.raises(NotFound, match="had not begun"):
        grove.get(BLOCKER, valid_at="2026-02-01")


def test_a_receipts_time_sees_its_directive_even_when_the_clock_goes_back(grove, clock):
    first = grove.direct(put("task:a", status="open"))
    clock.advance(hours=-1)
    second = grove.direct(put("task:a", status="done"))

    assert second.recorded_at == first.recorded_at + timedelta(microseconds=1)
    assert grove.get("task:a", known_at=first.recorded_at).status == "open"
    assert grove.get("task:a", known_at=second.recorded_at).status == "done"
    assert grove.get("task:a").status == "done"


@pytest.mark.parametrize(
    ("day", "begins"),
    [
        ("2026-09-20", datetime(2026, 9, 20, 14, 59, 59, 999_999, UTC)),
        ("2026-09-21", MONDAY),
        ("2026-09-22", datetime(2026, 9, 21, 15, tzinfo=UTC)),
    ],
)
def test_a_bare_day_is_read_in_the_users_zone(open_sqlite, day, begins):
    grove = open_sqlite(timezone="Asia/Tokyo")
    grove.direct(put("event:outage", title="Outage", valid_from=day))

    assert grove.get("event:outage", valid_at=day).valid_from == begins


def test_a_time_of_day_needs_an_offset(open_sqlite):
    with pytest.raises(InvalidInput, match="valid_from: a time of day needs an offset"):
        open_sqlite().direct(put("task:a", valid_from="2026-09-21T09:00:00"))


def test_a_correction_rewrites_the_past_but_not_what_was_known(grove, clock):
    grove.direct(put("system:db", title="Postgres 14", body="In Frankfurt"))
    clock.now = FRIDAY
    grove.direct(put("system:db", title="Postgres 15", corrects=1))

    then = grove.get("system:db", valid_at=TUESDAY)
    assert (then.title, then.body, then.flags) == ("Postgres 15", "In Frankfurt", ["corrected"])
    assert grove.get("system:db", known_at=TUESDAY).title == "Postgres 14"


def test_a_correction_can_move_a_date(grove, clock):
    grove.direct(put(BLOCKER, status="open"))
    clock.now = FRIDAY
    grove.direct(put(BLOCKER, status="cleared", valid_from=TUESDAY))
    grove.direct(put(BLOCKER, corrects=2, valid_from=THURSDAY))

    assert grove.get(BLOCKER, valid_at=WEDNESDAY).status == "open"
    assert grove.get(BLOCKER).state_from == THURSDAY


def test_withdrawing_a_revision_can_be_undone(grove, clock):
    grove.direct(put(BLOCKER, status="open"))
    clock.now = FRIDAY
    grove.direct(put(BLOCKER, status="cleared", valid_from=TUESDAY))

    grove.direct(retract(BLOCKER, revision=2))
    assert (grove.get(BLOCKER).status, grove.get(BLOCKER).standing) == ("open", "current")
    assert [r.withdrawn for r in grove.history(BLOCKER)] == [False, True, False]
    grove.direct({"op": "reinstate", "id": BLOCKER, "revision": 2})
    assert grove.get(BLOCKER).status == "cleared"


def test_future_dates_take_effect_when_they_come(grove, clock):
    grove.direct(
        put("task:a", status="open"),
        put("task:a", status="done", valid_from=WEDNESDAY),
        put("task:b", title="Later", valid_from=WEDNESDAY),
        link("task:b", "depends_on", "task:a", valid_from=WEDNESDAY),
    )
    assert [(r.id, r.status, r.links) for r in grove.client.records()] == [
        ("atlas/task:a", "open", [])
    ]

    clock.now = THURSDAY
    found = [(r.id, r.status, len(r.links)) for r in grove.client.records()]
    assert found == [("atlas/task:a", "done", 1), ("atlas/task:b", "open", 1)]


def test_valid_to_ends_a_record_and_a_later_status_reopens_it(grove, clock):
    grove.direct(put(BLOCKER, status="open", valid_to=TUESDAY))
    assert grove.get(BLOCKER).active
    clock.now = WEDNESDAY
    ended = grove.get(BLOCKER)
    assert (ended.active, ended.valid_to, ended.flags) == (False, TUESDAY, ["ended"])

    clock.now = THURSDAY
    assert outcomes(grove.direct(put(BLOCKER, status="open"))) == ["written"]
    assert (grove.get(BLOCKER).active, grove.get(BLOCKER).valid_to) == (True, None)
    assert not grove.get(BLOCKER, valid_at=WEDNESDAY).active


def test_renewing_a_verification_leaves_the_claim_and_its_time(grove, clock):
    grove.direct(
        put(
            "event:cert",
            title="Issued",
            body="For a year",
            verify={"locator": "x", "due": WEDNESDAY},
        )
    )
    clock.now = THURSDAY
    before = grove.get("event:cert")
    grove.direct({"op": "verify", "id": "event:cert"})
    after = grove.get("event:cert")

    assert (before.flags, after.flags) == (["verification_due"], [])
    assert after.verify.due == THURSDAY + timedelta(days=2)
    assert (after.body, after.valid_from, after.state_from) == ("For a year", MONDAY, MONDAY)


@pytest.mark.parametrize("order", [1, -1])
def test_two_lives_of_a_record_end_alike_in_either_order(open_sqlite, clock, order):
    clock.now, grove = FRIDAY, open_sqlite()
    for start, end in [(MONDAY, TUESDAY), (WEDNESDAY, THURSDAY)][::order]:
        grove.direct(put(BLOCKER, status="open", valid_from=start, valid_to=end))

    days = (MONDAY, TUESDAY, WEDNESDAY, THURSDAY)
    assert [grove.get(BLOCKER, valid_at=day).active for day in days] == [True, False, True, False]


def test_a_revision_can_be_corrected_twice(open_sqlite, clock):
    clock.now, grove = FRIDAY, open_sqlite()
    grove.direct(put("event:launch", title="Lanch", valid_from=MONDAY))
    grove.direct(put("event:launch", corrects=1, valid_from=TUESDAY))
    grove.direct(put("event:launch", corrects=1, valid_from=WEDNESDAY))
    grove.direct(put("event:launch", corrects=1, title="Launch"))

    record = grove.get("event:launch")
    assert (record.title, record.valid_from) == ("Launch", WEDNESDAY)
