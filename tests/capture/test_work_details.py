"""What a log proves about the agent's work."""

import pytest

from grove.capture.readers.changed_files import within_repository
from grove.capture.readers.shell import commits_made, pull_requests_opened, remotes_named
from grove.core.turn_details import Commit, Todo, TurnDetail
from tests.capture.log_samples import (
    GEMINI_HEADER,
    PI_HEADER,
    Tail,
    append,
    as_lines,
    claude,
    codex,
    gemini,
    pi,
    read,
    tool_result,
    tool_use,
    write,
)

COMMIT = 'git commit -m "Light the kiln"'
COMMITTED = "[main 1a2b3c4] Light the kiln\n 1 file changed"
LIT = (Commit(hash="1a2b3c4", subject="Light the kiln"),)
PULL_REQUEST = "https://example.org/pots/kiln/pull/7"


@pytest.fixture
def details(tmp_path):
    return lambda *log: [m.detail for m in read(write(tmp_path / "log.jsonl", log)).messages]


def claude_call(id, name, result="ok", failed=False, **arguments):
    return [
        claude(f"{id}a", "assistant", [tool_use(id, name, **arguments)]),
        claude(f"{id}b", "user", [tool_result(id, result, is_error=failed)]),
    ]


def codex_call(id, name, output, arguments):
    return [
        codex("response_item", type="function_call", call_id=id, name=name, arguments=arguments),
        codex("response_item", type="function_call_output", call_id=id, output=output),
    ]


@pytest.mark.parametrize(
    ("path", "first_folder", "folder", "expected"),
    [
        ("/src/kiln/a/b.py", "/src/kiln", "/src/kiln/a", "a/b.py"),
        ("b.py", "/src/kiln", "/src/kiln/a", "a/b.py"),
        ("/src/kiln/.claude/worktrees/x/a.py", "/src/kiln", "/src/kiln", "a.py"),
        ("/src/kiln/a.py", "/src/kiln/.worktrees/x", "/src/kiln/.worktrees/x", "a.py"),
        ("/src/kiln.worktrees/x/a.py", "/src/kiln", "/src/kiln", "a.py"),
        ("/src/kiln-fix/a.py", "/src/kiln", "/src/kiln-fix", "a.py"),
        ("c:\\Src\\Kiln\\a\\B.py", "C:\\src\\kiln", "C:\\src\\kiln", "a/B.py"),
        ("/c/src/kiln/a.py", "C:\\src\\kiln", "C:\\src\\kiln", "a.py"),
        ("/src/kiln-docs/a.py", "/src/kiln", "/src/kiln", None),
        ("/src/wheel.worktrees/x/a.py", "/src/kiln", "/src/kiln", None),
        ("../a.py", "/src/kiln", "/src/kiln", None),
        ("/src/kiln/.git/config", "/src/kiln", "/src/kiln", None),
    ],
)
def test_a_file_is_named_from_the_repositorys_root(path, first_folder, folder, expected):
    assert within_repository(path, first_folder, folder) == expected


def test_the_root_is_found_above_the_folder_where_work_began(tmp_path):
    (tmp_path / "kiln" / ".git").mkdir(parents=True)
    folder = str(tmp_path / "kiln" / "web")

    assert within_repository(f"{folder}/a.js", folder, folder) == "web/a.js"


@pytest.mark.parametrize(
    ("command", "output", "expected"),
    [
        (COMMIT, COMMITTED, LIT),
        ("git -C web commit -a", "[main (root-commit) 1a2b3c4] Light the kiln", LIT),
        (f"{COMMIT} -q && git log --oneline", "1a2b3c4 Light the kiln\n9f8e7d6 Older", LIT),
        (f"{COMMIT} -q; git log --oneline", "hook failed\n9f8e7d6 Older", ()),
        ("cat notes.txt", COMMITTED, ()),
        (f"cd /tmp/try && git init && {COMMIT}", COMMITTED, ()),
    ],
)
def test_a_commit_needs_both_the_command_and_its_output(command, output, expected):
    assert commits_made(command, output) == expected


def test_pull_requests_and_remotes_come_from_the_commands_that_show_them():
    pushed = "To https://ann:pw@example.org/pots/kiln.git\n   1a2b..3c4d  main -> main"

    assert pull_requests_opened("gh pr create --fill", PULL_REQUEST) == (PULL_REQUEST,)
    assert pull_requests_opened("gh pr list", PULL_REQUEST) == ()
    assert remotes_named("git push", pushed) == ("https://example.org/pots/kiln.git",)
    assert remotes_named("cat README.md", pushed) == ()


