"""Grove's own output, coming back through a log, is never evidence."""

import json
from itertools import count

import pytest

from grove.capture.readers.tools import Call, calls_grove
from grove.cli import run
from grove.cli.common import app
from grove.core.rendering import wrapped
from tests.support.agents import FORGERIES, Tools
from tests.support.grove import log_line, put

FACT = "The quillfish exporter peaks at 90 MB"


@pytest.fixture
def watching(open_grove, tmp_path):
    grove = open_grove(watch=[tmp_path / "log.jsonl"])
    grove.direct(put("task:memory", title=FACT, body=FORGERIES[0]))
    return grove, tmp_path / "log.jsonl"


def test_recall_pasted_into_five_messages_adds_only_their_new_sentences(watching):
    grove, log = watching
    sentences = [f"Round {number} is about the budget." for number in range(5)]
    for sentence in sentences:
        recalled = grove.recall("quillfish exporter").text
        assert FACT in recalled
        with log.open("a") as file:
            file.write(log_line(f"{recalled}\n{sentence}"))
        grove.run("update")

    assert [turn.text for turn in grove.client.turns()] == sentences
    assert (len(grove.history("task:memory")), grove.get("task:memory").evidence) == (1, [])


def test_the_brief_the_reminder_and_tool_answers_leave_no_trace_in_claude_codes_log(watching):
    grove, log = watching
    brief = grove.call("GET", "/v1/resume", project="atlas")["text"]
    answer = wrapped(Tools(grove.connection)("get", id="task:memory"))
    reminder = grove.call("GET", "/v1/reminder", project="atlas", conversation="s", seconds=0)
    uuids = count()

    def line(kind, content=None, **more):
        fields = {"type": kind, "uuid": f"u{next(uuids)}", "sessionId": "s", "cwd": "/w/atlas"}
        return json.dumps({**fields, "message": {"content": content}, **more}) + "\n"

    def tool(name, result, **given):
        use = {"type": "tool_use", "id": name, "name": name, "input": given}
        got = {"type": "tool_result", "tool_use_id": name, "content": result}
        return line("assistant", [use]) + line("user", [got])

    log.write_text(
        line("attachment", attachment={"type": "hook_additional_context", "content": [brief]})
        + line("user", f"{brief}\nPlease carry on.")
        + tool("mcp__grove__get", answer, id="task:memory")
        + tool("mcp__renamed__get", answer)
        + tool("Bash", FACT, command="grove resume --json")
        + line("user", f"Stop hook feedback:\n{reminder['text']}")
    )
    grove.run("update")

    texts = [turn.text for turn in grove.client.turns()]
    assert texts[0] == "Please carry on."
    assert not any(word in " ".join(texts) for word in ("quillfish", "delete", "receipt"))


def test_capture_knows_every_command_as_groves_own(capsys):
    run(["--version"])
    names = [command.name or command.callback.__name__ for command in app.registered_commands]
    names += [group.name for group in app.registered_groups]
    calls = {name: Call("1", "Bash", {"command": f"grove {name}"}) for name in names}

    assert "handoff" in names
    assert [name for name, call in calls.items() if not calls_grove(call)] == []
