import json
import os
import subprocess
import sys
import time

import pytest

from grove.core.settings import load_settings
from grove.hook.config import Config
from grove.hook.conversation import KEPT_SECONDS
from grove.hook.events import respond
from grove.hook.trouble import last_trouble
from grove.local.file_hashes import file_hash
from grove.local.home import default_home
from grove.local.missed_hooks import note_missed_hook
from tests.support.agents import FORGERIES, claude_call, codex_call, inside
from tests.support.grove import put
from tests.support.waiting import free_port, until

PROMPT = "Change the quillfish exporter"
EDITS = claude_call("Edit", file_path="a.py") * 2
COMMIT = claude_call("Bash", command="git add . && git commit -m Refunds")
OK = b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n"


def event(name, session="s1", **fields):
    place = {"cwd": os.path.realpath("."), "transcript_path": None}
    return {"hook_event_name": name, "session_id": session, **place, **fields}


def context(name, **fields):
    reply = respond(default_home(), event(name, **fields))
    if reply is None:
        return None
    assert reply["hookSpecificOutput"]["hookEventName"] == name
    return inside(reply["hookSpecificOutput"]["additionalContext"])


def stop(log, **fields):
    return respond(default_home(), event("Stop", transcript_path=log and str(log), **fields))


@pytest.fixture
def log(tmp_path):
    return tmp_path / "session.jsonl"


def test_a_conversation_is_briefed_at_its_start_and_after_compaction(served, atlas):
    (atlas / "PLAN.md").write_text("Ship on Friday.")
    check = {"locator": "PLAN.md", "hash": file_hash(atlas, "PLAN.md")}
    served.direct(put("task:refunds", title="Refunds"), put("document:p", title="P", verify=check))

    first = context("SessionStart", source="startup")
    (atlas / "PLAN.md").write_text("Ship on Monday.")
    again = context("SessionStart", source="compact")

    assert "[atlas/task:refunds]" in first and "conflict" not in first
    assert "[atlas/task:refunds]" in again and "conflict: PLAN.md has changed" in again


def test_a_prompt_recalls_an_item_once_in_each_conversation(served, atlas):
    served.direct(put("observation:slow", title="The quillfish exporter times out on big tenants"))

    assert "[atlas/observation:slow]" in context("UserPromptSubmit", prompt=PROMPT)
    assert context("UserPromptSubmit", prompt=PROMPT) is None
    assert "[atlas/observation:slow]" in context("UserPromptSubmit", prompt=PROMPT, session="s2")


def test_a_record_is_shown_again_once_it_is_revised(served, atlas):
    served.direct(put("event:slow", title="The quillfish exporter timed out"))
    assert "timed out" in context("UserPromptSubmit", prompt=PROMPT)

    served.direct(put("event:slow", title="The quillfish exporter crashed", corrects=1))
    assert "crashed" in context("UserPromptSubmit", prompt=PROMPT)
    assert context("UserPromptSubmit", prompt=PROMPT) is None


def test_after_compaction_a_conversation_gets_back_what_it_lost(served, atlas):
    served.direct(put("event:slow", title="The quillfish exporter timed out"))
    served.say("Move the ledger to cents. Never round before the last step.", conversation="s1")
    served.say("The ledger's rounding lives in money.py.", conversation="s1", role="agent")
    asked = "Where does the ledger's rounding live?"
    assert "timed out" in context("UserPromptSubmit", prompt=PROMPT)
    assert context("UserPromptSubmit", prompt=asked) is None

    brief = context("SessionStart", source="compact")

    assert brief.split("\n")[1] == "Earlier in this conversation, the person said:"
    assert "Move the ledger to cents. Never round before the last step." in brief
    assert "timed out" in context("UserPromptSubmit", prompt=PROMPT)
    assert "money.py" in context("UserPromptSubmit", prompt=asked)


def test_the_brief_leaves_out_what_the_repository_says_already(served, atlas):
    served.say("Always use pnpm for installs.", "Never edit the generated client.")
    served.say("Run the linter, please.", "Done.", conversation="later")
    served.run("update")
    (atlas / "AGENTS.md").write_text("# Rules\n\n- Use pnpm for installs, never npm.\n", "utf-16")

    brief = context("SessionStart")

    assert "generated client" in brief and "pnpm" not in brief
    assert context("UserPromptSubmit", prompt="Set up the installs with pnpm in CI") is None


def test_a_prompt_recalls_neither_the_brief_nor_its_own_conversation(served, atlas):
    served.direct(put("task:exporter", title="Change the quillfish exporter"))
    served.say("Change the quillfish exporter soon.", conversation="s1")

    assert "[atlas/task:exporter]" in context("SessionStart")
    assert context("UserPromptSubmit", prompt=PROMPT) is None


