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
from grove.capture import readers
from grove.cli import run
from grove.cli.common import app
from grove.server.app import create_app
from tests.capture.log_samples import claude, read, said, write
from tests.support.agents import repository
from tests.support.grove import outcomes, put
from tests.support.isolation import ROOT

README = (ROOT / "README.md").read_text()
INTERFACE = (ROOT / "docs" / "interface.md").read_text()
CONTRIBUTING = (ROOT / "CONTRIBUTING.md").read_text()
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def undated(line):
    return re.sub(r"\d{4}-\d\d-\d\d|Receipt \w+|\b[0-9a-f]{8,}\b", "", line).strip()


def sessions_in(page):
    """Each command of the page's console blocks, with the lines that it is shown to print."""
    sessions = re.split(r"^\$ grove ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]
    return [(command, shown) for command, *shown in map(str.splitlines, sessions)]


def assert_prints(capsys, command, shown):
    capsys.readouterr()
    assert run(shlex.split(command)) == 0
    printed = set(map(undated, capsys.readouterr().out.splitlines()))
    assert set(map(undated, shown)) <= printed


def test_the_readmes_commands_print_what_it_shows(capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    sessions = sessions_in(README)
    assert len(sessions) == 4
    for session in sessions:
        assert_prints(capsys, *session)


def test_the_tutorial_goes_as_it_says(capsys, monkeypatch, tmp_path, real_embedding):
    """The test plays the agent: it writes the log, and sends the directives."""
    tutorial = (ROOT / "docs" / "tutorial.md").read_text()
    [typed] = re.findall(r"^> (.*)", tutorial, re.MULTILINE)
    noted, saved, briefed, disputed = sessions_in(tutorial)
    repository(tmp_path / "orchard", "git@example.test:acme/orchard.git")
    monkeypatch.chdir(tmp_path / "orchard")
    monkeypatch.setenv("GROVE_EMBEDDING__MODEL", real_embedding["model"])
    log = write(tmp_path / "s1.jsonl", [claude("u1", "user", typed, cwd=str(Path.cwd()))])

    def direct(**fields):
        write(tmp_path / "directive.json", [{"changes": [put("decision:job-queue", **fields)]}])
        assert run(["direct", str(tmp_path / "directive.json")]) == 0

    assert run(["ingest", str(log)]) == 0
    assert_prints(capsys, *noted)
    quote, reason = typed.split(". ")
    title, evidence = "Queue jobs in Postgres, not Redis", [{"quote": f"{quote}."}]
    direct(title=title, body=reason, status="accepted", basis="stated", evidence=evidence)
    assert_prints(capsys, *saved)
    assert_prints(capsys, *briefed)
    direct(title="Queue jobs in Redis")
    assert_prints(capsys, *disputed)


def test_the_example_of_a_reader_reads(monkeypatch, tmp_path):
    [source], defined = blocks(CONTRIBUTING.replace("\n   ", "\n"), "python"), {}
    exec(source, defined)
    monkeypatch.setattr(readers, "_IN_ORDER", (defined["WrenReader"], *readers._IN_ORDER))
    lines = [
        {"wren_session": "w", "cwd": "/src/kiln"},
        {"number": 1, "kind": "person", "text": "Fire at night."},
        {"number": 2, "kind": "call", "call": "c", "tool": "bash", "input": {"command": "book"}},
        {"number": 3, "kind": "result", "call": "c", "text": "22:00", "ok": True},
        {"number": 4, "kind": "reply", "text": "Booked."},
    ]

    asked, worked, replied = read(write(tmp_path / "wren.jsonl", lines)).messages

    assert said([asked, replied]) == [("human", "Fire at night."), ("agent", "Booked.")]
    assert (worked.detail.command, worked.detail.failed) == ("book", False)
    assert (worked.conversation, worked.origin.folder) == ("w", "/src/kiln")


def test_the_guides_to_the_code_name_files_that_exist():
    files = [path for top in ("grove", "tests") for path in (ROOT / top).rglob("*.py")]
    guides = CONTRIBUTING + (ROOT / "docs" / "architecture.md").read_text()
    for name in re.findall(r"`([a-z_/]+\.py)`", guides):
        assert any(path.match(name) for path in files), name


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
