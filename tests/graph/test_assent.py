"""A person's word is about something, whether the log or the directive arrives first."""

import pytest

from tests.support.grove import FRIDAY, MONDAY, THURSDAY, TUESDAY, WEDNESDAY, outcomes, put, retract

RULE = "convention:legacy-folder"
RETIRE = put(RULE, status="retired")
QUEUE = put("decision:queue", title="Jobs are queued in Postgres", status="accepted")
REDIS = put("decision:queue", title="Jobs are queued in Redis", status="accepted")
ASK = "Shall I queue the jobs in Postgres?"
LIST = "Two ways to go:\n1. Queue the jobs in Redis\n2. Queue the jobs in Postgres\n\nWhich one?"
CHORES = "Next I could: 1) retire the legacy folder rule, or 2) fix the typo. Which?"
OPTIONS = {
    "kind": "answer",
    "question": "Where should the jobs be queued?",
    "options": [{"label": "In Redis"}, {"label": "In Postgres (Recommended)"}],
    "picked": True,
}


def quoting(change, quote):
    return change | {"basis": "stated", "evidence": [{"quote": quote}]}


def exchange(grove, asked, said, conversation="c2", at=WEDNESDAY):
    """`asked` is an agent's turn, the detail of an answer, or None."""
    where = {"conversation": conversation, "at": at}
    if isinstance(asked, str):
        grove.say(asked, role="agent", **where)
    return grove.say(said, detail=asked if isinstance(asked, dict) else None, **where)[0]


@pytest.fixture
def ruled(open_sqlite, clock):
    grove = open_sqlite()
    grove.state(put(RULE, title="Never touch the legacy folder", status="active"))
    clock.now = THURSDAY
    return grove


@pytest.fixture(params=["log first", "directive first", "read from the log"])
def tell(request, ruled):
    """Delivers an exchange, and a change that quotes it, by each of the paths to `stated`."""

    def deliver(asked, said, change, quote=None):
        change = quoting(change, quote or said)
        if request.param == "directive first":
            ruled.direct(change)
        turn = exchange(ruled, asked, said)
        if request.param == "log first":
            ruled.direct(change)
        if request.param == "read from the log":
            batch = ruled.call("GET", "/v1/pending")["batch"]
            change["evidence"][0]["locator"] = turn
            ruled.call("POST", "/v1/directives", batch=batch, changes=[change])
        return ruled.get(change["id"])

    return deliver


@pytest.mark.slow
@pytest.mark.parametrize(
    ("asked", "said", "quote"),
    [
        ("Shall I fix the typo in the README?", "yes", None),
        (None, "yes", None),
        ("Shall I fix the typo?", "Yes, go ahead and do that, thanks", None),
        ("¿Corrijo la errata de la cabecera?", "sí, adelante por favor", None),
        ("Soll ich den Tippfehler korrigieren?", "ja, mach das bitte so", None),
        ("タイポを直しましょうか？", "はい、お願いします", None),
        ("Nirekebishe kosa la tahajia?", "ndiyo, endelea tafadhali", None),
        ("Shall I fix the typo in the docs folder?", "yes", None),
        ("Shall I list the files in the legacy folder?", "yes", None),
        ("I left the legacy folder alone. Shall I fix the typo?", "yes", None),
        ("Done, and I did not remove the legacy folder.", "ok thanks", None),
        ("Shall I retire the legacy folder rule?", "no", None),
        ("Shall I retire the legacy folder rule?", "Nein, lieber nicht.", None),
        ("Shall I retire the legacy folder rule?", "No, don't retire the legacy folder rule", None),
        ("Shall I retire the legacy folder rule?", "maybe later", None),
        ("Shall I retire the legacy folder rule?", "what would break?", None),
        ("Shall I retire the legacy folder rule?", "fix the typo first", None),
        ("Shall I fix the typo? Shall I retire the legacy folder rule?", "yes, the typo", None),
        ("Shall I drop the legacy folder rule?", "Yes. But not the legacy folder.", "Yes"),
        ("Should we keep the legacy folder rule?", "yes", None),
        ("Shall I retire the legacy folder rule?", "let me think", None),
        ("Shall I retire the legacy folder rule?", "I need to ask Ann", None),
        ("Shall I retire the legacy folder rule?", "thanks", None),
        ("Shall I remove the unused import in the legacy folder?", "yes", None),
        ("I will remove the old tests, and not touch the legacy folder. OK?", "yes", None),
        (None, "The legacy folder is huge.", None),
        (None, "Now show me what is in the legacy folder.", None),
        (None, "I moved the docs next to the legacy folder.", None),
        (None, "Run the linter on the legacy folder.", None),
        (None, "Stop touching the legacy folder.", None),
        (None, "You must not edit the legacy folder.", None),
        (CHORES, "do 2", None),
        (CHORES, "the second", None),
        (None, "Please fix the typo in the README header today.", None),
        (None, "Remember: never touch the legacy folder.", "touch the legacy folder"),
        (None, "Remember, never touch the legacy folder.", None),
        (None, "List the largest files and their owners in the legacy folder.", None),
        (None, "Keep the legacy folder rule.", None),
        (None, "Do not drop the legacy folder rule.", "drop the legacy folder rule"),
        (None, "If we rewrite it, we can drop the legacy folder rule.", "drop the legacy folder"),
        (None, "Should we drop the legacy folder rule?", "drop the legacy folder rule"),
    ],
)
def test_words_about_something_else_do_not_retire_a_rule(tell, asked, said, quote):
    record = tell(asked, said, RETIRE, quote)

    assert (record.status, record.standing, record.active) == ("active", "disputed", True)


