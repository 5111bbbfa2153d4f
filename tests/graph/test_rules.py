"""The rules that decide what a change may do, on both stores."""

import pytest

from grove.core.errors import Conflict, InvalidInput, NotFound
from tests.support.grove import FRIDAY, MONDAY, TUESDAY, link, outcomes, put, retract

DECISION = "decision:database"
WORDS = "We will use Postgres for the ledger."


def stated(quote="will use Postgres"):
    return {"basis": "stated", "evidence": [{"source": "Ann", "quote": quote}]}


@pytest.fixture
def decided(grove, clock):
    grove.say(WORDS)
    grove.direct(
        put(DECISION, title="Postgres", body="Transactions.", status="accepted", **stated())
    )
    clock.now = TUESDAY
    return grove


def test_stated_counts_once_its_quote_is_in_a_persons_turn(decided):
    record = decided.get(DECISION)

    assert (record.status, record.basis, record.standing) == ("accepted", "stated", "current")
    [turn] = decided.client.turns()
    assert [(e.checked, e.locator) for e in record.evidence] == [(True, turn.id)]


@pytest.mark.parametrize(
    ("said", "quote", "basis"),
    [
        ({"text": "Call it  “the ledger”,\nplease"}, 'it "the ledger", please', "stated"),
        ({"text": "yes"}, "yes", "inferred"),
        ({"text": "ok then do it now"}, "then do it", "inferred"),
        ({"text": "请把数据库迁移到新集群"}, "数据库迁移到新", "stated"),
        ({"text": WORDS}, "use Postgres", "inferred"),
        ({"text": WORDS}, "will use MySQL", "inferred"),
        ({"text": WORDS, "role": "agent"}, "will use Postgres", "inferred"),
        ({"text": WORDS, "project": "other"}, "will use Postgres", "inferred"),
    ],
)
def test_which_quotes_count_as_a_persons_word(grove, said, quote, basis):
    said = dict(said)
    grove.say(said.pop("text"), **said)
    grove.direct(put("task:a", status="open", **stated(quote)))

    assert grove.get("task:a").basis == basis


def test_a_stated_claim_is_promoted_when_its_turn_arrives(grove, clock):
    receipt = grove.direct(put(DECISION, title="Postgres", status="accepted", **stated()))
    assert outcomes(receipt) == ["proposed"]
    clock.now = TUESDAY
    grove.say(WORDS, at=MONDAY)

    record = grove.get(DECISION)
    assert (record.status, record.basis, record.evidence[0].checked) == ("accepted", "stated", True)
    assert grove.inbox() == []
    assert grove.get(DECISION, known_at=receipt.recorded_at).standing == "proposed"


def test_a_draft_stays_a_draft(grove):
    grove.direct(put("document:contract", title="Contract", status="draft"))
    receipt = grove.direct(put("document:contract", title="Signed contract", status="signed"))

    assert [(i.outcome, i.status) for i in receipt.items] == [("proposed", "draft")]
    record = grove.get("document:contract")
    assert (record.title, record.status, record.standing) == ("Contract", "draft", "current")


def test_a_record_that_was_only_proposed_reads_as_such(grove):
    grove.direct(put("convention:tabs", title="Indent with tabs", status="active"))

    record = grove.get("convention:tabs")
    assert (record.title, record.status, record.standing) == (
        "Indent with tabs",
        "proposed",
        "proposed",
    )
    assert [found.id for found in grove.recall("tabs").records] == ["atlas/convention:tabs"]


def test_a_persons_yes_in_conversation_settles_the_proposal(grove, clock):
    grove.direct(put(DECISION, title="Postgres", body="Transactions.", status="accepted"))
    clock.now = TUESDAY
    grove.state(put(DECISION, status="accepted"))

    record = grove.get(DECISION)
    assert (record.title, record.body, record.status) == ("Postgres", "Transactions.", "accepted")
    assert grove.inbox() == []


@pytest.mark.parametrize(
    "change",
    [
        put(DECISION, body="MySQL is cheaper.", basis="observed"),
        put(DECISION, status="rejected"),
        put(DECISION, title="MySQL", corrects=1),
        put(DECISION, valid_to=TUESDAY),
        put(DECISION, title="MySQL", valid_from=FRIDAY),
        retract(DECISION),
        retract(DECISION, revision=1),
        {"op": "supersede", "id": DECISION, "by": "decision:mysql"},
        link(DECISION, "same_as", "decision:mysql"),
    ],
)
def test_a_persons_decision_stands(decided, clock, change):
    decided.direct(put("decision:mysql", title="MySQL"))
    assert outcomes(decided.direct(change)) == ["disputed"]
    clock.advance(days=10)

    record = decided.get(DECISION)
    assert (record.title, record.body, record.status) == ("Postgres", "Transactions.", "accepted")
    assert (record.standing, record.active, record.basis) == ("disputed", True, "stated")
    [item] = decided.inbox()
    decided.review(item, "reject")
    assert decided.get(DECISION).standing == "current"


