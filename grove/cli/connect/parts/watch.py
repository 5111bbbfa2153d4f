"""An agent's log folders, in Grove's own `watch` setting."""

import os
from dataclasses import dataclass
from pathlib import Path

from grove.cli.connect.edits import Edits
from grove.cli.connect.settings_file import SettingsFile


@dataclass(frozen=True, slots=True)
class Watch:
    """The part of a connection that has the daemon read an agent's logs."""

    logs: tuple[Path, ...]

    def add(self, edits: Edits) -> None:
        file = _file(edits)
        for logs in map(str, self._unwatched(file)):
            if isinstance(file.data.get("watch"), str):
                file.data["watch"] = _watched(file)
            file.section("watch", kind=list, create=True).append(logs)
            file.changes.append(f"+ watch {logs}")
            edits.made.append(logs)

    def remove(self, edits: Edits) -> None:
        file = _file(edits)
        if not isinstance(file.data.get("watch"), list):
            return
        for logs in _watched(file):
            if logs in edits.made and Path(logs) in self.logs:
                file.section("watch", kind=list).remove(logs)
                file.changes.append(f"- watch {logs}")
                edits.made.remove(logs)
        file.prune("watch")

    def of_other_folders(self, edits: Edits) -> list[str]:
        """What was connected while a variable named another folder for the same agent."""
        added = [logs for logs in _watched(_file(edits)) if logs in edits.made]
        return [logs for logs in added if Path(logs) not in self.logs]

    def is_present(self, edits: Edits) -> bool:
        return False  # logs may be watched with no agent connected

    def faults(self, edits: Edits) -> list[str]:
        if os.environ.get("GROVE_WATCH"):
            return []
        return [f"{logs} is not watched" for logs in self._unwatched(_file(edits))]

    def _unwatched(self, file: SettingsFile) -> list[Path]:
        watched = [Path(path).expanduser() for path in _watched(file)]
        return [logs for logs in self.logs if not any(map(logs.is_relative_to, watched))]


def _file(edits: Edits) -> SettingsFile:
    return edits.settings(edits.home / "grove.toml")


def _watched(file: SettingsFile) -> list[str]:
    watch = file.data.get("watch")
    if isinstance(watch, str):
        return [path for path in watch.split(os.pathsep) if path]
    return [str(path) for path in file.section("watch", kind=list)]
