import json
import os
import pty
import subprocess
import tomllib
from pathlib import Path

import pytest

from grove.cli import run
from grove.cli.connect import installed, program
from grove.cli.connect.agents import AGENTS, codex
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
    ".gemini/settings.json": '// mine\n{"theme": "x", "mcpServers": {"docs": {"command": "d"}}}',
    ".config/opencode/opencode.jsonc": '{\n\t"mcp": {\n\t\t"docs": {} // why\n\t},\n}\n',
    ".pi/agent/extensions/theirs.ts": "export default () => {};\n",
    "../home/grove.toml": '# mine\nwatch = [\n  "/logs",  # old\n]\n\n[hook]\nreminder = false\n',
}
every_agent = pytest.mark.parametrize("agent", AGENTS)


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


def problems():
    """All but Codex's trust, which is the person's to give."""
    return {name: [p for p in found if "trust" not in p] for name, found in installed().items()}


def snapshot(user):
    return {path: path.read_bytes() for path in user.parent.rglob("*") if path.is_file()}


@every_agent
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

    assert "+ watch /" in command("connect", agent, "--dry-run")
    assert snapshot(user) == before and problems() == {}

    assert "grove setup" in command("connect", agent)
    connected = snapshot(user)
    assert problems() == {agent: []}
    assert "Nothing needed changing" in command("connect", agent)
    assert snapshot(user) == connected

    command("disconnect", agent)
    assert snapshot(user) == before and problems() == {}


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
    assert list(json.loads((folder / "hooks.json").read_text())["hooks"]) == [
        e.name for e in codex.EVENTS
    ]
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
    assert connected.pop("mcp_optional_startup_grace_ms") == 0
    assert connected == tomllib.loads(config) and problems() == {"codex": []}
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

    assert problems() == {"codex": []}
    assert [path.name for path in load_settings().watch] == ["sessions", "archived_sessions"]


@every_agent
def test_a_program_that_moved_is_reported_and_connecting_again_mends_it(
    user, command, monkeypatch, agent
):
    with monkeypatch.context() as patch:
        patch.setattr(program, "command", lambda: [str(user / "old env/grove")])
        command("connect", agent)
    assert problems() == {agent: [f"{user}/old env/grove is gone. Run `grove connect {agent}`."]}

    command("connect", agent)
    assert problems() == {agent: []}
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
    assert problems() == {"claude-code": []}
    subprocess.run(
        [server["command"], *server["args"]], input=b"", env=bare | server["env"], check=True
    )


def test_disconnecting_removes_the_folders_that_connecting_made(user, command):
    for agent in AGENTS:
        command("connect", agent)
    command("uninstall", "--yes")

    assert list(user.iterdir()) == []


@pytest.mark.parametrize(
    ("agent", "name", "shows"),
    [
        ("claude-code", ".claude/settings.json", '"mcp__grove"'),
        ("claude-code", ".claude.json", '"alwaysLoad": true'),
        ("codex", ".codex/config.toml", "mcp_optional_startup_grace_ms = 0"),
        ("gemini", ".gemini/settings.json", '"trust": true'),
        ("opencode", ".config/opencode/opencode.json", '"grove_*": "allow"'),
    ],
)
def test_the_tools_are_there_at_once_and_do_not_ask(user, command, agent, name, shows):
    command("connect", agent)

    assert shows in (user / name).read_text()


def test_an_option_that_a_person_gave_is_neither_changed_nor_removed(user, command):
    write(user / ".claude/settings.json", '{"permissions": {"allow": ["mcp__grove"]}}')
    write(user / ".codex/config.toml", "mcp_optional_startup_grace_ms = 9000\n")
    write(user / ".config/opencode/opencode.json", '{"permission": "ask"}')
    write(user / ".pi/agent/extensions/grove.ts", "// mine\n")
    before = snapshot(user)

    for agent in AGENTS:
        command("connect", agent)
    assert "= 9000" in (user / ".codex/config.toml").read_text()
    for agent in reversed(AGENTS):
        command("disconnect", agent)
    assert snapshot(user) == before


def test_what_the_last_release_connected_is_reported_and_brought_up_to_date(user, command):
    [grove] = program.command()[:1]
    server = {"command": grove, "args": [*program.command()[1:], "mcp"], "type": "stdio"}
    server["env"] = {"GROVE_HOME": str(default_home())}
    write(user / ".claude.json", json.dumps({"mcpServers": {"grove": server}}))

    assert "alwaysLoad" in str(installed()) and "permissions.allow" in str(installed())
    command("connect", "claude-code")
    assert installed() == {"claude-code": []}


@pytest.mark.parametrize(
    ("agent", "name", "text", "told"),
    [
        ("claude-code", ".claude/settings.json", '{"disableAllHooks": true}', "No hook runs"),
        (
            "claude-code",
            ".claude/settings.json",
            '{"permissions": {"deny": ["mcp__grove"]}}',
            "deny",
        ),
        ("codex", ".codex/config.toml", "", "until you trust"),
        ("codex", ".codex/config.toml", "[features]\nhooks = false\n", "No hook runs"),
        ("gemini", ".gemini/settings.json", '{"hooksConfig": {"enabled": false}}', "No hook runs"),
        ("gemini", ".gemini/settings.json", '{"mcp": {"allowed": ["docs"]}}', "shuts 'grove' out"),
    ],
)
def test_what_only_the_person_may_change_is_reported(user, command, agent, name, text, told):
    write(user / name, text)
    command("connect", agent)

    assert told in " ".join(installed()[agent])


def test_a_script_that_was_changed_or_deleted_is_reported(user, command):
    script = user / ".pi/agent/extensions/grove.ts"
    command("connect", "pi")

    script.write_text(script.read_text() + "oops")
    assert "was changed" in installed()["pi"][0]
    script.unlink()
    assert "is missing" in installed()["pi"][0]


def test_disconnecting_one_folder_of_an_agent_leaves_the_other_whole(user, command, monkeypatch):
    before = snapshot(user)
    command("connect", "claude-code")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(user / "work"))
    command("connect", "claude-code")

    assert f"stays connected for {user}/.claude/projects" in command("disconnect", "claude-code")
    assert problems() == {}
    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    assert problems() == {"claude-code": []}
    command("disconnect", "claude-code")
    assert snapshot(user) == before


def test_opencode_is_disconnected_though_it_has_gained_a_second_settings_file(user, command):
    write(first := user / ".config/opencode/opencode.jsonc", "// mine\n{}\n")
    command("connect", "opencode")
    write(first.with_suffix(".json"), "{}")

    assert problems() == {"opencode": []}
    command("disconnect", "opencode")
    assert first.read_text() == "// mine\n{}\n"
