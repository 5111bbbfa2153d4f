"""`grove setup`, `stop` and `uninstall`. PATH holds only stand-ins, so no real manager is asked."""

import json
import os
import plistlib
import shlex
import signal
import sys
from pathlib import Path

import pytest

from grove.capture.logs import is_candidate
from grove.cli.service import control
from grove.cli.service.launch import Launch
from grove.cli.service.systemd import Systemd
from grove.client import Client
from grove.core.errors import SettingsError
from grove.core.settings import load_settings
from grove.local import detached
from grove.local.home import announced_pid, default_home
from tests.capture.log_samples import claude, write
from tests.support.agents import repository
from tests.support.waiting import until

# It runs what the unit or the property list says, as the real one would.
STAND_IN = """
import os, plistlib, shlex, subprocess, sys
from pathlib import Path

words = sys.argv[1:]
with open(Path.home() / "../asked.txt", "a") as asked:
    print(*words, file=asked)
if "start" in words:
    lines = (Path.home() / ".config/systemd/user" / words[-1]).read_text().splitlines()
    unit = dict(line.split("=", 1) for line in lines if "=" in line)
    command = shlex.split(unit["ExecStart"])
    assignments = shlex.split(Path(unit["EnvironmentFile"]).read_text())
    variables = dict(assignment.split("=", 1) for assignment in assignments)
elif "bootstrap" in words:
    agent = plistlib.loads(Path(words[-1]).read_bytes())
    command, variables = agent["ProgramArguments"], agent["EnvironmentVariables"]
else:
    sys.exit()
subprocess.Popen(command, env=variables, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
"""


@pytest.fixture(autouse=True)
def machine(isolated, tmp_path, monkeypatch):
    """Claude Code has been used in two projects."""
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("GROVE_PORT", "0")
    monkeypatch.setenv("GROVE_HOOK__PATIENCE_SECONDS", "4")
    for name in ("atlas", "diary"):
        repository(tmp_path / name, f"git@example.test:acme/{name}.git")
        converse(tmp_path / name, f"Always use pnpm for installs in {name}.")
    yield
    control.stop(default_home())


def converse(folder, words):
    log = Path.home() / ".claude/projects" / folder.name / f"{len(words)}.jsonl"
    log.parent.mkdir(parents=True, exist_ok=True)
    place = {"cwd": str(folder), "sessionId": f"{folder.name}-{len(words)}"}
    write(log, [claude(f"{folder.name}{len(words)}", "user", words) | place])


def stand_in(tmp_path, name, source=STAND_IN):
    (tmp_path / f"{name}.py").write_text(source)
    program = tmp_path / "bin" / name
    command = shlex.join([sys.executable, str(tmp_path / f"{name}.py")])
    program.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    program.chmod(0o755)


def files_of_the_user():
    return {path: path.read_bytes() for path in Path.home().rglob("*") if path.is_file()}


def stored():
    with Client() as client:
        return sorted(turn.text for turn in client.turns())


def hook(processes, folder):
    event = {"hook_event_name": "SessionStart", "session_id": "new", "cwd": str(folder)}
    return processes.run("hook", input=json.dumps(event)).stdout


def crash():
    os.kill(announced_pid(default_home()), signal.SIGKILL)
    until(lambda: not detached.is_busy(default_home()))


def test_setup_gives_a_brief_survives_a_crash_and_is_undone(processes, tmp_path, monkeypatch):
    home, before = default_home(), files_of_the_user()
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up-key")

    done = processes.run("setup", "--yes")

    assert done.returncode == 0, done.stderr
    assert "example.test/acme/diary" in done.stdout and "Learned: 2 projects" in done.stdout
    assert "pnpm" in hook(processes, tmp_path / "atlas")

    crash()
    monkeypatch.setenv("GROVE_MODEL__NAME", "of-the-agents-shell")
    assert "is starting" in hook(processes, tmp_path / "atlas")
    until(lambda: control.answering_daemon(home))
    variables = Path(f"/proc/{announced_pid(home)}/environ").read_text()
    assert "made-up-key" not in variables and "of-the-agents-shell" not in variables

    assert processes.json("stop") == {"stopped": True}
    assert "`grove stop`" in hook(processes, tmp_path / "atlas") and not detached.is_busy(home)

    assert processes.run("uninstall", "--yes").returncode == 0
    assert files_of_the_user() == before and not detached.has_launch(home)
    assert len(stored()) == 2