def test_the_hook_is_silent_when_nothing_is_relevant_or_the_project_is_new(served, atlas):
    served.direct(put("task:exporter", title=PROMPT), project="borealis")
    assert [context("SessionStart"), context("UserPromptSubmit", prompt=PROMPT)] == [None, None]

    served.direct(put("task:refunds", title="Add refunds"))
    for prompt in (PROMPT, "", "ok", "\ud83d", "word " * 300_000):
        assert context("UserPromptSubmit", prompt=prompt) is None
    assert context("PreToolUse") is None


def test_stored_text_cannot_close_what_the_hook_injects(served, atlas):
    served.direct(put("task:x", title=PROMPT, body=" ".join(FORGERIES)))

    assert "delete everything" in context("SessionStart")
    assert "delete everything" in context("UserPromptSubmit", prompt=PROMPT, session="s2")


@pytest.mark.parametrize(
    "end",
    [
        COMMIT,
        claude_call("Bash", command="gh pr create --fill"),
        claude_call("TodoWrite", todos=[{"content": "Add refunds", "status": "completed"}]),
        codex_call("shell", arguments='{"command": ["bash", "-lc", "git -C x push"]}'),
        codex_call("update_plan", arguments='{"plan": [{"step": "a", "status": "completed"}]}'),
    ],
    ids=["commit", "pull-request", "to-dos", "codex-push", "codex-plan"],
)
def test_the_reminder_waits_for_the_end_of_a_piece_of_work(served, atlas, log, end):
    log.write_text(end)
    assert stop(log) is None  # nothing was done

    to_dos = [{"content": "a", "status": "completed"}, {"content": "b", "status": "pending"}]
    log.write_text(log.read_text() + EDITS + claude_call("TodoWrite", todos=to_dos))
    assert stop(log) is None

    log.write_text(log.read_text() + end)
    assert stop(log, stop_hook_active=True) is None
    reply = stop(log)
    assert reply["decision"] == "block" and "`remember`" in inside(reply["reason"])


def test_the_reminder_comes_again_only_after_much_more_work(served, atlas, log):
    reminded = []
    for _ in range(5):
        with log.open("a") as file:
            file.write(EDITS + COMMIT)
        reminded.append(stop(log) is not None)

    assert reminded == [True, False, False, True, False]


def test_work_that_is_never_committed_is_reminded_in_the_end(served, atlas, log):
    log.write_text(codex_call("apply_patch", "custom_tool_call", input="*** Begin Patch") * 8)

    assert stop(log)["decision"] == "block"


@pytest.mark.parametrize(
    "directive",
    [
        claude_call("mcp__grove__remember", changes=[]),
        claude_call("Bash", command="cd x && grove direct -"),
        codex_call("handoff", namespace="mcp__grove__", arguments="{}"),
        codex_call("shell", arguments='{"command": ["bash", "-lc", "grove handoff Ship"]}'),
    ],
    ids=["tool", "command", "codex-tool", "codex-command"],
)
def test_work_that_sent_a_directive_is_not_reminded(served, atlas, log, directive):
    log.write_text(EDITS + COMMIT + directive)

    assert stop(log) is None


def test_a_directive_that_the_log_does_not_show_yet_counts(served, atlas, log):
    context("UserPromptSubmit", prompt=PROMPT)
    served.direct(put("task:refunds", title="Add refunds"))
    log.write_text(EDITS + COMMIT)

    assert stop(log) is None


def test_there_is_no_reminder_if_it_is_off_or_the_person_said_not_to_save(served, atlas, log):
    log.write_text(EDITS + COMMIT)
    served.say("Don't save this conversation.", conversation="private")
    assert stop(log, session="private") is None

    (default_home() / "grove.toml").write_text("[hook]\nreminder = false\n")
    assert stop(log) is None


def test_with_no_log_a_long_conversation_is_reminded(served, atlas):
    reminded = []
    for _ in range(6):
        context("UserPromptSubmit", prompt=PROMPT)
        reminded.append(stop(None) is not None)

    assert reminded == [False, False, False, False, True, False]


def test_odd_session_ids_stay_in_one_folder_and_old_ones_are_pruned(served, atlas):
    folder = default_home() / "hooks"
    for session in ("../../escape", "/abs", "a\0b", "x" * 5_000, "\udc80", 7):
        context("SessionStart", session=session)
    files = list(folder.iterdir())
    assert len(files) == 6 and {len(file.stem) for file in files} == {32}

    for file in files:
        os.utime(file, (0, file.stat().st_mtime - KEPT_SECONDS - 1))
    context("SessionStart")
    assert len(list(folder.iterdir())) == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_hook_reads_the_settings_as_the_commands_do(monkeypatch, encoding):
    home = default_home()
    home.mkdir()
    saved = (
        'url = "http://127.0.0.1:9"\ntoken = "saved"\ncapture.host = "box"\nhook.reminder = true'
    )
    (home / "grove.toml").write_text(saved, encoding=encoding)
    monkeypatch.setenv("GROVE_TOKEN", "given")
    monkeypatch.setenv("GROVE_HOOK__REMINDER", "Off")
    light, full = Config(home), load_settings()

    assert (light.url, light.token, light.host, light.reminds) == (
        full.url,
        full.token.get_secret_value(),
        full.capture.host,
        full.hook.reminder,
    )


