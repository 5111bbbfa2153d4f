"""What each real agent must do with Grove. `test_real_agents.py` runs these in a namespace."""

import json
import os
import socket
import subprocess
from pathlib import Path

import pytest

from grove.cli.connect import installed
from grove.local.home import default_home
from tests.agents.mock_provider import MockProvider
from tests.agents.programs import PROGRAMS, script
from tests.support.grove import put
from tests.support.waiting import until

DECISION = "We will fire the kiln at night"
PROMPT = f"Why does the quillfish exporter time out? {DECISION}."
MARKS = ("BRIEFMARK", "RECALLMARK")
WORK = 'git commit --allow-empty -m "Fire at night"'


class Scene:
    """One agent, connected to a real daemon, in a checkout of which Grove knows something."""

    def __init__(self, name, processes, mock, checkout):
        self.program, self.mock, self.checkout = PROGRAMS[name], mock, checkout
        self.environment = os.environ | self.program.configure(mock.url)
        self.prompts = []
        self.changes = processes.json("connect", name, "--yes")["changes"]
        self.daemon = processes.serve()
        self.daemon.client.direct(
            {
                "project": str(checkout),
                "changes": [
                    put("task:glaze", title="Order the glaze BRIEFMARK"),
                    put("event:slow", title="The quillfish exporter timed out", body="RECALLMARK"),
                ],
            }
        )

    def run(self, prompt, *steps, resume=False):
        """A headless run. Gives what it printed; the mock then holds this run's requests."""
        self.mock.requests.clear()
        self.mock.steps.clear()
        self.mock.steps.extend(steps)
        self.prompts.append(prompt)
        done = subprocess.run(
            [self.program.executable, *self.program.command(prompt, resume)],
            cwd=self.checkout,
            env=self.environment | {"PWD": str(self.checkout)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=240,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        assert "Grove briefed" not in done.stderr and "Grove is down" not in done.stderr
        return done.stdout

    def turns(self):
        return self.daemon.http.get("/v1/turns", params={"limit": 500}).json()["turns"]

    def typed(self):
        return [turn["text"] for turn in self.turns() if turn["role"] == "human"]

    def trust_codexs_hooks(self):
        """As a person does in /hooks, with the keys and hashes that Codex itself gives."""
        client = {"clientInfo": {"name": "test", "version": "1"}}
        requests = [
            {"id": 1, "method": "initialize", "params": client},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(self.checkout)]}},
        ]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        command = [self.program.executable, "app-server"]
        with subprocess.Popen(command, env=self.environment, **pipes) as server:
            print(*map(json.dumps, requests), sep="\n", file=server.stdin, flush=True)
            listed = next(r for r in map(json.loads, server.stdout) if r.get("id") == 2)
        with (Path.home() / ".codex/config.toml").open("a") as config:
            for hook in listed["result"]["data"][0]["hooks"]:
                config.write(f'[hooks.state."{hook["key"]}"]\n')
                config.write(f'trusted_hash = "{hook["currentHash"]}"\n')


@pytest.fixture
def scene(request, processes, tmp_path, monkeypatch):
    assert "lo" in [name for _, name in socket.if_nameindex()]
    assert len(Path("/proc/net/route").read_text().splitlines()) <= 1, "a network is in reach"
    for variable in ("TMPDIR", "XDG_RUNTIME_DIR"):
        (tmp_path / variable).mkdir(mode=0o700)
        monkeypatch.setenv(variable, str(tmp_path / variable))
    default_home().mkdir()
    (default_home() / "grove.toml").write_text("[hook]\npatience_seconds = 4\n")
    subprocess.run(["git", "init", "-q", tmp_path / "atlas"], check=True)
    with MockProvider() as mock:
        yield Scene(request.param, processes, mock, tmp_path / "atlas")
        mock.shutdown()


@pytest.mark.parametrize("scene", PROGRAMS, indirect=True)
def test_from_connect_through_compaction_to_disconnect(scene, processes):
    program, mock, name = scene.program, scene.mock, scene.program.name
    if name == "codex":
        assert "until you trust" in str(installed())
        scene.trust_codexs_hooks()
    assert installed() == {name: []}

    # The brief, recall and the tools are in the first request, and a tool runs unasked.
    printed = scene.run(PROMPT, program.call("recall", query="glaze order"), "It is slow.")
    first, second = mock.requests
    assert [first.count(mark) for mark in MARKS] == [1, 1]
    assert name == "codex" or f'"{program.tool_prefix}remember"' in first
    assert second.count("BRIEFMARK") > 1
    assert printed.strip() == "It is slow."

    # A resume adds no second brief, and a save that quotes the person is theirs.
    until(lambda: scene.typed() == [PROMPT])
    decision = put("decision:night", title="Firing is at night", status="accepted")
    decision |= {"basis": "stated", "evidence": [{"quote": DECISION}]}
    scene.run("Save that.", program.call("remember", changes=[decision]), "Saved.", resume=True)
    assert mock.requests[0].count("BRIEFMARK") == second.count("BRIEFMARK")
    assert PROMPT in mock.requests[0] and "written:" in mock.requests[1]
    assert scene.daemon.client.get("atlas/decision:night").basis == "stated"

    program.compact(scene.run, mock)
    scene.run("What next?", "The glaze.", resume=True)
    assert "Earlier in this conversation, the person said" in mock.requests[0]
    assert "We spoke of kilns" in mock.requests[0]

    until(lambda: "What next?" in scene.typed())
    assert scene.typed() == [prompt for prompt in scene.prompts if prompt != "/compact"]
    assert not any(mark in json.dumps(scene.turns()) for mark in MARKS)
    replies = [turn for turn in scene.turns() if "We spoke of kilns" in turn["text"]]
    assert all(turn["detail"].get("kind") in ("summary", "title") for turn in replies), replies

    processes.json("disconnect", name, "--yes")
    for path in map(Path, scene.changes):
        assert not path.exists() or "GROVE_HOME" not in path.read_text()
    assert installed() == {}
    assert scene.run(PROMPT, "It is slow.") == printed
    assert "grove-memory" not in mock.requests[0] and "grove_" not in mock.requests[0]