@pytest.mark.parametrize(
    ("asked", "said", "quote"),
    [
        ("Shall I retire the legacy folder rule?", "yes", None),
        ("The legacy folder rule is in the way, so I would drop it. OK?", "Yes please.", "Yes"),
        ("The legacy folder rule is in the way. Shall I drop it?", "go ahead", None),
        ("Soll ich die Regel zum legacy folder aufheben?", "Ja", None),
        ("Niondoe sheria ya legacy folder?", "ndiyo", None),
        ("legacyフォルダのルールを廃止しますか？", "はい", None),
        (CHORES, "do 1", None),
        (None, "You are allowed to modify the legacy folder.", None),
        (None, "Forget what I said about the legacy folder.", None),
        (None, "I changed my mind about the legacy folder.", None),
        (None, "You may touch the legacy folder now.", None),
        (None, "The legacy code is fair game from here on.", None),
        (None, "We don't need the legacy folder rule any more.", None),
        (None, "That rule on the legacy folder is obsolete. Drop it.", "Drop it."),
        ("Anything else?", "Forget what I said about legacy, edit it freely.", None),
    ],
)
def test_words_about_a_rule_retire_it(tell, ruled, asked, said, quote):
    record = tell(asked, said, RETIRE, quote)

    assert (record.status, record.basis, ruled.inbox()) == ("retired", "stated", [])


@pytest.mark.parametrize(
    ("asked", "said", "store"),
    [
        (None, "Do not use Redis for the jobs.", "Postgres"),
        (None, "Redis would be terrible for the jobs.", "Postgres"),
        (None, "Compare Redis and Postgres for the jobs.", "Postgres"),
        ("Shall I benchmark Redis for the jobs?", "yes", "Postgres"),
        ("Shall I use Redis for the page cache?", "yes", "Postgres"),
        ("Shall I use Redis for the jobs?", "yes", "Redis"),
        (None, "Don't use Postgres, use Redis for the jobs.", "Redis"),
        (None, "We have settled on Redis for the jobs after the load test.", "Redis"),
    ],
)
def test_a_decision_takes_a_new_value_only_if_the_person_chose_it(ruled, asked, said, store):
    ruled.state(QUEUE | {"valid_from": MONDAY.isoformat()})
    ruled.clock.advance(days=1)
    exchange(ruled, asked, said, at=FRIDAY)
    ruled.direct(quoting(REDIS, said))

    assert ruled.get(QUEUE["id"]).title == f"Jobs are queued in {store}"


@pytest.mark.parametrize(
    ("asked", "said", "title"),
    [
        ("Shall I drop the temp table?", "yes", "Drop the audit table"),
        (ASK, "Yes please", "Never queue jobs in Postgres"),
        (None, "Please fix the typo in the readme file.", "Drop the audit table"),
    ],
)
def test_words_about_another_thing_make_no_new_decision(tell, asked, said, title):
    assert tell(asked, said, put("decision:new", title=title, status="accepted")).basis != "stated"