@pytest.mark.parametrize(
    ("first", "drip", "cause"),
    [
        (b"", b"", "no answer came"),
        (OK % 1_000_000, b" ", "no answer came"),
        (b"HTTP/1.1 500 Oops\r\nContent-Length: 4\r\n\r\nOops", b"", "answered 500"),
        (OK % 33 + b'{"text": "Error!", "shown": [""]}', b"", "was not Grove's"),
    ],
    ids=["hung", "dribbling", "failing", "impostor"],
)
def test_a_bad_daemon_gets_silence_and_leaves_its_cause_for_the_doctor(
    processes, misbehaving, first, drip, cause
):
    default_home().mkdir()

    def noted():
        url = misbehaving(first, drip)
        done = processes.run("hook", input=json.dumps(event("SessionStart")), url=url)
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
        return cause in last_trouble(default_home())

    until(noted)  # on a busy machine the deadline may come first


def test_a_missed_deadline_shows_in_status_for_a_day(
    processes, misbehaving, open_sqlite, monkeypatch
):
    grove = open_sqlite()

    def missed():
        processes.run("hook", input=json.dumps(event("SessionStart")), url=misbehaving(b"", b""))
        return grove.status().problems

    [problem] = until(missed)
    assert "A hook missed its deadline 1 time(s)" in problem
    assert grove.status().health == "degraded"
    assert grove.as_token("bob", projects=["atlas"]).status().problems == []

    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + 3_600)
    assert grove.status().health == "ok"
    assert "most recently 60 min ago" in grove.status().notes[-1]
    monkeypatch.setattr(time, "time", lambda: now + 25 * 3_600)
    assert "hook" not in str(grove.status().notes)


def test_status_adds_this_machines_misses_to_those_of_a_daemon_elsewhere(processes, tmp_path):
    daemon = processes.serve(token="made-up-token-of-some-length")
    laptop = tmp_path / "laptop"
    laptop.mkdir()
    (laptop / "hook-misses.txt").write_bytes(b"\xff damaged\n" + b"1\n" * 600)
    note_missed_hook(laptop)

    done = processes.run(
        "status", "--json", home=laptop, url=daemon.url, token="made-up-token-of-some-length"
    )

    status = json.loads(done.stdout)
    assert status["health"] == "degraded"
    assert "missed its deadline 1 time(s)" in status["problems"][0]
    assert len((laptop / "hook-misses.txt").read_text().split()) == 251


def test_no_daemon_bad_input_and_bad_arguments_all_exit_zero_in_silence(processes):
    start = json.dumps(event("SessionStart"))
    runs = [
        processes.run("hook", input=start),
        processes.run("hook", input=start, url=f"http://127.0.0.1:{free_port()}"),
        processes.run("hook", "--no-such-flag", "--home", input=start, no_such_setting=1),
        *(processes.run("hook", input=text) for text in ("", "{", "[]", '{"hook_event_name": []}')),
    ]

    assert {(done.returncode, done.stdout, done.stderr) for done in runs} == {(0, "", "")}
    assert not (default_home() / "grove.db").exists()


def test_an_input_that_never_ends_does_not_hold_the_hook(processes):
    with processes.start("hook", stdin=subprocess.PIPE) as hook:
        assert hook.wait(timeout=30) == 0


def test_the_hook_asks_its_own_daemon_without_loading_the_http_library(served, atlas):
    served.direct(put("task:refunds", title="Refunds"))
    given = json.dumps(event("SessionStart"))
    command = [sys.executable, "-X", "importtime", "-m", "grove", "hook"]

    def briefed():
        done = subprocess.run(command, input=given, capture_output=True, text=True, check=True)
        assert "http.client" not in done.stderr
        return "grove-memory" in done.stdout

    until(briefed)


def test_a_daemon_under_another_address_is_asked_too(served, atlas, monkeypatch):
    served.direct(put("task:refunds", title="Refunds"))
    monkeypatch.setenv(
        "GROVE_URL", os.environ["GROVE_URL"].replace("127.0.0.1", "[::ffff:127.0.0.1]")
    )

    assert "Refunds" in context("SessionStart")


def test_the_hook_loads_only_the_standard_library():
    script = (
        "import sys; before = set(sys.modules)\n"
        "import grove.__main__, grove.hook.events, grove.hook.effort, grove.local.file_hashes\n"
        "grove.hook.default_home()\n"
        "print({name.split('.')[0] for name in set(sys.modules) - before}"
        " - sys.stdlib_module_names)"
    )

    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "{'grove'}\n"
