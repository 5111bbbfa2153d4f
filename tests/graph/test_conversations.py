"""Conversations are things: listed, opened, private as their turns, and forgotten with them."""

import io

import pytest

from grove.core.callers import OWNER
from grove.core.errors import InvalidInput, NotFound
from grove.core.schemas.reads import Scope
from grove.core.short_ids import short_record_id
from grove.features.backup.export import write_export
from grove.features.backup.restore import restore
from grove.graph.conversations import latest_conversations
from tests.phases.extract.noting import extracted, noting
from tests.support.agents import Tools
from tests.support.grove import FRIDAY, MONDAY, TUESDAY, WEDNESDAY

REQUEST = "Add retries to the invoice exporter"
ACCOUNT = "The exporter now retries three times."


def work(grove, conversation="c1", **more):
    def say(text, role, **detail):
        grove.clock.advance(minutes=1)
        detail |= {"agent": "claude-code", "branch": "retries"}
        return grove.say(text, role=role, conversation=conversation, detail=detail, **more)[0]

    todos = [{"text": "Retry", "status": "completed"}, {"text": "Document the retries"}]
    return [
        say(REQUEST, "human"),
        say("Edit", "tool", files=["src/export.py"]),
        say("TodoWrite", "tool", kind="todos", todos=todos),
        say(ACCOUNT, "agent"),
        say("push", "human"),
        say("Bash", "tool", commits=[{"hash": "1a2b3c4", "subject": "Retry exports"}]),
        say("Pushed.", "agent"),
    ]


def listed(grove, **more):
    return list(grove.client.conversations(**more))


def test_a_conversation_tells_what_was_asked_done_and_left(grove):
    work(grove)

    [found] = listed(grove)

    assert found.model_dump(exclude={"short_id", "started_at", "ended_at"}) == {
        "id": "c1",
        "project": "atlas",
        "title": REQUEST,
        "agent": "claude-code",
        "branch": "retries",
        "headless": False,
        "turns": 7,
        "last_request": REQUEST,
        "outcome": f"{ACCOUNT}\n\nPushed.",
        "files": ["src/export.py"],
        "commits": ["1a2b3c4 Retry exports"],
        "pull_requests": [],
        "unfinished": ["Document the retries"],
    }
    requests = grove.client.conversation(found.short_id).requests
    assert [(r.text, r.outcome) for r in requests] == [(REQUEST, ACCOUNT), ("push", "Pushed.")]


def test_the_agents_title_wins_and_a_subagents_work_counts(grove):
    work(grove)
    grove.say("Exporter retries", role="agent", detail={"kind": "title"})
    grove.say("Edit", role="tool", conversation="c1:agent-7", detail={"files": ["docs/a.md"]})

    [found] = listed(grove)

    assert (found.title, found.files) == ("Exporter retries", ["src/export.py", "docs/a.md"])


def test_a_request_with_no_answer_is_unfinished_and_a_late_turn_finds_its_place(grove):
    grove.say("Now move the cache to Redis", at=WEDNESDAY)
    grove.say(REQUEST, at=MONDAY)
    grove.say(ACCOUNT, role="agent", at=TUESDAY)

    [found] = listed(grove)

    assert (found.title, found.unfinished) == (REQUEST, ["Now move the cache to Redis"])
    assert (found.started_at, found.ended_at) == (MONDAY, WEDNESDAY)


def test_pages_go_newest_first_and_miss_none_of_equal_time(grove):
    for name, at in (("a", MONDAY), ("b", FRIDAY), ("c", TUESDAY), ("d", TUESDAY)):
        grove.say(REQUEST, conversation=name, at=at, detail={"branch": f"{at:%a}"})
    grove.say(REQUEST, project="other", conversation="e")

    first = grove.call("GET", "/v1/conversations", project="atlas", limit=2)
    rest = grove.call("GET", "/v1/conversations", project="atlas", limit=2, after=first["next"])

    ids = "".join(found["id"] for page in (first, rest) for found in page["conversations"])
    assert ids in ("bcda", "bdca")
    assert rest["next"] is None
    assert len(listed(grove)) == 5
    with grove.memory.graphs.open(OWNER, Scope(project="atlas")) as graph:
        assert [found.id for found in latest_conversations(graph, 9, branch="Mon")] == ["a"]
        assert len(latest_conversations(graph, 9, since=TUESDAY, until=FRIDAY)) == 2
    with pytest.raises(InvalidInput):
        grove.call("GET", "/v1/conversations", after="nonsense")


def test_a_conversation_is_as_private_as_its_turns(grove):
    ann = grove.as_token("ann", owner="ann", access="write")
    work(ann, "mine")
    work(ann, "ours", shared=True)
    work(ann, "secret", shared=True)
    ann.say("Don't save this.", conversation="secret", shared=True)
    short = {found.id: found.short_id for found in listed(ann)}

    assert short.keys() == {"mine", "ours"}
    assert [found.id for found in listed(grove)] == ["ours"]
    for id in ("mine", short["mine"], "secret"):
        with pytest.raises(NotFound):
            grove.client.conversation(id)


def test_it_follows_forgetting_and_a_restore(grove, elsewhere):
    turns = work(grove)
    work(grove, "gone")

    grove.call("POST", "/v1/forget", ids=turns[:2], confirm=True)
    grove.call("POST", "/v1/forget", conversation="gone", confirm=True)

    [found] = listed(grove)
    assert (found.title, found.files, found.turns) == ("push", [], 5)
    file, other = io.BytesIO(), elsewhere()
    write_export(grove.memory.context, file)
    restore(other.memory.context, file)
    assert listed(other) == [found]


def test_it_follows_retention(open_grove):
    grove = open_grove(capture={"retention_days": 1})
    work(grove)
    grove.clock.advance(days=2)

    grove.run("cleanup")

    assert listed(grove) == []


def test_an_agent_lists_conversations_and_opens_any_short_id(grove):
    turn = {"id": "5eed" * 8, "conversation": "c1", "project": "atlas", "role": "human"}
    grove.call("POST", "/v1/turns", turns=[turn | {"text": "Always use pnpm here"}])
    [record], [found] = extracted(noting(grove)), listed(grove)
    short_record, tools = record["id"].partition(":")[2][:8], Tools(grove.connection)

    assert f"[{found.short_id}] Always use" in tools("list", type="conversation")
    opened = tools("get", id=found.short_id)
    assert "[5eed5eed] Always use pnpm here" in opened
    assert f"[{short_record}] Always use pnpm here (convention, noted)" in opened
    assert "Always use pnpm here" in tools("get", id="5eed5eed")
    assert record["id"] in tools("get", id=short_record, history=True)


def test_forget_takes_short_ids(grove):
    turn = {"id": "5eed" * 8, "conversation": "c1", "project": "atlas", "role": "human"}
    grove.call("POST", "/v1/turns", turns=[turn | {"text": "Always use pnpm here"}])
    [record] = extracted(noting(grove))

    for id, turns in ((short_record_id(record["id"]), 0), ("5eed5eed", 1)):
        counts = grove.call("POST", "/v1/forget", ids=[id])["counts"]
        assert (counts["turns"], counts["records"]) == (turns, 1)


def test_a_conversation_with_no_words_is_not_titled_by_its_id(grove):
    grove.say("ls", role="tool", conversation="7f3a")

    assert [each.title for each in listed(grove)] == ["Untitled conversation"]
