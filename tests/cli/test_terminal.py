import io
import re
import sys

import pytest
import typer

from grove.cli import run
from grove.cli.common import app
from tests.support.grove import link, log_line, put
from tests.support.model import error

STEERING = "\x1b[2J\x1b]0;x\x07\x9b31m\r\x08\x7f\u202e"
RAW = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# These serve until stopped, end the process, or print nothing from this store.
NOT_RUN = {"serve", "mcp", "view", "demo", "hook"}
SHOW_STORED_TEXT = {"recall", "ask", "show", "history", "list", "inbox", "failures", "status"}


def fill(grove, model, folder):
    text = f"quillfish {STEERING} ends"
    (folder / f"log{STEERING}.jsonl").write_text(log_line(text, name=text) + "{broken\n")
    said = {"reason": text, "evidence": [{"source": text, "locator": text, "quote": text}]}
    fields = {"title": text, "body": text, "aliases": [text], "attributes": {text: text}} | said
    grove.say(text, conversation=text)
    grove.direct(
        put("task:ship", status="open", verify={"locator": text}, **fields),
        put("decision:db", status="accepted", **fields),
        link("task:ship", "about", "decision:db", **said),
        author=text,
    )
    model.always = error(401, text)
    grove.run("update")


@pytest.mark.slow
def test_control_characters_in_stored_text_reach_no_commands_output_raw(
    open_sqlite, model, tmp_path, monkeypatch, capfd
):
    (tmp_path / "logs").mkdir()
    fill(open_sqlite(model=model.settings, watch=[tmp_path / "logs"]), model, tmp_path / "logs")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GROVE_WATCH", str(tmp_path / "logs"))
    attempts = [
        [],
        ["logs"],
        ["atlas/task:ship"],
        ["-p", "atlas"],
        ["-p", "atlas", "quillfish"],
        ["-p", "atlas", "--since", "2026-01-01"],
        ["--matching", "quillfish"],
        ["update"],
        ["SELECT * FROM turns"],
        [STEERING],
    ]
    run(["--version"])
    names = set(typer.main.get_command(app).commands) - NOT_RUN

    def printed(*arguments):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO()))
        run(list(arguments))
        output = "".join(capfd.readouterr())
        assert not RAW.search(output), (arguments, output)
        return output

    def shows_stored_text(name):
        for arguments in attempts:
            if "\\x1b" in printed(name, *arguments):
                printed(name, *arguments, "--json")
                return arguments != [STEERING]
        return False

    in_order = sorted(names, key=lambda name: (name not in SHOW_STORED_TEXT, name))
    assert set(filter(shows_stored_text, in_order)) >= SHOW_STORED_TEXT