def test_a_running_daemon_takes_up_new_paths_but_not_what_is_left_out(processes, tmp_path):
    daemon = processes.serve("--watch", tmp_path / "bin")

    done = processes.run("setup", input="99\n3\ny\n")
    converse(tmp_path / "diary", "Dear diary.")
    converse(tmp_path / "atlas", "Later.")

    assert done.returncode == 0 and "Left out: diary." in done.stdout and "'99'" in done.stderr
    until(lambda: "Later." in stored())
    assert stored() == ["Always use pnpm for installs in atlas.", "Later."]
    assert announced_pid(default_home()) == daemon.process.pid

    processes.json("disconnect", "claude-code")
    until(lambda: daemon.client.status().watch == [str(tmp_path / "bin")])


@pytest.mark.parametrize(
    ("arguments", "answer", "told"),
    [
        (["--dry-run"], "", "+ SessionStart hook"),
        ([], "n\n", "Stopped"),
        ([], "", "Pass --yes"),
        (["--yes", "--without", "dairy"], "", "Did you mean 'diary'?"),
    ],
    ids=["dry-run", "no", "nobody", "typo"],
)
def test_nothing_is_changed_without_a_yes(processes, arguments, answer, told):
    before = files_of_the_user()

    done = processes.run("setup", *arguments, input=answer)

    assert told in done.stdout + done.stderr
    assert files_of_the_user() == before and not default_home().exists()


def test_an_agent_or_a_project_is_left_out_by_any_of_its_names(processes, tmp_path):
    (Path.home() / ".codex").mkdir()
    plan = processes.json(
        "setup", "--dry-run", "--without", "codex", "--without", tmp_path / "diary"
    )

    assert list(plan["agents"]) == ["claude-code"] and plan["left_out"] == ["diary"]
    assert [project["name"] for project in plan["projects"]] == ["atlas"]


@pytest.mark.parametrize(
    ("manager", "file", "stops"),
    [
        ("systemctl", ".config/systemd/user/grove.service", "--user stop grove.service"),
        ("launchctl", "Library/LaunchAgents/local.grove.plist", "bootout gui/"),
    ],
)
def test_a_service_manager_runs_the_daemon_if_there_is_one(
    processes, tmp_path, manager, file, stops
):
    stand_in(tmp_path, manager)
    before = files_of_the_user()

    report = processes.json("setup", "--yes")

    assert str(Path.home() / file) in report["service"] and report["turns"] == 2
    assert control.answering_daemon(default_home()) and not detached.has_launch(default_home())
    if manager == "launchctl":
        assert plistlib.loads((Path.home() / file).read_bytes())["KeepAlive"]

    (tmp_path / "asked.txt").unlink()
    processes.json("uninstall", "--yes")
    assert stops in (tmp_path / "asked.txt").read_text()
    assert files_of_the_user() == before and not detached.is_busy(default_home())


def test_a_manager_that_refuses_is_done_without(processes, tmp_path):
    stand_in(
        tmp_path, "systemctl", "import sys; sys.exit('No such unit' if 'enable' in sys.argv else 0)"
    )

    done = processes.run("setup", "--yes")

    assert done.returncode == 0 and "No such unit" in done.stderr
    assert detached.has_launch(default_home()) and not list(Path.home().rglob("*.service"))


def test_a_daemon_that_cannot_start_is_reported_with_its_cause(processes):
    done = processes.run("setup", "--yes", store={"uri": "bolt://127.0.0.1:9"})

    assert done.returncode == 1 and "cannot be reached" in done.stderr


