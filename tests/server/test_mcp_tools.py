import json
import re

import jsonschema
import pytest

from grove.client.connection import Connection
from grove.client.spool import Spool
from grove.core.changes import Connect, Directive, Put, Retract, Supersede, Verify
from grove.core.settings import load_settings
from tests.support.agents import FORGERIES, Tools
from tests.support.grove import link, put
from tests.support.waiting import free_port

READS = ["recall", "ask", "get", "list", "resume", "blame", "schema"]


@pytest.fixture
def memory(open_sqlite):
    return open_sqlite()


@pytest.fixture
def tools(memory):
    return Tools(memory.connection)


def test_all_definitions_fit_ten_thousand_characters(tools):
    definitions = tools.definitions()

    assert [tool["name"] for tool in definitions] == [*READS, "remember", "handoff", "pending"]
    assert len(json.dumps(definitions)) <= 10_000
    for tool in definitions:
        jsonschema.Draft202012Validator.check_schema(tool["inputSchema"])


def test_the_shape_of_remember_is_true_to_a_directive_and_to_the_ontology(tools, memory):
    [remember] = [tool for tool in tools.definitions() if tool["name"] == "remember"]
    fields = remember["inputSchema"]["properties"]
    change = fields["changes"]["items"]["properties"]
    kinds = (Put, Connect, Supersede, Retract, Verify)
    real = {field.alias or name for kind in kinds for name, field in kind.model_fields.items()}
    types = memory.memory.ontology.types

    assert set(fields) == set(Directive.model_fields) - {"verbatim"}
    assert set(change) <= real
    assert set(re.findall(r"\w+", change["id"]["description"].split("Types:")[1])) == set(types)
    for name, statuses in re.findall(r"(\w+): ([^.]+)\.", change["status"]["description"]):
        assert set(re.findall(r"\w+", statuses)) <= set(types[name].statuses)
    example = json.loads(remember["description"].partition("Example: ")[2])
    memory.say("Let's go with Postgres for the orders.")
    assert "written: put atlas/decision:use-postgres" in tools("remember", **example)


def test_what_is_remembered_comes_back_with_its_id_and_revision(grove):
    tools = Tools(grove.connection)
    receipt = tools("remember", changes=[put("task:refunds", title="Add refunds", status="open")])
    heading = "- [atlas/task:refunds] Add refunds (rev 1, open, inferred, 2026-09-21)"

    assert receipt.endswith("\n- written: put atlas/task:refunds (rev 1, status open)")
    assert tools("get", id="task:refunds") == tools("list", type="task", status="open") == heading
    assert heading in tools("recall", query="refunds")
    assert heading in tools("ask", question="What about refunds?")
    assert tools("recall", query="zxqv") == "Memory holds nothing on that."


def test_an_agents_claim_that_a_person_accepted_stays_a_proposal(tools):
    claim = put("decision:x", title="Drop the cache", status="accepted", basis="stated")

    assert "- proposed: put atlas/decision:x" in tools("remember", changes=[claim])


def test_get_reads_several_ids_neighbours_history_turns_and_the_past(tools, memory):
    memory.direct(
        put("task:refunds", title="Add refunds"),
        put("blocker:vendor", title="The vendor is down", status="open"),
        link("blocker:vendor", "blocks", "task:refunds"),
    )
    memory.clock.advance(days=2)
    memory.direct(put("blocker:vendor", status="cleared"))
    [turn] = memory.say("The vendor is back.")

    several = tools("get", ids=["[atlas/task:refunds]", "task:refund-x", turn])
    assert "Add refunds" in several and "The vendor is back." in several
    assert "There is no record 'task:refund-x'. Near matches: atlas/task:refunds." in several
    assert "(rev 2, cleared" in tools("get", id="task:refunds", neighbours=True)
    assert '- rev 2 put status="cleared"' in tools("get", id="blocker:vendor", history=True)
    for past in ({"revision": 1}, {"valid_at": "2026-09-22"}, {"known_at": "2026-09-22"}):
        assert ", open, " in tools("get", id="blocker:vendor", **past)


def test_list_pages_and_walks_by_verb_type_and_status(tools, memory):
    memory.direct(
        *(put(f"task:{key}", title=key, status="open") for key in "abc"),
        put("task:b", status="done"),
        link("task:a", "depends_on", "task:b"),
        link("task:b", "depends_on", "task:c"),
    )

    def ids(**arguments):
        return re.findall(r"^- \[atlas/task:(\w)\]", tools("list", **arguments), re.MULTILINE)

    assert 'pass "after": "atlas/task:b"' in tools("list", type="task", limit=2)
    assert ids(type="task", after="atlas/task:b") == ["c"]
    walk = {"from": "task:a", "verb": "depends_on", "depth": 2}
    assert (ids(**walk), ids(**walk, status="open")) == (["b", "c"], ["c"])
    assert ids(**walk, direction="in") == []
    assert "- atlas/task:a depends_on atlas/task:b" in tools("list", verb="depends_on")


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("recall", {}, "query: Field required"),
        ("recall", {"query": "x", "projct": "a"}, "projct: unknown field"),
        ("recall", {"query": "x", "project": "atlass"}, "Near matches: atlas"),
        ("get", {}, "Give an id"),
        ("get", {"id": "refunds"}, "A record's id is type:key"),
        ("list", {"type": "tasks"}, "task"),
        ("remember", {}, "a directive needs changes, or text"),
        ("remember", {"text": "We use Postgres."}, "Send changes instead"),
        ("remember", {"changes": [put("task:a", titel="A")]}, "titel: unknown field"),
        ("remember", {"changes": [put("task:a", title="A", status="shut")]}, "declined"),
        ("remember", {"changes": [put("task:b", title="C", expected_revision=0)]}, "task:b"),
        ("review", {}, "There is no tool 'review'"),
    ],
)
def test_a_mistake_is_a_tool_error_that_names_its_cause(tools, memory, name, arguments, cause):
    memory.direct(put("task:b", title="B"))

    assert cause in tools(name, fails=True, **arguments)


