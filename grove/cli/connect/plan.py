"""The edits that connect or disconnect one agent. Nothing is written until `apply`."""

import json
import os
import shlex
from pathlib import Path
from typing import Any

from grove.cli.connect import entries
from grove.cli.connect.agents import Agent
from grove.cli.connect.entries import EVENTS, SERVER
from grove.cli.connect.settings_file import SettingsFile
from grove.local.files import write_private


class ConnectPlan:
    def __init__(self, agent: Agent, home: Path) -> None:
        self.agent = agent
        self.notes: list[str] = []
        self._home = home
        self._made = _read_ledger(ledger_path(agent, home))
        self.grove = SettingsFile(home / "grove.toml", self._made)
        self.servers = SettingsFile(agent.servers_file, self._made)
        self.hooks = SettingsFile(agent.hooks_file, self._made)
        self._connecting = True

    @property
    def edited(self) -> list[SettingsFile]:
        return [file for file in (self.grove, self.servers, self.hooks) if file.changes]

    def connect(self) -> "ConnectPlan":
        self._watch()
        self._add_server()
        for event in EVENTS:
            self._add_hook(event)
        return self._prepared()

    def disconnect(self) -> "ConnectPlan":
        self._connecting = False
        self._unwatch()
        self._remove_server()
        for event in EVENTS:
            self._remove_hook(event)
        self.hooks.prune("hooks")
        return self._prepared()

    def apply(self) -> None:
        """The ledger is written first and removed last, so an interrupted run can be undone."""
        ledger = ledger_path(self.agent, self._home)
        if self._connecting and self.edited:
            write_private(ledger, json.dumps(self._made, indent=2) + "\n")
        for file in self.edited:
            file.save()
        if not self._connecting:
            ledger.unlink(missing_ok=True)

    def unwatched(self) -> list[Path]:
        watched = [Path(path).expanduser() for path in self._watched()]
        return [logs for logs in self.agent.logs if not any(map(logs.is_relative_to, watched))]

    def hooks_for(self, event: str) -> list[tuple[Any, Any]]:
        return entries.grove_hooks(self.hooks.section("hooks", event, kind=list))

    def server(self) -> Any:
        return self.servers.section(self.agent.servers_key).get(SERVER)

    def _prepared(self) -> "ConnectPlan":
        for file in self.edited:
            file.prepare()
        return self

    def _watched(self) -> list[str]:
        watch = self.grove.data.get("watch")
        if isinstance(watch, str):
            return [path for path in watch.split(os.pathsep) if path]
        return [str(path) for path in self.grove.section("watch", kind=list)]

    def _watch(self) -> None:
        for logs in map(str, self.unwatched()):
            if isinstance(self.grove.data.get("watch"), str):
                self.grove.data["watch"] = self._watched()
            self.grove.section("watch", kind=list, create=True).append(logs)
            self.grove.changes.append(f"+ watch {logs}")
            self._made.append(logs)

    def _unwatch(self) -> None:
        if isinstance(self.grove.data.get("watch"), list):
            for logs in [path for path in self._watched() if path in self._made]:
                self.grove.section("watch", kind=list).remove(logs)
                self.grove.changes.append(f"- watch {logs}")
            self.grove.prune("watch")

    def _add_server(self) -> None:
        wanted, present = entries.server_entry(self.agent, self._home), self.server()
        command = shlex.join([wanted["command"], *wanted["args"]])
        told = f"MCP server {SERVER}: {command}, with GROVE_HOME={self._home}"
        if present is None:
            self.servers.add(self.agent.servers_key, SERVER, wanted)
            self.servers.changes.append(f"+ {told}")
        elif not entries.is_our_server(present):
            self._leave(f"The MCP server {SERVER!r}", self.servers)
        elif (present["command"], present["env"]["GROVE_HOME"]) != (
            wanted["command"],
            str(self._home),
        ):
            present["command"], present["args"] = wanted["command"], wanted["args"]
            present["env"]["GROVE_HOME"] = str(self._home)
            self.servers.changes.append(f"~ {told}")

    def _remove_server(self) -> None:
        if entries.is_our_server(self.server()):
            del self.servers.section(self.agent.servers_key)[SERVER]
            self.servers.prune(self.agent.servers_key)
            self.servers.changes.append(f"- MCP server {SERVER}")
        elif self.server() is not None:
            self._leave(f"The MCP server {SERVER!r}", self.servers)

    def _add_hook(self, event: str) -> None:
        wanted, present = entries.hook_entry(self._home), self.hooks_for(event)
        if not present:
            self.hooks.section("hooks", event, kind=list, create=True).append({"hooks": [wanted]})
            self.hooks.changes.append(f"+ {event} hook: {wanted['command']}")
        for _, hook in present:
            if not entries.our_hook_words(hook):
                self._leave(f"Grove's {event} hook", self.hooks)
            elif hook["command"] != wanted["command"]:
                hook["command"] = wanted["command"]
                self.hooks.changes.append(f"~ {event} hook: {wanted['command']}")

    def _remove_hook(self, event: str) -> None:
        for group, hook in self.hooks_for(event):
            if not entries.our_hook_words(hook):
                self._leave(f"Grove's {event} hook", self.hooks)
                continue
            group["hooks"].remove(hook)
            if not group["hooks"]:
                self.hooks.section("hooks", event, kind=list).remove(group)
            self.hooks.changes.append(f"- {event} hook")
        self.hooks.prune("hooks", event)

    def _leave(self, what: str, file: SettingsFile) -> None:
        self.notes.append(f"{what} in {file.path} was set up by hand, and is left as it is.")


def ledger_path(agent: Agent, home: Path) -> Path:
    """Lists the files, sections and watch paths that `grove connect` added."""
    return home / "connected" / f"{agent.name}.json"


def _read_ledger(path: Path) -> list[str]:
    try:
        return [str(item) for item in json.loads(path.read_bytes())]
    except (OSError, ValueError, TypeError):
        return []
