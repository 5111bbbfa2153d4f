"""`grove hook`, under each of an agent's events."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from grove.cli.connect import program
from grove.cli.connect.edits import Edits
from grove.cli.connect.settings_file import SettingsFile

_ANY_GROVE_HOOK = re.compile(r"""(?:^|[\s/\\'"])grove(?:-memory|\.exe)?['"]?\s+hook(?![\w-])""")


class Event(NamedTuple):
    name: str
    matcher: str | None = None  # the tools that it is for, in the agent's own pattern language


class FoundHook(NamedTuple):
    group: dict[str, Any]
    hook: dict[str, Any]
    position: tuple[int, int]  # of the group among the event's, and of the hook in the group

    @property
    def our_words(self) -> list[str] | None:
        """The words of a command that `grove connect` wrote. None for a person's own."""
        try:
            words = shlex.split(str(self.hook["command"]))
        except ValueError:
            return None
        is_ours = words[-3:-1] == ["hook", "--home"] and Path(words[0]).is_absolute()
        return words if is_ours else None


@dataclass(frozen=True, slots=True)
class Hooks:
    """Hooks in the shape that Claude Code, Codex and Gemini CLI share."""

    path: Path
    events: tuple[Event, ...]
    timeout: int = 5  # in the agent's own unit
    comments: bool = False

    def add(self, edits: Edits) -> None:
        file = self._file(edits)
        command = shlex.join([*program.command(), "hook", "--home", str(edits.home)])
        for event in self.events:
            present = self.found(edits, event)
            if not present:
                group: dict[str, Any] = {"matcher": event.matcher} if event.matcher else {}
                group["hooks"] = [{"type": "command", "command": command, "timeout": self.timeout}]
                file.section("hooks", event.name, kind=list, create=True).append(group)
                file.changes.append(f"+ {event.name} hook: {command}")
            for found in present:
                if not found.our_words:
                    edits.leave(f"Grove's {event.name} hook", file)
                elif found.hook["command"] != command:
                    found.hook["command"] = command
                    file.changes.append(f"~ {event.name} hook: {command}")

    def remove(self, edits: Edits) -> None:
        file = self._file(edits)
        for event in self.events:
            for found in self.found(edits, event):
                if not found.our_words:
                    edits.leave(f"Grove's {event.name} hook", file)
                    continue
                found.group["hooks"].remove(found.hook)
                if not found.group["hooks"]:
                    file.section("hooks", event.name, kind=list).remove(found.group)
                file.changes.append(f"- {event.name} hook")
            file.prune("hooks", event.name)

    def is_present(self, edits: Edits) -> bool:
        return any(self.found(edits, event) for event in self.events)

    def faults(self, edits: Edits) -> list[str]:
        faults = []
        for event in self.events:
            present = self.found(edits, event)
            if not present:
                faults.append(f"The {event.name} hook is missing")
            for found in present:
                if words := found.our_words:
                    faults += program.faults(words[0], words[-1], edits.home)
        return faults

    def found(self, edits: Edits, event: Event) -> list[FoundHook]:
        """Each hook that runs `grove hook` at this event, whoever wrote it."""
        found = []
        groups = self._file(edits).section("hooks", event.name, kind=list)
        for group_number, group in enumerate(groups):
            hooks = group.get("hooks") if isinstance(group, dict) else None
            for number, hook in enumerate(hooks if isinstance(hooks, list) else []):
                if isinstance(hook, dict) and _ANY_GROVE_HOOK.search(str(hook.get("command"))):
                    found.append(FoundHook(group, hook, (group_number, number)))
        return found

    def _file(self, edits: Edits) -> SettingsFile:
        return edits.settings(self.path, comments=self.comments)