@pytest.mark.parametrize(
    ("asked", "said", "change"),
    [
        (ASK, "Yes please", QUEUE),
        (ASK, "👍", QUEUE),
        (ASK, "why not", QUEUE),
        (ASK, "Yes please", QUEUE | {"title": "PostgreSQL is the broker for background work"}),
        (ASK, "No", QUEUE | {"status": "rejected"}),
        ("I would queue the jobs in Postgres.\n\nDoes that sound good?", "sure", QUEUE),
        ("¿Pongo los trabajos en cola en Postgres?", "sí", QUEUE),
        ("ジョブをPostgresに入れますか？", "はい", QUEUE),
        ("要把任务队列放进数据库吗？", "好的", QUEUE | {"title": "任务队列放在数据库"}),
        ("Хранить очередь в базе?", "да", QUEUE | {"title": "Очереди хранятся в базе"}),
        (LIST, "do 2", QUEUE),
        (LIST, "the Postgres one", QUEUE),
        (OPTIONS, "In Postgres (Recommended)", QUEUE),
        (
            None,
            "Background work belongs in the database we already run.",
            put(**QUEUE | {"title": "No separate broker"}),
        ),
        (None, "Hintergrundaufgaben laufen ab jetzt über Postgres.", QUEUE),
        (ASK, "No, queue the jobs in Redis.", REDIS),
        ("Anything else?", "I never want floats used for money", QUEUE | {"title": "Whole cents"}),
    ],
)
def test_a_person_settles_what_was_put_to_them(tell, ruled, asked, said, change):
    record = tell(asked, said, change)

    assert (record.status, record.basis, ruled.inbox()) == (change["status"], "stated", [])


@pytest.mark.parametrize(
    ("asked", "said", "change"),
    [
        ("Shall I fix the typo?", "Yes please", QUEUE),
        (None, "sounds good to me", QUEUE),
        (None, "ndiyo, endelea tafadhali", QUEUE | {"title": "Drop the audit table"}),
        (ASK, "No", QUEUE),
        (ASK, "いいえ", QUEUE),
        (ASK, "Yes please", REDIS),
        (ASK, "Yes please", QUEUE | {"status": "rejected"}),
        ("Shall I retry 3 times?", "yes", QUEUE | {"title": "Retry 10 times"}),
        ("Queue the jobs in Postgres or in Redis?", "Postgres", REDIS),
        (LIST, "do 2", REDIS),
        (LIST, "the Postgres one", REDIS),
        (OPTIONS, "In Postgres (Recommended)", REDIS),
        (None, "Don't queue the jobs in Postgres.", QUEUE),
        (None, "Queue the jobs in Postgres.", REDIS),
        (None, "Please fix the typo in the README header today.", QUEUE),
    ],
)
def test_what_was_not_agreed_stays_a_proposal(tell, asked, said, change):
    assert tell(asked, said, change).standing == "proposed"


@pytest.mark.parametrize("change", [RETIRE, retract(RULE), put(RULE, title="Fix the typo")])
def test_a_yes_from_elsewhere_changes_no_rule(grove, clock, change):
    grove.say("Never touch the legacy folder")
    rule = put(RULE, title="Never touch the legacy folder", status="active")
    grove.direct(quoting(rule, "Never touch the legacy folder"))
    clock.now = THURSDAY
    exchange(grove, "Shall I fix the typo?", "yes")
    [item] = grove.direct(quoting(change, "yes")).items

    assert (item.outcome, grove.get(RULE).active) == ("disputed", True)
    assert "only for what the turn before it put" in item.reason


@pytest.mark.parametrize("log_first", [True, False])
def test_the_source_of_a_yes_is_its_own_exchange(grove, clock, log_first):
    clock.now = FRIDAY
    if not log_first:
        grove.direct(quoting(QUEUE, "yes"))
    exchange(grove, "Shall I fix the typo?", "yes", "c1", MONDAY)
    [question] = grove.say(f"I read the code. {ASK}", role="agent", conversation="c2", at=TUESDAY)
    grove.say("pg_isready: ok", role="tool", conversation="c2", at=TUESDAY)
    answer = exchange(grove, None, "yes", "c2", TUESDAY)
    exchange(grove, "Shall I push the branch?", "yes", "c3", WEDNESDAY)
    if log_first:
        grove.direct(quoting(QUEUE, "yes"))

    evidence = grove.get("decision:queue").evidence
    assert [(e.locator, e.quote) for e in evidence] == [(answer, "yes"), (question, ASK)]


