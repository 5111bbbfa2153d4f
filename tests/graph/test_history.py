"""Random histories through the whole write path, on both stores."""

import tempfile
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grove.graph.projection import rebuild
from tests.support import neo4j_server
from tests.support.grove import MONDAY, Clock, Grove, link, put

RECORDS = ["decision:a", "decision:b", "task:c", "person:d", "person:e"]
records = st.sampled_from(RECORDS)
days = st.integers(-2, 6).map(lambda day: MONDAY + timedelta(days=day))
revisions = st.integers(1, 3)
changes = st.tuples(
    st.one_of(
        st.builds(put, records, title=st.sampled_from("AB")),
        st.builds(put, records, body=st.sampled_from("xy"), corrects=st.none() | revisions),
        st.builds(put, records, status=st.sampled_from(["accepted", "rejected", "done"])),
        st.builds(put, records, valid_to=days),
        st.builds(
            link,
            records,
            st.sampled_from(["owns", "same_as", "derived_from", "supersedes"]),
            records,
            op=st.sampled_from(["link", "link", "unlink"]),
        ),
        st.fixed_dictionaries(
            {
                "op": st.sampled_from(["retract", "reinstate"]),
                "id": records,
                "revision": st.none() | revisions,
            }
        ),
    ),
    st.none() | days,
).map(lambda pair: pair[0] | {"valid_from": pair[1]})
steps = st.lists(
    st.tuples(
        st.sampled_from(["direct", "direct", "state", "accept", "reject"]),
        st.lists(changes, min_size=1, max_size=4),
    ),
    min_size=3,
    max_size=7,
)


def snapshot(grove, **times):
    found = [*grove.client.records(**times), *grove.client.records(standing="retracted", **times)]
    return [record.model_dump() for record in found]


def take(grove, how, batch):
    waiting = grove.inbox()
    if how in ("accept", "reject") and waiting:
        grove.review(waiting[0], how)
    else:
        (grove.state if how == "state" else grove.direct)(*batch)


@pytest.mark.slow
def test_the_past_never_changes_and_projections_equal_the_fold(store):
    @settings(max_examples=8 if store else 60)
    @given(steps)
    def check(steps):
        if store:
            neo4j_server.wipe(store["uri"])
        with tempfile.TemporaryDirectory() as home, Grove(Clock(), home=home, store=store) as grove:
            grove.direct(*(put(record, title="First") for record in RECORDS))
            seen = {}
            for how, batch in steps:
                take(grove, how, batch)
                grove.clock.advance(hours=20)
                seen[grove.clock()] = snapshot(grove)  # from the projections
                grove.clock.advance(hours=1)

            assert {then: snapshot(grove, known_at=then) for then in seen} == seen  # from the fold
            live = snapshot(grove), grove.inbox(), grove.status().links
            with grove.memory.store.write() as tx:
                rebuild(tx, grove.memory.ontology)
            assert (snapshot(grove), grove.inbox(), grove.status().links) == live

    check()