def test_each_home_has_its_own_unit_and_a_persons_own_is_left(tmp_path):
    stand_in(tmp_path, "systemctl")
    units = Path.home() / ".config/systemd/user"
    launch = Launch(["/my tools/grove", "serve"], {"GROVE_MODEL__API_KEY": "made-up-key"})

    Systemd(tmp_path / "100%").install(launch)
    first = (units / "grove.service").read_text()
    assert 'ExecStart="/my tools/grove" serve' in first and "100%%" in first
    assert "made-up-key" not in first

    (units / "grove.service").write_text("# mine")
    Systemd(tmp_path / "other").install(launch)
    assert len(list(units.iterdir())) == 2
    Systemd(tmp_path / "other").uninstall()
    assert [unit.read_text() for unit in units.iterdir()] == ["# mine"]


@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_restarts_come_one_at_a_time_back_off_and_wait_for_a_restore(tmp_path, monkeypatch):
    home, starts, gate = default_home(), tmp_path / "starts", tmp_path / "gate"
    os.mkfifo(gate)
    detached.save_launch(home, ["/bin/sh", "-c", f"echo >> {starts}; read _ < {gate}"], {})
    now = [1_000_000.0]
    monkeypatch.setattr(detached.time, "time", lambda: now[0])

    def starts_after(seconds):
        now[0] += seconds
        if started := detached.restart_if_due(home):
            assert detached.restart_if_due(home)  # it is on its way, and no second one is started
            gate.write_text("\n")
            until(lambda: not detached.is_busy(home))
        return started

    with detached.restoring(home):
        assert not starts_after(0)
    assert list(map(starts_after, [0, 9, 1, 19, 1, 3_600, 10])) == [1, 0, 1, 0, 1, 1, 1]
    assert len(starts.read_text()) == 5


def test_stop_never_signals_a_process_that_only_has_a_dead_daemons_id(processes):
    bystander = processes.start("mcp", stdin=-1)
    default_home().mkdir()
    stale = {"url": "http://127.0.0.1:9", "token": "t", "pid": bystander.pid}
    (default_home() / "daemon.json").write_text(json.dumps(stale))

    assert processes.json("stop") == {"stopped": False}
    assert bystander.poll() is None


def test_with_a_teams_daemon_none_is_started(processes):
    done = processes.run("setup", "--yes", url="http://127.0.0.1:9")

    assert "grove ship --follow" in done.stdout and load_settings().watch
    assert not detached.has_launch(default_home())


def test_a_broken_edit_leaves_a_running_daemons_settings_in_force(open_sqlite, tmp_path):
    memory, file = open_sqlite().memory, default_home() / "grove.toml"
    file.write_text(f'watch = ["{tmp_path}"]')
    memory.live_settings.refresh()

    file.write_text("watch = [")
    with pytest.raises(SettingsError, match="keeps its earlier settings"):
        memory.live_settings.refresh()
    assert memory.scanner.roots == [tmp_path]


def test_opencodes_credentials_and_checkouts_are_never_opened():
    names = ["opencode.db", "auth.json", "mcp-auth.json", "worktree/a/b/data.jsonl"]
    found = [name for name in names if is_candidate(Path("/share/opencode", name))]

    assert found == ["opencode.db"]


def test_the_plan_tells_what_goes_on_from_an_earlier_setup(processes, model):
    processes.json("connect", "claude-code")
    processes.serve(model=model.settings)

    told = processes.run("setup", "--dry-run", "--without", "claude-code").stdout

    assert "sends history to the model scripted" in told and "No model is called" not in told
    assert "still read until `grove disconnect claude-code`" in told


def test_one_agents_broken_settings_name_the_way_to_set_up_the_rest(processes):
    (Path.home() / ".claude/settings.json").write_text("{")

    done = processes.run("setup", "--yes")

    assert done.returncode and "`grove setup --without claude-code`" in done.stderr
    assert not default_home().exists()