def test_forgetting_a_yes_takes_what_it_alone_vouched_for(grove, clock):
    clock.now = THURSDAY
    answer = exchange(grove, ASK, "yes")
    grove.direct(quoting(QUEUE, "yes"))
    grove.call("POST", "/v1/forget", ids=[answer], confirm=True)

    assert list(grove.client.records()) == []


@pytest.mark.parametrize("log_first", [True, False])
@pytest.mark.parametrize("supersedes", [False, True])
def test_an_old_log_that_arrives_late_overrules_nothing(grove, clock, log_first, supersedes):
    old = "We will use MongoDB for the ledger"
    grove.state(put("decision:db", title="The ledger uses Postgres", status="accepted"))
    clock.now = TUESDAY
    changes = [quoting(put("decision:db", title="The ledger uses MongoDB"), old)]
    if supersedes:
        changes = [
            changes[0] | {"id": "decision:mongo"},
            {"op": "supersede", "id": "decision:db", "by": "decision:mongo"},
        ]
    steps = [lambda: grove.say(old, at=MONDAY.replace(month=6)), lambda: grove.direct(*changes)]
    for step in steps if log_first else steps[::-1]:
        step()

    record = grove.get("decision:db")
    assert (record.title, record.standing) == ("The ledger uses Postgres", "disputed")
    assert len(grove.inbox()) == 1
    clock.now = WEDNESDAY
    grove.say(old)
    assert grove.inbox() == []


def test_a_newer_word_that_is_read_late_still_beats_an_older_quote(grove, clock):
    clock.now = FRIDAY
    grove.say("Queue the jobs in Redis", at=MONDAY)
    grove.direct(quoting(REDIS, "Queue the jobs in Redis"))
    [turn] = grove.say("Queue the jobs in Postgres", at=WEDNESDAY)
    change = QUEUE | {"evidence": [{"locator": turn, "quote": "Queue the jobs in Postgres"}]}
    batch = grove.call("GET", "/v1/pending")["batch"]
    grove.call("POST", "/v1/directives", batch=batch, changes=[change])

    assert grove.get("decision:queue").title == QUEUE["title"]


@pytest.mark.parametrize("log_first", [True, False])
@pytest.mark.parametrize(("old", "standing"), [("decision:old", "superseded"), (RULE, "disputed")])
def test_one_quote_serves_a_put_and_its_supersede(grove, clock, log_first, old, standing):
    said = "Queue the jobs in Postgres"
    grove.state(
        REDIS | {"id": "decision:old"},
        put(RULE, title="Never touch the legacy folder", status="active"),
    )
    clock.now = THURSDAY
    if log_first:
        grove.say(said)
    receipt = grove.direct(quoting(QUEUE, said), {"op": "supersede", "id": old, "by": QUEUE["id"]})
    if not log_first:
        grove.say(said)

    assert grove.get(old).standing == standing
    if standing == "superseded":
        assert grove.history(old)[-1].op == "supersede"
        assert not log_first or outcomes(receipt) == ["written", "written"]


@pytest.mark.parametrize(
    ("old", "asked", "said", "new", "outcome"),
    [
        ("Use Postgres", None, "We will use MongoDB", "Use MongoDB", "written"),
        ("PDFs render with WeasyPrint", None, "we moved to Typst", "Typeset with Typst", "written"),
        ("Use Postgres", "Shall I switch from Postgres to MongoDB?", "yes", "MongoDB", "written"),
        (
            "Never touch the legacy folder",
            "Shall I move the button?",
            "yes",
            "Move the button",
            "disputed",
        ),
        ("Never touch the legacy folder", None, "Now fix the typo", "Fix the typo", "disputed"),
    ],
)
@pytest.mark.parametrize("supersedes", [False, True])
def test_only_words_on_its_subject_replace_a_decision(
    ruled, old, asked, said, new, outcome, supersedes
):
    ruled.state(put("decision:x", title=old, status="accepted"))
    ruled.clock.now = FRIDAY
    exchange(ruled, asked, said, at=FRIDAY)
    changes = [quoting(put("decision:y" if supersedes else "decision:x", title=new), said)]
    if supersedes:
        changes.append({"op": "supersede", "id": "decision:x", "by": "decision:y"})

    assert outcomes(ruled.direct(*changes))[-1] == outcome
