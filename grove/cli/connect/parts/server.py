"""`grove mcp`, among an agent's MCP servers."""

import shlex
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from grove.cli.connect import program
from grove.cli.connect.edits import Edits
from grove.cli.connect.settings_file import SettingsFile

NAME = "grove"
_WHAT = f"The MCP server {NAME!r}"


@dataclass(frozen=True, slots=True)
class Server:
    """The server's entry. `options` are the agent's own keys, which a person may change."""

    path: Path
    section: str
    options: dict[str, Any] = field(default_factory=dict)
    variables_key: str = "env"
    has_args: bool = True  # else `command` is a list that holds them
    comments: bool = False

    def add(self, edits: Edits) -> None:
        file, entry = self._file(edits), self._entry(edits)
        words, home = [*program.command(), "mcp"], str(edits.home)
        told = f"MCP server {NAME}: {shlex.join(words)}, with GROVE_HOME={home}"
        if entry is None:
            variables = {self.variables_key: {"GROVE_HOME": home}}
            file.add(self.section, NAME, self._command(words) | self.options | variables)
            file.changes.append(f"+ {told}")
        elif not self._is_ours(entry):
            edits.leave(_WHAT, file)
        elif (self._words(entry), self._home(entry)) != (words, home) or self._lacks(entry):
            entry.update(self._command(words))
            entry.update({key: self.options[key] for key in self._lacks(entry)})
            entry[self.variables_key]["GROVE_HOME"] = home
            file.changes.append(f"~ {told}")

    def remove(self, edits: Edits) -> None:
        file, entry = self._file(edits), self._entry(edits)
        if self._is_ours(entry):
            del file.section(self.section)[NAME]
            file.prune(self.section)
            file.changes.append(f"- MCP server {NAME}")
        elif entry is not None:
            edits.leave(_WHAT, file)

    def is_present(self, edits: Edits) -> bool:
        return self._entry(edits) is not None

    def faults(self, edits: Edits) -> list[str]:
        entry = self._entry(edits)
        if entry is None:
            return ["The MCP server is missing"]
        if not self._is_ours(entry):
            return []
        lacking = [f"The MCP server lacks {key!r}" for key in self._lacks(entry)]
        return program.faults(self._words(entry)[0], self._home(entry), edits.home) + lacking

    def obstacles(self, edits: Edits) -> list[str]:
        entry = self._entry(edits)
        if isinstance(entry, dict) and entry.get("enabled") is False:
            return [f"{_WHAT} is switched off. Enable it in {self.path}."]
        return []

    def _file(self, edits: Edits) -> SettingsFile:
        return edits.settings(self.path, comments=self.comments)

    def _entry(self, edits: Edits) -> Any:
        return self._file(edits).section(self.section).get(NAME)

    def _command(self, words: list[str]) -> dict[str, Any]:
        return {"command": words[0], "args": words[1:]} if self.has_args else {"command": words}

    def _words(self, entry: dict[str, Any]) -> list[str]:
        words = entry.get("command")
        if self.has_args and isinstance(entry.get("args"), list):
            words = [words, *entry["args"]]
        return [str(word) for word in words] if isinstance(words, list) else []

    def _home(self, entry: dict[str, Any]) -> str:
        variables = entry.get(self.variables_key)
        return str(variables.get("GROVE_HOME", "")) if isinstance(variables, dict) else ""

    def _lacks(self, entry: dict[str, Any]) -> list[str]:
        return [key for key in self.options if key not in entry]

    def _is_ours(self, entry: Any) -> bool:
        if not isinstance(entry, dict) or not self._home(entry):
            return False
        words = self._words(entry)
        runs_the_server = words[1:] in (["mcp"], [*program.MODULE_ARGUMENTS, "mcp"])
        return runs_the_server and Path(words[0]).is_absolute()
