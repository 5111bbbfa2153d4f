"""What the hook does differently for a resume, a subagent, a headless run and an outage."""

import json
import os
import pty
import subprocess
import sys

import pytest

from grove.cli import run
from grove.hook.events import respond
from grove.hook.trouble import HookError
from grove.local.home import default_home
from tests.support.agents import claude_call, codex_call
from tests.support.grove import put

PROMPT = "Change the quillfish exporter"
WORK = claude_call("Edit", file_path="a.py") * 2 + claude_call("Bash", command="git commit -m a")
CODEX_WORK = codex_call("apply_patch", "custom_tool_call", input="*** Begin Patch") * 8


def event(name, **fields):
    return {"hook_event_name": name, "session_id": "s1", "cwd": os.path.realpath("."), **fields}


def reply(name, **fields):
    return respond(default_home(), event(name, **fields)) or {}


def context(name, **fields):
    return reply(name, **fields).get("hookSpecificOutput", {}).get("additionalContext", "")


def codex_log(path, source):
    header = {"type": "session_meta", "payload": {"id": "s1", "source": source}}
    path.write_text(json.dumps(header) + "\n" + CODEX_WORK)
    return str(path)


@pytest.fixture
def known(served, atlas):
    served.direct(put("task:refunds", title="Refunds"))
    return served


def test_the_person_is_told_of_the_brief_unless_the_run_is_headless(known, monkeypatch):
    assert "with 1 item" in reply("SessionStart")["systemMessage"]

    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "0")
    assert list(reply("SessionStart")) == ["hookSpecificOutput"]


def test_a_resume_gets_only_what_is_new(known):
    assert "task:refunds" in context("SessionStart", source="resume")  # it had no brief before
    assert context("SessionStart", source="resume") == ""

    known.direct(put("blocker:vpn", title="The VPN is down"))
    news = context("SessionStart", source="resume")
    assert "blocker:vpn" in news and "task:refunds" not in news
    assert "task:refunds" in context("SessionStart", source="clear")


def test_a_subagent_gets_a_brief_of_its_own(known):
    assert "task:refunds" in context("SubagentStart", agent_id="a")
    assert "task:refunds" in context("SubagentStart", agent_id="b")
    assert "task:refunds" in context("SessionStart", source="resume")


def test_a_notification_triggers_no_recall(known):
    known.direct(put("event:slow", title="The quillfish exporter timed out"))

    assert (
        reply("UserPromptSubmit", prompt=f"<task-notification>{PROMPT}</task-notification>") == {}
    )
    assert "event:slow" in context("UserPromptSubmit", prompt=PROMPT)


def test_a_brief_that_was_missed_comes_with_the_next_prompt(known, monkeypatch):
    with monkeypatch.context() as down, pytest.raises(HookError):
        down.delenv("GROVE_URL")
        reply("SessionStart")

    assert "task:refunds" in context("UserPromptSubmit", prompt="Hello")
    assert context("UserPromptSubmit", prompt="Hello") == ""


def test_a_brief_that_keeps_failing_does_not_cost_every_recall(known, monkeypatch):
    def too_slow(*_):
        raise HookError

    known.direct(put("event:slow", title="The quillfish exporter timed out"))
    monkeypatch.setattr("grove.hook.briefing.fetch_brief", too_slow)
    for name in ["SessionStart", *["UserPromptSubmit"] * 3]:
        with pytest.raises(HookError):
            reply(name, prompt=PROMPT)

    assert "event:slow" in context("UserPromptSubmit", prompt=PROMPT)


def test_gemini_is_briefed_with_its_prompt_and_again_after_each_summary(
    known, monkeypatch, tmp_path
):
    monkeypatch.setenv("GEMINI_SESSION_ID", "s1")
    log = tmp_path / "chat.jsonl"

    def is_briefed_after(line):
        with log.open("a") as file:
            file.write(line + "\n")
        return "task:refunds" in context("BeforeAgent", prompt="Hello", transcript_path=str(log))

    first, second = (f'{{"text":"<state_snapshot>{n}</state_snapshot>"}}' for n in (1, 2))
    assert reply("SessionStart") == {}
    assert list(map(is_briefed_after, ["", "", first, first, second])) == [1, 0, 1, 0, 1]


@pytest.mark.parametrize(("flags", "headless"), [([], "False"), (["-p", "Hello"], "True")])
def test_gemini_at_a_terminal_is_headless_only_with_a_prompt_flag(flags, headless):
    asking = "from grove.hook.caller import *; print(CallingAgent({'session_id': 's'}).is_headless)"
    gemini = f"import subprocess; subprocess.run({[sys.executable, '-c', asking]}, stdout=2)"
    ours, terminal = pty.openpty()
    done = subprocess.run(
        [sys.executable, "-c", gemini, *flags],
        env=os.environ | {"GEMINI_SESSION_ID": "s"},
        stdin=terminal,
        stdout=terminal,
        stderr=subprocess.PIPE,
        text=True,
    )
    os.close(ours)
    os.close(terminal)

    assert done.stderr.strip() == headless


def test_claude_code_is_reminded_plainly_and_never_when_headless(known, monkeypatch, tmp_path):
    (log := tmp_path / "log.jsonl").write_text(WORK)
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "0")
    assert reply("Stop", transcript_path=str(log)) == {}

    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "1")
    reminder = reply("Stop", transcript_path=str(log))
    assert list(reminder) == ["hookSpecificOutput"] and "`remember`" in str(reminder)


def test_codex_is_judged_by_its_log_even_in_another_agents_shell(known, monkeypatch, tmp_path):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "1")

    assert reply("Stop", transcript_path=codex_log(tmp_path / "a", "exec")) == {}
    assert reply("Stop", transcript_path=codex_log(tmp_path / "b", "cli"))["decision"] == "block"


def test_the_person_hears_once_that_grove_is_down_and_a_headless_run_never(processes, monkeypatch):
    run(["connect", "claude-code"])

    def printed(name, **fields):
        given = json.dumps(event(name, **fields))
        return processes.run("hook", input=given, hook={"patience_seconds": 4}).stdout

    told = json.loads(printed("SessionStart"))
    assert list(told) == ["systemMessage"] and told["systemMessage"].startswith("Grove is down")
    assert printed("UserPromptSubmit", prompt=PROMPT) == ""
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "0")
    assert printed("SessionStart") == ""


@pytest.mark.parametrize("entry", ["sdk-cli", "sdk-ts", "sdk-py"])
def test_an_older_claude_code_that_a_program_runs_is_not_reminded(
    known, monkeypatch, tmp_path, entry
):
    (log := tmp_path / "log.jsonl").write_text(WORK)
    monkeypatch.setenv("CLAUDE_CODE_ENTRYPOINT", entry)

    assert reply("Stop", transcript_path=str(log)) == {}


def test_geminis_own_subagent_is_briefed_in_its_prompt_and_a_remote_one_is_not(known):
    def delegating(name):
        given = {"agent_name": name, "prompt": "Look."}
        return reply("BeforeTool", tool_name="invoke_agent", tool_input=given)

    for _ in range(2):
        given = delegating("generalist")["hookSpecificOutput"]["tool_input"]
        assert given["agent_name"] == "generalist" and given["prompt"].startswith("Look.")
        assert "task:refunds" in given["prompt"]
    assert delegating("acme-remote") == {}
    assert "task:refunds" in context("SessionStart", source="resume")  # the parent has seen nothing
