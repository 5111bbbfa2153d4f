"""An agent or a model keeps, rewords or drops what was extracted, and doubles none of it."""

import re

import pytest

from grove.core.errors import Conflict, InvalidInput
from tests.phases.extract.noting import extracted, noting, records
from tests.support.agents import Tools
from tests.support.grove import outcomes, put
from tests.support.model import claims

RULE = "Always use pnpm in this repository"
ANSWER = {"kind": "answer", "question": "Where should the job queue live?"}


@pytest.fixture
def grove(open_grove):
    return noting(open_grove())


def batch_of(text):
    return re.search(r"^batch: (\S+)", text, re.MULTILINE)[1]


def test_the_digest_has_the_persons_words_and_outcomes_and_no_tool_output(grove):
    grove.say("The import test is stuck, please fix it")
    grove.say("Let me read the file:", "It turns out that plain pytest hangs.", role="agent")
    grove.say(*["cat big.log NOISE"] * 300, role="tool")
    grove.say("Now the fixture:", f"Fixed. {'Detail. ' * 500} Shall I pin it?", role="agent")
    grove.say("yes")
    grove.say("In Postgres", conversation="c2", detail=ANSWER)
    tools = Tools(grove.connection)

    text = tools("pending")

    for kept in ("is stuck", "pytest hangs", "Fixed.", "Shall I pin it?", ") yes"):
        assert kept in text
    assert "on: Where should the job queue live?) In Postgres" in text
    assert not re.search("NOISE|Let me read|Now the fixture", text)
    assert len(text) < 3_000
    tools("remember", batch=batch_of(text), changes=[])
    assert grove.status().backlog.interpret == 0
    with pytest.raises(Conflict):
        grove.direct(batch=batch_of(text))


def test_a_digest_that_does_not_fit_goes_on_in_the_next_batch(open_grove):
    grove = open_grove(update={"batch_characters": 1_000})
    said = grove.say(*["word " * 80] * 5) + grove.say("word " * 80, conversation="c2")
    offered = []

    while (batch := grove.call("GET", "/v1/pending", digest=True))["batch"]:
        assert len(batch["turns"]) <= 2
        offered += [turn["id"] for turn in batch["turns"]]
        grove.direct(batch=batch["batch"])

    assert sorted(offered) == sorted(said)


def test_a_batch_never_mixes_projects(grove):
    grove.say(RULE)
    grove.say(RULE, project="borealis")
    names = [
        grove.call("GET", "/v1/pending", project=project, digest=True)["batch"]
        for project in ("atlas", "borealis")
    ]

    assert "+" not in grove.call("GET", "/v1/pending", digest=True)["batch"]
    with pytest.raises(InvalidInput):
        grove.direct(batch="+".join(names))
    assert grove.status().backlog.interpret == 2


def test_an_agent_keeps_rewords_and_drops_by_short_id(grove):
    grove.say(RULE, "Always squash it before merging", "Always look at this button now")
    grove.run("update")
    tools = Tools(grove.connection)
    text = tools("pending")
    noted = re.findall(r"^- \[(\w{8})\] Always (\w+)", text, re.MULTILINE)
    ids = {verb: id for id, verb in noted}

    changes = [
        put(ids["use"], status="active"),
        put(ids["squash"], status="active", title="Squash commits before merging"),
        {"op": "retract", "id": ids["look"]},
    ]
    tools("remember", batch=batch_of(text), changes=changes)

    found = {(r["title"], r["status"], r["basis"], *r["flags"]) for r in records(grove)}
    assert found == {
        (RULE, "active", "stated"),
        ("Squash commits before merging", "active", "stated"),
    }
    assert grove.inbox() == []


def test_a_person_calls_the_digest_as_a_prompt(grove):
    grove.say(RULE)
    tools = Tools(grove.connection)

    [prompt] = tools._run(lambda client: client.list_prompts()).prompts
    [message] = tools._run(lambda client: client.get_prompt(prompt.name)).messages

    assert tools("pending") in message.content.text
    read_only = Tools(grove.connection, read_only=True)
    assert read_only._run(lambda client: client.list_prompts()).prompts == []


