import json
import os
import pty
import subprocess
import tomllib
from pathlib import Path

import pytest

from grove.cli import run
from grove.cli.connect import entries, installed
from grove.core.settings import load_settings
from grove.local.home import default_home
from tests.support.grove import put
from tests.support.waiting import until

THEIR_HOOK = {"matcher": "startup", "hooks": [{"type": "command", "command": "echo é"}]}
THEIR_FILES = {
    ".claude/settings.json": json.dumps(
        {"model": "x", "hooks": {"SessionStart": [THEIR_HOOK], "Stop": []}},
        indent=4,
        ensure_ascii=False,
    ),
    ".claude.json": '{\n  "mcpServers": {},\n  "cut": "\\ud83d"\n}\n',
    ".codex/config.toml": '# mine\nmodel = "x"  # why\n\n[mcp_servers.docs]\ncommand = "d"\n\n'
    "[features]\nfast = true\n",
    "../home/grove.toml": '# mine\nwatch = [\n  "/logs",  # old\n]\n\n[hook]\nreminder = false\n',
}
both_agents = pytest.mark.parametrize("agent", ["claude-code", "codex"])


@pytest.fixture
def user(tmp_path):
    assert Path.home() == tmp_path / "user"
    return Path.home()


@pytest.fixture
def command(capsys):
    def command(*arguments, status=0):
        assert run(list(arguments)) == status
        return "".join(capsys.readouterr())

    return command


def write(path, text, **how):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, **how)


def snapshot(user):
    return {path: path.read_bytes() for path in user.parent.rglob("*") if path.is_file()}


@both_agents
@pytest.mark.parametrize(
    "saved_as",
    [None, {}, {"newline": "\r\n", "encoding": "utf-8-sig"}, {"encoding": "utf-16"}],
    ids=["no-files", "plain", "windows", "utf-16"],
)
def test_connect_is_safe_to_repeat_and_disconnect_restores_every_byte(
    user, command, agent, saved_as
):
    for name, text in THEIR_FILES.items() if saved_as is not None else ():
        write(Path(os.path.normpath(user / name)), text, **saved_as)
    before = snapshot(user)

    assert "+ Stop hook: /" in command("connect", agent, "--dry-run")
    assert snapshot(user) == before and installed() == {}

    assert "ops/" in command("connect", agent)
    connected = snapshot(user)
    assert installed() == {agent: []}
    assert "Nothing needed changing" in command("connect", agent)
    assert snapshot(user) == connected

    command("disconnect", agent)
    assert snapshot(user) == before and installed() == {}


def test_codex_is_connected_where_codex_home_says_and_keeps_its_comments(
    user, command, monkeypatch
):
    folder = user / "elsewhere"
    monkeypatch.setenv("CODEX_HOME", str(folder))
    monkeypatch.setenv("GROVE_STORE__PASSWORD", "hunter2")
    write(folder / "config.toml", THEIR_FILES[".codex/config.toml"])
    write(default_home() / "grove.toml", "[hook]\nreminder = false\n")

    assert "trust" in command("connect", "codex")
    text = (folder / "config.toml").read_text()
    servers = tomllib.loads(text)["mcp_servers"]
    assert 'model = "x"  # why' in text and "hunter2" not in text
    assert servers["docs"] == {"command": "d"}
    assert servers["grove"]["env"] == {"GROVE_HOME": str(default_home())}
    assert "GROVE_STORE__PASSWORD" in servers["grove"]["env_vars"]
    assert list(json.loads((folder / "hooks.json").read_text())["hooks"]) == list(entries.EVENTS)
    assert load_settings().watch == [folder / "sessions", folder / "archived_sessions"]


@pytest.mark.parametrize(
    "config",
    [
        'mcp_servers = { docs = { command = "d" } }\n',
        'mcp_servers.docs.command = "d"\nmodel = "x"\n',
        '[mcp_servers.docs]\ncommand = "d"\n[other]\nx = 1\n[mcp_servers.more]\ncommand = "m"\n',
        '[mcp_servers]\ndocs = { command = "d" }',
    ],
    ids=["inline", "dotted", "split", "no-final-newline"],
)
def test_every_way_of_writing_codexs_servers_keeps_its_meaning(user, command, config):
    file = user / ".codex/config.toml"
    write(file, config)

    command("connect", "codex")
    connected = tomllib.loads(file.read_text())
    assert connected["mcp_servers"].pop("grove")["args"][-1] == "mcp"
    assert connected == tomllib.loads(config) and installed() == {"codex": []}
    command("disconnect", "codex")
    assert tomllib.loads(file.read_text()) == tomllib.loads(config)


