"""A script that an agent loads, where it has no hooks that run a command."""

import json
import re
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from grove.cli.connect import program
from grove.cli.connect.edits import Edits

_MARK = "// Written by `grove connect`, which replaces it. Delete this line to make it your own.\n"
_SETTINGS = re.compile(r"^const GROVE = (\{.*\});$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Script:
    """`source` names a file in `scripts/`. It follows `ask_hook.js`, which all of them use."""

    path: Path
    source: str
    purpose: str

    def add(self, edits: Edits) -> None:
        file = edits.text(self.path)
        wanted = _text(self.source, program.command(), str(edits.home))
        if file.text and not file.text.startswith(_MARK):
            edits.leave("The script", file)
        elif file.text != wanted:
            file.changes.append(f"{'~' if file.text else '+'} {self.purpose}")
            file.text = wanted

    def remove(self, edits: Edits) -> None:
        file = edits.text(self.path)
        if file.text.startswith(_MARK):
            file.text = ""
            file.note_made()
            file.changes.append(f"- {self.purpose}")
        elif file.text:
            edits.leave("The script", file)

    def is_present(self, edits: Edits) -> bool:
        return bool(edits.text(self.path).text)

    def faults(self, edits: Edits) -> list[str]:
        text = edits.text(self.path).text
        if not text:
            return [f"{self.path} is missing"]
        if not text.startswith(_MARK):
            return []
        written = _settings_in(text)
        if not written or text != _text(self.source, *written):
            return [f"{self.path} was changed, or comes from another version of Grove"]
        command, its_home = written
        return program.faults(command[0], its_home, edits.home)


def _text(source: str, command: list[str], home: str) -> str:
    settings = f"const GROVE = {json.dumps({'command': command, 'home': home})};\n"
    folder = files("grove.cli.connect") / "scripts"
    pieces = [(folder / name).read_text(encoding="utf-8") for name in ("ask_hook.js", source)]
    return "\n".join([_MARK + settings, *pieces])


def _settings_in(text: str) -> tuple[list[str], str] | None:
    found = _SETTINGS.search(text)
    try:
        settings = json.loads(found[1] if found else "")
        return settings["command"], settings["home"]
    except (ValueError, KeyError):
        return None
