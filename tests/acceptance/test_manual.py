"""The manual's commands and examples run, and it leaves nothing out."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
from itertools import takewhile
from pathlib import Path

from grove import client
from grove.cli import run
from grove.cli.common import app
from grove.server.app import create_app
from tests.support.grove import outcomes
from tests.support.isolation import ROOT

README = (ROOT / "README.md").read_text()
INTERFACE = (ROOT / "docs" / "interface.md").read_text()
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def undated(line):
    return re.sub(r"\d{4}-\d\d-\d\d|Receipt \w+", "", line).strip()


def test_the_readmes_commands_print_what_it_shows(capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    sessions = re.split(r"^\$ grove ", "".join(blocks(README, "console")), flags=re.MULTILINE)[1:]
    assert len(sessions) == 4
    for command, *shown in map(str.splitlines, sessions):
        assert run(shlex.split(command)) == 0
        printed = set(map(undated, capsys.readouterr().out.splitlines()))
        assert set(map(undated, shown)) <= printed


def test_make_run_serves_the_demo_and_says_what_to_try(processes, tmp_path):
    installed = ["--old-file", ".venv/.installed", f"BIN={Path(sys.executable).parent}"]
    command = ["make", "run", *installed, f"DEMO={tmp_path}/demo", "ARGS=--port 0"]
    make = subprocess.Popen(
        command, cwd=ROOT, stdout=subprocess.PIPE, text=True, start_new_session=True
    )
    try:
        printed = "".join(takewhile(lambda line: "Ctrl-C" not in line, make.stdout))
        assert re.search(r"http://127\.0\.0\.1:\d+/\S*#\S+", printed)
        suggested = re.findall(r"^  grove (.*)", printed, re.MULTILINE)
        assert len(suggested) >= 4
        for arguments in suggested:
            assert processes.json(*shlex.split(arguments), home=tmp_path / "demo")
    finally:
        os.killpg(make.pid, signal.SIGTERM)
        make.wait()


def test_the_interfaces_examples_work(open_sqlite, capsys):
    [directive], [program] = blocks(INTERFACE, "json"), blocks(INTERFACE, "python")

    assert outcomes(open_sqlite().client.direct(json.loads(directive))) == ["written"] * 3
    exec(program)
    assert "orchard/task:prune" in capsys.readouterr().out


def test_the_interface_lists_every_route_command_and_python_name(open_sqlite):
    paths = create_app(open_sqlite().memory).openapi()["paths"]
    routes = [f"{method.upper()} {path}" for path, methods in paths.items() for method in methods]
    run(["--version"])
    commands = [command.name or command.callback.__name__ for command in app.registered_commands]
    methods = [name for name in vars(client.Client) if not name.startswith("_")]

    public = [*routes, *commands, *client.__all__, *methods]
    assert [name for name in public if f"`{name}`" not in INTERFACE] == []


def test_every_link_and_command_in_the_manual_exists():
    run(["--version"])
    commands = {command.name or command.callback.__name__ for command in app.registered_commands}
    for page in PAGES:
        text = page.read_text()
        assert set(re.findall(r"(?:^|`|\$ )grove ([a-z]+)", text, re.MULTILINE)) <= commands, page
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            linked = page.parent / target if target else page
            assert linked.exists(), f"{page.name} links to {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
                assert anchor in [
                    re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
                ]