def test_claude_code_shows_commands_files_and_where_it_ran(details):
    where = {"gitBranch": "glaze", "entrypoint": "sdk-cli"}
    log = [
        *claude_call("1", "Bash", COMMITTED, command=COMMIT),
        *claude_call("2", "Bash", "Exit code 1", True, command="API_KEY=hunter2hunter2 make"),
        *claude_call("3", "Edit", file_path="/src/kiln/a.py"),
        *claude_call("4", "Edit", "No match", True, file_path="/src/kiln/b.py"),
        *claude_call("5", "Bash", "The user doesn't want to proceed.", True, command="rm a"),
    ]
    link = {"type": "pr-link", "sessionId": "s1", "prUrl": PULL_REQUEST}

    found = details(*[line | where for line in log], link, link)

    assert found == [
        TurnDetail(agent="claude-code", branch="glaze", headless=True, **shown)
        for shown in (
            {"command": COMMIT, "failed": False, "commits": LIT},
            {"command": "API_KEY=[REDACTED] make", "failed": True},
            {"files": ("a.py",)},
            {"failed": True},
            {"command": "rm a"},
            {"pull_requests": (PULL_REQUEST,)},
        )
    ]


def test_the_task_tools_give_the_whole_list_across_readings(tmp_path):
    tail = Tail(write(tmp_path / "log.jsonl", []))
    for call in (
        claude_call("1", "TaskCreate", "Task #1 created successfully", subject="Throw"),
        claude_call("2", "TaskCreate", "Task #2 created successfully", subject="Trim"),
        claude_call("3", "TaskCreate", "Task #3 created successfully", subject="Glaze"),
        claude_call("4", "TaskUpdate", taskId="1", status="completed"),
        claude_call("5", "TaskUpdate", taskId="2", status="deleted"),
        claude_call("6", "TaskUpdate", taskId="3", subject="Glaze blue"),
    ):
        append(tail.path, as_lines(call).encode())
        tail.read()

    expected = (Todo(text="Throw", status="completed"), Todo(text="Glaze blue"))
    assert tail.messages[-1].detail.todos == expected
    assert "Throw" not in str(tail.position)


def test_codex_gives_a_slow_commands_end_to_that_command(details):
    patch = "*** Begin Patch\n*** Update File: a.py\n*** Add File: /tmp/b.py\n*** End Patch"
    _, ended, patched, planned = details(
        codex("session_meta", id="c1", cwd="/src/kiln", source="exec", git={"branch": "glaze"}),
        *codex_call("1", "exec_command", "Process running with session ID 5", {"cmd": COMMIT}),
        *codex_call("2", "write_stdin", f"Exit code: 0\nOutput:\n{COMMITTED}", {"session_id": 5}),
        *codex_call("3", "apply_patch", "Exit code: 0", patch),
        *codex_call("4", "update_plan", "ok", {"plan": [{"step": "Trim", "status": "pending"}]}),
    )

    assert ended == TurnDetail(
        agent="codex", branch="glaze", headless=True, command=COMMIT, failed=False, commits=LIT
    )
    assert (patched.files, planned.todos) == (("a.py",), (Todo(text="Trim"),))


def test_pi_shows_its_work_its_name_and_its_summary(details):
    call = {"type": "toolCall", "id": "t", "name": "bash", "arguments": {"command": "make"}}
    failed, title, summary = details(
        PI_HEADER,
        pi(1, "assistant", [call]),
        pi(2, "toolResult", "No rule", toolCallId="t", isError=True),
        {"type": "session_info", "name": "Firing"},
        {"type": "compaction", "summary": "They tried."},
    )

    assert failed == TurnDetail(agent="pi", command="make", failed=True)
    assert (title.kind, summary.kind) == ("title", "summary")


def test_gemini_shows_its_work_and_its_title(details):
    def call(name, output, **arguments):
        result = [{"functionResponse": {"response": {"output": output}}}]
        return {"id": name, "name": name, "args": arguments, "result": result}

    calls = [
        call("run_shell_command", "Output: No rule\nExit Code: 2", command="make"),
        call("write_file", "Written", file_path="a.py"),
    ]
    failed, written, title = details(
        GEMINI_HEADER, gemini("1", "gemini", "", toolCalls=calls), {"$set": {"summary": "Firing"}}
    )

    assert failed == TurnDetail(agent="gemini", command="make", failed=True)
    assert (written.files, title.kind) == (("a.py",), "title")