def test_a_repeat_never_lowers_the_basis(decided):
    receipt = decided.direct(
        put(DECISION, status="accepted"), put(DECISION, status="accepted", valid_from=TUESDAY)
    )

    assert outcomes(receipt) == ["unchanged", "unchanged"]
    assert (decided.get(DECISION).basis, decided.inbox()) == ("stated", [])


def test_a_persons_new_word_changes_their_decision_and_ends_the_dispute(decided):
    decided.direct(put(DECISION, body="Cheap."))
    assert outcomes(decided.state(put(DECISION, body="Transactions and JSON."))) == ["written"]

    assert (decided.get(DECISION).body, decided.inbox()) == ("Transactions and JSON.", [])
    assert decided.get(DECISION, valid_at=MONDAY.replace(hour=20)).body == "Transactions."


def test_two_values_for_one_time_are_a_dispute_and_the_stronger_shows(grove, clock):
    clock.now = FRIDAY
    grove.direct(put("system:api", status="down", valid_from=MONDAY))
    second = grove.direct(put("system:api", status="degraded", valid_from=MONDAY, basis="observed"))
    third = grove.direct(put("system:api", status="active", valid_from=MONDAY, basis="observed"))

    assert outcomes(second) + outcomes(third) == ["disputed", "disputed"]
    assert (grove.get("system:api").status, grove.get("system:api").standing) == (
        "degraded",
        "disputed",
    )
    grove.direct(put("system:api", status="active"))
    assert grove.get("system:api").standing == "current"


def test_a_journal_record_keeps_its_body_unless_corrected(grove, clock):
    grove.direct(put("observation:latency", title="Latency", body="p95 is 200 ms"))
    clock.now = TUESDAY

    assert outcomes(grove.direct(put("observation:latency", body="p95 is 90 ms"))) == ["disputed"]
    assert grove.get("observation:latency").body == "p95 is 200 ms"
    grove.direct(put("observation:latency", body="p95 is 90 ms", corrects=1))
    assert (grove.get("observation:latency").body, grove.inbox()) == ("p95 is 90 ms", [])


def test_two_steps_of_one_directive_are_no_dispute(grove):
    receipt = grove.direct(put("task:a", status="open"), put("task:a", status="done"))

    assert (outcomes(receipt), grove.get("task:a").status) == (["written", "written"], "done")


def test_names_that_differ_only_in_case_or_separators_are_one_record(grove):
    grove.direct(put("document:release-plan", title="The plan", aliases=["Launch notes"]))
    receipt = grove.direct(
        put("document:Release_Plan", body="v2"),
        put("document:launch-notes", attributes={"pages": 3}),
        {"op": "put", "type": "document", "title": "the PLAN", "attributes": {"owner": "Ann"}},
    )

    assert {item.record for item in receipt.items} == {"atlas/document:release-plan"}
    record = grove.get("document:RELEASE PLAN")
    assert (record.revision, record.attributes) == (4, {"pages": 3, "owner": "Ann"})


def test_similar_names_stay_apart(grove):
    grove.direct(
        *(put(f"system:{key}", title=key) for key in ("node-101", "node-102", "v1-10", "v11-0"))
    )
    grove.direct(
        *({"op": "put", "type": "system", "title": t} for t in ("C", "C++", "C#", "日本", "中国"))
    )

    assert grove.status().records == 9


def test_titles_that_differ_in_punctuation_stay_apart_and_are_found_again(grove):
    titles = ("Latency +5%", "Latency -5%", ".NET", "Net")
    first, again = (
        grove.direct(*({"op": "put", "type": "system", "title": t} for t in titles))
        for _ in range(2)
    )

    assert len({item.record for item in first.items}) == 4
    assert [item.record for item in again.items] == [item.record for item in first.items]


def test_one_title_on_two_days_is_two_events(grove):
    event = {"op": "put", "type": "event", "title": "Deploy failed"}
    days = ("2026-09-01", "2026-09-02", "2026-09-02")
    receipt = grove.direct(*(event | {"valid_from": day} for day in days))

    assert [item.record.split(":")[1] for item in receipt.items] == [
        "deploy-failed",
        *["deploy-failed-2026-09-02"] * 2,
    ]


