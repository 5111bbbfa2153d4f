"""The daemon as a launchd agent."""

import os
import plistlib
import shutil
from pathlib import Path

from grove.cli.service.launch import Launch
from grove.cli.service.manager import ServiceFile, run, succeeds
from grove.local.detached import log_path
from grove.local.files import write_private


class Launchd:
    """A `Manager`. An agent that is loaded is kept alive, so to stop it is to unload it."""

    def __init__(self, home: Path) -> None:
        self._file = ServiceFile(Path.home() / "Library/LaunchAgents/local.grove.plist", home)
        self._log = log_path(home)
        self._domain = f"gui/{os.getuid()}"
        self._target = f"{self._domain}/{self._file.path.stem}"

    def is_available(self) -> bool:
        return shutil.which("launchctl") is not None

    def is_installed(self) -> bool:
        return self._file.path.exists()

    def description(self) -> str:
        whose = "your own" if self._file.is_by_hand else "the"
        return f"{whose} launchd agent {self._file.path}"

    def where_it_logs(self) -> str:
        return "~/Library/Logs/grove.log" if self._file.is_by_hand else str(self._log)

    def install(self, launch: Launch) -> None:
        if self._file.is_by_hand:
            return
        agent = {
            "Comment": self._file.mark,
            "Label": self._file.path.stem,
            "ProgramArguments": launch.command,
            "EnvironmentVariables": launch.environment,
            "StandardOutPath": str(self._log),
            "StandardErrorPath": str(self._log),
            "RunAtLoad": True,
            "KeepAlive": True,
            "ExitTimeOut": 20,
            "Umask": 0o077,
        }
        write_private(self._file.path, plistlib.dumps(agent))

    def start(self) -> None:
        self.stop()  # launchd reads the file only when it loads it
        run("launchctl", "bootstrap", self._domain, str(self._file.path))

    def stop(self) -> None:
        succeeds("launchctl", "bootout", self._target)  # it fails if the agent is not loaded

    def uninstall(self) -> None:
        self.stop()
        if not self._file.is_by_hand:
            self._file.path.unlink(missing_ok=True)