@pytest.mark.parametrize("scene", ["claude-code", "codex"], indirect=True)
def test_a_headless_run_that_ends_a_piece_of_work_prints_only_its_own_answer(scene):
    if scene.program.name == "codex":
        scene.trust_codexs_hooks()
    steps = [scene.program.shell(command) for command in ["true"] * 7 + [WORK]]

    assert scene.run("Commit it.", *steps, "Committed.", "Saved to Grove.") == "Committed.\n"

    scene.daemon.kill()
    assert scene.run("Anything else?", "No.") == "No.\n"


@pytest.mark.parametrize("scene", ["codex"], indirect=True)
def test_a_headless_run_that_resumes_a_persons_conversation_prints_only_its_own_answer(scene):
    scene.trust_codexs_hooks()
    scene.run("Hello.", "Hello.")
    [log] = (Path.home() / ".codex/sessions").rglob("*.jsonl")
    log.write_text(log.read_text().replace('"source":"exec"', '"source": "cli"'))
    steps = [scene.program.shell(command) for command in ["true"] * 7 + [WORK]]

    printed = scene.run("Commit it.", *steps, "Committed.", "Saved to Grove.", resume=True)

    assert printed == "Committed.\n"


@pytest.mark.parametrize("scene", ["gemini"], indirect=True)
def test_geminis_subagent_is_briefed_and_its_brief_is_not_captured(scene):
    task = {"name": "invoke_agent", "input": {"agent_name": "generalist", "prompt": "Look around."}}
    ending = {"name": "complete_task", "input": {"result": {"response": "Looked."}}}

    assert scene.run("Have somebody look.", task, ending, "Done.").strip() == "Done."

    [of_the_subagent] = [text for text in scene.mock.requests if "Have somebody" not in text]
    assert of_the_subagent.count("BRIEFMARK") == 1
    until(lambda: "Done." in json.dumps(scene.turns()))
    assert scene.typed() == ["Have somebody look."]
    assert "BRIEFMARK" not in json.dumps(scene.turns())


@pytest.mark.parametrize("scene", ["claude-code"], indirect=True)
def test_a_subagent_is_briefed(scene):
    task = {"description": "Look", "prompt": "Look around.", "run_in_background": False}
    scene.run("Have somebody look.", {"name": "Agent", "input": task}, "Looked.", "Done.")

    [of_the_subagent] = [text for text in scene.mock.requests if "Have somebody" not in text]
    assert of_the_subagent.count("BRIEFMARK") == 1


@pytest.mark.parametrize("scene", ["codex"], indirect=True)
def test_a_script_that_calls_both_grove_and_a_shell_keeps_the_shells_part(scene):
    both = script(
        'mcp__grove__recall({query: "glaze"})', 'exec_command({cmd: "echo kiln$((6*7))"})'
    )
    scene.run("Look, please.", both, "Looked.")
    until(lambda: "Looked." in json.dumps(scene.turns()))

    assert "echo kiln" in json.dumps(scene.turns())
    assert "BRIEFMARK" not in json.dumps(scene.turns())


@pytest.mark.parametrize("scene", ["claude-code", "codex"], indirect=True)
def test_a_rule_comes_with_an_edit_of_its_file_and_grants_no_permission(scene):
    if scene.program.name == "codex":
        scene.trust_codexs_hooks()
    rule = put("convention:oven", title="Leave oven.py free of globals", status="active")
    statement = {"project": str(scene.checkout), "changes": [rule]}
    scene.daemon.http.post("/v1/statements", json=statement).raise_for_status()

    scene.run("Go.", scene.program.create(scene.checkout / "oven.py"), "Done.")

    assert "About oven.py, the person decided" in scene.mock.requests[-1]
    assert not (scene.checkout / "oven.py").exists()  # nobody has allowed edits


@pytest.mark.parametrize("scene", ["claude-code"], indirect=True)
def test_an_error_comes_with_what_mended_it_before(scene):
    (scene.checkout / "fire.sh").write_text("cat lit\n")
    fire, light = map(scene.program.shell, ("sh fire.sh", "touch lit"))
    scene.run("Fire it.", fire, light, fire, "Fired.")
    until(lambda: "Fired." in json.dumps(scene.turns()))
    (scene.checkout / "lit").unlink()

    scene.run("Once more.", fire, "It failed.")

    assert "The command passed after running `touch lit`" in scene.mock.requests[-1]