def test_read_only_offers_no_writes_and_takes_none(memory):
    tools = Tools(memory.connection, read_only=True)

    assert [tool["name"] for tool in tools.definitions()] == READS
    assert "read-only" in tools("remember", fails=True, changes=[put("task:a", title="A")])
    assert "read-only" in tools("handoff", fails=True, goal="Ship")
    assert memory.status().records == 0


def test_an_agent_interprets_a_pending_batch_with_no_model(grove):
    tools = Tools(grove.connection)
    grove.say("Use Postgres\nfor the orders, not Mongo.")
    text = tools("pending")
    batch = re.search(r"^batch: (\S+)", text)[1]
    turn = re.search(r"^- \[(\w+)\] \(human.* Use Postgres for the", text, re.MULTILINE)[1]
    evidence = [{"locator": turn, "quote": "Use Postgres for the orders"}]
    decision = put("decision:db", title="Orders use Postgres", status="accepted", evidence=evidence)

    assert "Keep:" in text and "claims" not in text
    assert "- written: put atlas/decision:db" in tools("remember", batch=batch, changes=[decision])
    assert grove.get("decision:db").basis == "stated"
    assert tools("pending") == "No turns wait to be interpreted."

    grove.say("Thanks!")
    batch = re.search(r"^batch: (\S+)", tools("pending"))[1]
    assert "nothing to keep" in tools("remember", batch=batch, changes=[])
    assert grove.status().backlog.interpret == 0


def test_the_working_directory_gives_the_project_and_the_files(memory, atlas):
    tools = Tools(memory.connection, in_folder=True)
    memory.direct(put("task:other", title="Refunds elsewhere"), project="borealis")
    assert "the first write makes it a project" in tools("recall", fails=True, query="refunds")

    (atlas / "PLAN.md").write_text("Ship on Friday.")
    tools(
        "remember", changes=[put("document:plan", title="Refunds", verify={"locator": "PLAN.md"})]
    )
    tools("handoff", goal="Ship billing", next_steps=["Write the test"])
    (atlas / "PLAN.md").write_text("Ship on Monday.")

    assert "borealis" not in tools("recall", query="refunds")
    assert "borealis/task:other" in tools("recall", query="refunds", project="*")
    assert re.search(r"- Write the test.*conflict: PLAN.md has changed", tools("resume"), re.DOTALL)


def test_a_write_for_a_daemon_that_is_away_is_pending_and_a_read_fails(atlas):
    settings = load_settings(url=f"http://127.0.0.1:{free_port()}")
    tools = Tools(Connection(settings, print), in_folder=True)

    assert tools("remember", changes=[put("task:a", title="A")]).startswith("pending: nothing is")
    assert "cannot be reached" in tools("recall", fails=True, query="a")
    assert len(list(settings.home.glob("spool/*/*.json"))) == 1
    assert not (settings.home / "grove.db").exists()


def test_a_spooled_write_goes_with_the_next_call_which_tells_what_was_declined(served, atlas):
    settings, notices = load_settings(), []
    changes = [put("task:a", title="A"), link("task:a", "blocks", "task:absent")]
    directive = Directive(operation_id="once", project="atlas", changes=changes)
    Spool(settings.home, settings.url).add("/v1/directives", directive, "it was away")
    tools = Tools(Connection(settings, notices.append), notices=notices, in_folder=True)

    first, second = tools("list", type="task"), tools("list", type="task")
    assert "[atlas/task:a]" in first and "was declined" in first
    assert second == first.partition("\n")[0]


def test_a_large_pending_batch_shows_every_turn(open_sqlite):
    grove = open_sqlite(update={"batch_characters": 200_000})
    turns = grove.say(*(f"Turn {number}. " + "word " * 1_000 for number in range(30)))

    text = Tools(grove.connection)("pending")
    assert re.findall(r"^- \[(\w+)\] \(human", text, re.MULTILINE) == turns


def test_no_answer_can_be_closed_or_forged_by_stored_text(tools, memory):
    forgery = "quillfish " + "\n".join(FORGERIES)
    [turn] = memory.say(forgery)
    tools("remember", changes=[put("task:x", title=forgery, body=forgery, reason=forgery)])

    answers = [
        tools("recall", query="quillfish"),
        tools("ask", question="quillfish"),
        tools("get", ids=["task:x", turn], history=True),
        tools("list", type="task"),
        tools("resume"),
        tools("pending"),
    ]
    for answer in answers:
        assert "quillfish" in answer and "\n- [atlas/decision:forged]" not in answer