@pytest.mark.parametrize("own_ids", [False, True])
def test_a_model_named_later_improves_the_records_and_doubles_none(open_grove, model, own_ids):
    plain = open_grove()
    plain.say(RULE)
    plain.say("In Postgres, next to the orders", detail=ANSWER)
    rule, decision = [record["id"] for record in extracted(plain)]
    model.always = claims(
        put("convention:pnpm" if own_ids else rule, title="Use pnpm", status="active")
        | {"turn": "t1", "quote": "use pnpm in this repository"},
        put("decision:queue" if own_ids else decision, title="The job queue is in Postgres")
        | {"turn": "t2", "quote": "In Postgres, next to the orders", "status": "accepted"},
    )

    later = open_grove(model=model.settings)
    found = [(r["title"], r["basis"], r["standing"], *r["flags"]) for r in extracted(later)]

    assert rule in model.prompt() and decision in model.prompt()
    assert found == [
        ("Use pnpm", "stated", "current"),
        ("The job queue is in Postgres", "stated", "current"),
    ]
    assert later.inbox() == []


@pytest.mark.parametrize("own_id", [False, True])
def test_a_reader_cannot_turn_an_answer_into_another_choice(open_grove, own_id):
    grove = open_grove()
    [turn] = grove.say("In Postgres, next to the orders", detail=ANSWER)
    [decision] = extracted(grove)
    evidence = [{"locator": turn, "quote": "In Postgres, next to the orders"}]
    id = "decision:queue" if own_id else decision["id"]

    grove.direct(
        put(id, title="The job queue is in Mongo", status="accepted", evidence=evidence),
        batch=grove.call("GET", "/v1/pending")["batch"],
    )

    kept = grove.get(decision["id"])
    assert (kept.title, kept.active) == (decision["title"], True)


@pytest.mark.parametrize("directive_first", [False, True])
def test_an_answer_and_a_directive_about_it_give_one_decision(open_grove, directive_first):
    grove = open_grove()
    grove.say("In Postgres, next to the orders", detail=ANSWER)
    if not directive_first:
        assert len(extracted(grove)) == 1
    evidence = [{"quote": "In Postgres, next to the orders"}]

    grove.direct(
        put("decision:queue", title="The job queue is in Postgres", status="accepted")
        | {"basis": "stated", "evidence": evidence}
    )

    assert [record["id"] for record in extracted(grove)] == ["atlas/decision:queue"]


def test_a_record_of_another_fact_in_the_sentence_leaves_the_note(grove):
    [turn] = grove.say("Always use pnpm, since the npm cache broke on the build machine")
    grove.run("update")
    evidence = [{"locator": turn, "quote": "npm cache broke"}]

    grove.direct(put("observation:cache", title="The npm cache broke", evidence=evidence))

    assert len(records(grove)) == 2


@pytest.mark.parametrize(
    ("text", "by_person", "expected"),
    [
        ("Always use pnpm", True, ("convention", "active", "stated", "current")),
        ("We chose Postgres", True, ("decision", "accepted", "stated", "current")),
        ("Always use pnpm", False, ("convention", "proposed", "inferred", "proposed")),
        ("Plain pytest hangs", False, ("observation", None, "inferred", "current")),
    ],
)
def test_with_no_model_prose_is_kept_word_for_word(grove, text, by_person, expected):
    directive = {"text": text, "verbatim": True, "project": "atlas"}
    for _ in range(2):
        grove.connection.write(directive, by_person=by_person)

    [record] = records(grove)

    assert record["title"] == text
    assert (record["type"], record["status"], record["basis"], record["standing"]) == expected


def test_remembering_what_was_noted_keeps_it(grove):
    grove.say(RULE)
    [noted] = extracted(grove)

    receipt = grove.client.direct({"text": RULE, "verbatim": True, "project": "atlas"})

    assert outcomes(receipt) == ["written"]
    assert [(r["id"], r["status"], r["flags"]) for r in records(grove)] == [
        (noted["id"], "active", [])
    ]
