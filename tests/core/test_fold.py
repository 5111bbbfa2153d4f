"""The fold's answer depends on what was said and when, and never on the order of arrival."""

from datetime import timedelta

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from grove.core.fold import RecordTimeline, SlotTimeline, record_at
from grove.core.ontology import built_in
from grove.core.revisions import Revision
from grove.core.times import iso
from grove.core.values import Basis
from tests.support.grove import MONDAY

DAYS = [MONDAY + timedelta(days=day) for day in range(6)]
PROBES = [day + timedelta(hours=hours) for day in DAYS for hours in (0, 12)]
SHOWN = {"title", "body", "status", "attributes", "basis", "standing", "active", "flags"}
SHOWN |= {"valid_from", "valid_to", "state_from", "state_to"}

days = st.sampled_from(DAYS)
grounds = {"said_at": days, "valid_from": st.none() | days, "basis": st.sampled_from(Basis)}


def record_claims(kind):
    optional = {
        "title": st.sampled_from("AB"),
        "body": st.sampled_from("xy"),
        "attributes": st.fixed_dictionaries({"n": st.sampled_from([1, 2, None])}),
        "valid_to": st.none() | days.map(iso),
    }
    if statuses := built_in().types[kind].statuses:
        optional["status"] = st.sampled_from(statuses)
    fields = st.fixed_dictionaries({}, optional=optional).filter(bool)
    puts = st.fixed_dictionaries({"op": st.just("put"), "fields": fields, **grounds})
    others = st.fixed_dictionaries({"op": st.sampled_from(["retract", "reinstate"]), **grounds})
    return st.tuples(st.lists(puts, min_size=1, max_size=7), st.lists(others, max_size=2)).map(
        lambda pair: pair[0] + pair[1]
    )


link_claims = st.lists(
    st.fixed_dictionaries(
        {
            "op": st.sampled_from(["link", "unlink"]),
            "fields": st.sampled_from("abc").map(
                lambda who: {"from": f"person:{who}", "verb": "owns", "to": "p/task:t"}
            ),
            **grounds,
        }
    ),
    max_size=8,
)


def arriving(subject, claims):
    return [
        Revision(
            subject=subject,
            revision=n,
            receipt=f"r{n}",
            recorded_at=DAYS[-1] + timedelta(n),
            **claim,
        )
        for n, claim in enumerate(claims, start=1)
    ]


def states(kind, claims):
    timeline = RecordTimeline(built_in().types[kind], arriving(f"p/{kind}:x", claims))
    records = [record_at(timeline, moment) for moment in PROBES]
    issues = sorted((i.outcome, str(sorted(i.fields.items()))) for i in timeline.issues)
    return [record and record.model_dump(include=SHOWN) for record in records], issues


@settings(max_examples=500)
@given(st.sampled_from(["blocker", "decision", "document", "observation"]), st.data())
def test_any_arrival_order_gives_a_record_the_same_timeline(kind, data):
    claims = data.draw(record_claims(kind))

    assert states(kind, data.draw(st.permutations(claims))) == states(kind, claims)


@given(st.sampled_from(["blocker", "decision"]), st.data())
def test_extending_a_timeline_equals_folding_it_afresh(kind, data):
    claims = sorted(data.draw(record_claims(kind)), key=lambda claim: claim["said_at"])
    *earlier, last = revisions = arriving(f"p/{kind}:x", claims)
    extended, afresh = (
        RecordTimeline(built_in().types[kind], part) for part in (earlier, revisions)
    )

    assume(extended.extend(last))
    assert [record_at(extended, at) for at in PROBES] == [record_at(afresh, at) for at in PROBES]


@settings(max_examples=300)
@given(link_claims, st.booleans(), st.data())
def test_any_arrival_order_gives_a_slot_the_same_holders_one_at_a_time(claims, guarded, data):
    first, second = (
        SlotTimeline(arriving("link:x", order), guarded=guarded)
        for order in (claims, data.draw(st.permutations(claims)))
    )

    assert first.signature() == second.signature()
    assert all(sum(link.holds_at(moment) for link in first.held()) <= 1 for moment in PROBES)


@given(st.dictionaries(days, st.sampled_from(["open", "cleared"]), min_size=1), st.data())
def test_dated_claims_read_as_the_last_one_before_each_moment_whenever_they_were_said(
    history, data
):
    claims = [
        {
            "op": "put",
            "fields": {"status": status},
            "valid_from": day,
            "said_at": data.draw(days),
            "basis": data.draw(grounds["basis"]),
        }
        for day, status in history.items()
    ]

    expected = [
        history.get(max((day for day in history if day <= moment), default=None))
        for moment in PROBES
    ]
    assert [state and state["status"] for state in states("blocker", claims)[0]] == expected


@settings(max_examples=300)
@given(record_claims("decision"))
def test_nothing_that_an_agent_says_later_changes_a_persons_decision(claims):
    fields = {"title": "Ours", "body": "Why", "status": "accepted"}
    said = {"op": "put", "fields": fields, "basis": Basis.STATED, "said_at": MONDAY - timedelta(1)}
    guesses = [claim | {"basis": Basis.OBSERVED} for claim in claims]

    for state in states("decision", [*guesses, said])[0]:
        assert (fields.items() <= state.items(), state["active"], state["basis"]) == (
            True,
            True,
            "stated",
        )