def test_a_symlink_and_a_mode_survive_in_claude_config_dir(user, command, monkeypatch):
    folder, real = user / "work-claude", user / "dotfiles/settings.json"
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(folder))
    write(real, "{}")
    real.chmod(0o640)
    folder.mkdir()
    (folder / "settings.json").symlink_to(real)

    command("connect", "claude-code")
    assert (folder / "settings.json").is_symlink() and real.stat().st_mode & 0o777 == 0o640
    assert "UserPromptSubmit" in real.read_text()
    assert "grove" in json.loads((folder / ".claude.json").read_text())["mcpServers"]
    assert load_settings().watch == [folder / "projects"]


@pytest.mark.parametrize(
    ("agent", "name", "text"),
    [
        ("claude-code", ".claude/settings.json", '{"a": 1, // note\n}'),
        ("claude-code", ".claude/settings.json", '{"hooks": {"Stop": "x"}}'),
        ("claude-code", ".claude.json", "[]"),
        ("codex", ".codex/config.toml", "model = "),
        ("codex", ".codex/config.toml", "mcp_servers = 3"),
    ],
)
def test_a_file_that_cannot_be_understood_stops_everything(user, command, agent, name, text):
    write(user / name, text)
    before = snapshot(user)

    assert f"Mend {user / name} first" in command("connect", agent, status=1)
    assert snapshot(user) == before


def test_what_a_person_set_up_by_hand_is_neither_doubled_nor_removed(user, command):
    by_hand = {"hooks": [{"type": "command", "command": "grove hook"}]}
    write(user / ".claude/settings.json", json.dumps({"hooks": {"Stop": [by_hand]}}, indent=2))
    write(user / ".claude.json", '{"mcpServers": {"grove": {"url": "https://example.test/mcp"}}}')
    write(default_home() / "grove.toml", 'watch = ["~/.claude/projects"]\n')
    before = snapshot(user)

    assert "set up by hand" in command("connect", "claude-code")
    assert json.loads((user / ".claude/settings.json").read_text())["hooks"]["Stop"] == [by_hand]
    command("disconnect", "claude-code")
    assert snapshot(user) == before


def test_disconnecting_one_agent_leaves_the_other(user, command):
    command("connect", "claude-code")
    command("connect", "codex")
    command("disconnect", "claude-code")

    assert installed() == {"codex": []}
    assert [path.name for path in load_settings().watch] == ["sessions", "archived_sessions"]


@both_agents
def test_a_program_that_moved_is_reported_and_connecting_again_mends_it(
    user, command, monkeypatch, agent
):
    with monkeypatch.context() as patch:
        patch.setattr(entries, "program", lambda: [str(user / "old env/grove")])
        command("connect", agent)
    assert installed() == {agent: [f"{user}/old env/grove is gone. Run `grove connect {agent}`."]}

    command("connect", agent)
    assert installed() == {agent: []}
    assert b"old env" not in b"".join(snapshot(user).values())


def test_at_a_terminal_it_asks_first_and_no_changes_nothing(user, processes):
    ours, theirs = pty.openpty()
    process = processes.start("connect", "codex", stdin=theirs, stdout=theirs, stderr=theirs)
    os.write(ours, b"n\n")

    assert process.wait(timeout=60) != 0
    assert b"+ SessionStart hook" in os.read(ours, 65_536)
    assert snapshot(user) == {}
    os.close(ours)
    os.close(theirs)


def test_the_written_commands_work_with_no_path_and_an_odd_grove_home(
    user, command, processes, monkeypatch, atlas
):
    monkeypatch.setenv("GROVE_HOME", str(user / "it's $odd é"))
    command("connect", "claude-code")
    daemon = processes.serve()
    daemon.client.direct({"project": "atlas", "changes": [put("task:refunds", title="Refunds")]})
    [group] = json.loads((user / ".claude/settings.json").read_text())["hooks"]["SessionStart"]
    server = json.loads((user / ".claude.json").read_text())["mcpServers"]["grove"]
    event = json.dumps({"hook_event_name": "SessionStart", "session_id": "s", "cwd": str(atlas)})
    bare = {"HOME": str(user), "PATH": "/nowhere"}

    def brief():
        hook = group["hooks"][0]["command"]
        return subprocess.check_output(hook, shell=True, input=event, text=True, env=bare)

    # On a busy machine a hook may give up before the daemon's first answer.
    said = json.loads(until(brief))["hookSpecificOutput"]["additionalContext"]
    assert "[atlas/task:refunds]" in said
    assert installed() == {"claude-code": []}
    subprocess.run(
        [server["command"], *server["args"]], input=b"", env=bare | server["env"], check=True
    )