def test_a_merge_moves_no_revision_and_can_be_undone(grove):
    grove.direct(put("system:db", title="DB"), put("system:database", title="Database"))
    merge = grove.direct(link("system:db", "same_as", "system:database"))

    assert grove.direct(put("system:db", body="x")).items[0].record == "atlas/system:database"
    assert grove.get("system:db").replaced_by == "atlas/system:database"
    grove.direct(retract(merge.items[0].link))
    assert (grove.get("system:db").standing, grove.get("system:db").body) == ("current", "")


def test_the_same_operation_replays_and_another_payload_conflicts(grove):
    first = grove.direct(put("task:a", title="A"), operation_id="op-1")
    again = grove.direct(put("task:a", title="A"), operation_id="op-1")

    assert again == first.model_copy(update={"replayed": True})
    with pytest.raises(Conflict, match="op-1"):
        grove.direct(put("task:a", title="B"), operation_id="op-1")
    assert len(grove.history("task:a")) == 1


def test_a_stale_guard_rejects_the_whole_directive(grove):
    grove.direct(put("task:a", status="open", expected_revision=0))
    grove.direct(put("task:a", status="open"))  # a repeat, which changes no state
    grove.direct(put("task:a", status="done", expected_revision=1))

    for guard in (0, 1, 9):
        with pytest.raises(Conflict, match="revision 3"):
            grove.direct(
                put("task:b", title="B"), put("task:a", status="shelved", expected_revision=guard)
            )
    with pytest.raises(NotFound):
        grove.get("task:b")


def test_a_declined_change_stops_only_what_depends_on_it(grove):
    receipt = grove.direct(
        link("task:a", "part_of", "task:b"),
        put("task:a", title="A"),
        put("task:b", title="B"),
        put("Tasks:c", title="C"),
        put("task:d", status="finished"),
        link("task:a", "blocks", "task:d"),
        link("task:a", "Depends-On", "task:b"),
        link("task:a", "owns", "task:b"),
    )

    assert outcomes(receipt) == ["written"] * 3 + ["declined"] * 5
    assert [item.reason for item in receipt.items[3:]] == [
        "Unknown type 'tasks'. Did you mean 'task'?",
        "Unknown task status 'finished'. Use one of: open, in_progress, blocked, done, shelved.",
        "there is no record 'task:d'; put it first",
        "Unknown verb 'Depends-On'. Did you mean 'depends_on'?",
        "'owns' goes from person or organization, not atlas/task:a",
    ]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"op": "delete", "id": "task:a"}, "'delete'"),
        (put("task:a", titel="A"), "titel: unknown field"),
        (put("no-colon", title="A"), "type:key"),
        (put("document:a/../b", title="A"), r"'\.\.' segment"),
        (put("task:" + "k" * 201, title="A"), "200 characters"),
        ({"op": "link", "from": "task:a", "to": "task:b"}, "verb: Field required"),
    ],
)
def test_a_malformed_directive_names_its_cause_and_writes_nothing(open_sqlite, change, cause):
    grove = open_sqlite()
    with pytest.raises(InvalidInput, match=cause):
        grove.direct(put("task:fine", title="Fine"), change)
    assert grove.status().records == 0


def test_secrets_and_private_spans_in_a_directive_are_never_stored(grove):
    key = "sk-ant-" + "api03-" + "Zx9Qw8Er7Ty6Ui5Op4As3Df2Gh1Jk0Lz" * 3
    fields = {"body": f"key {key} <private>my salary</private>", "reason": key}
    grove.direct(
        put(
            "system:api",
            title="API",
            attributes={"password": "hunter2-x9"},
            evidence=[{"quote": key}],
            **fields,
        )
    )

    stored = grove.history("system:api")[0].model_dump_json()
    assert "key " in stored
    assert not any(secret in stored for secret in (key[12:40], "salary", "hunter2"))


def test_a_shared_record_is_seen_everywhere_but_a_projects_words_are_not(grove):
    grove.direct(
        put("convention:tests", title="Run the tests", shared=True),
        put("person:ann", title="Ann", evidence=[{"quote": "atlas only"}]),
        put("task:a", title="A"),
        link("person:ann", "owns", "task:a"),
    )
    grove.direct(put("task:a", title="Other A"), project="other")

    ids = [record.id for record in grove.client.records(project="other")]
    assert ids == ["convention:tests", "other/task:a", "person:ann"]
    ann = grove.get("person:ann", project="other")
    assert (ann.links, ann.evidence) == ([], [])
    with pytest.raises(NotFound, match=r"Unknown project 'atlsa'\. Near matches: atlas"):
        grove.get("task:a", project="atlsa")
