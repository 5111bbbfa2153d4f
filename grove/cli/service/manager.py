"""The seam between Grove and whatever keeps its daemon alive."""

import shlex
import subprocess
from pathlib import Path
from typing import Protocol

from grove.cli.service.launch import Launch
from grove.core.errors import SettingsError
from grove.core.values import digest
from grove.local.home import standard_home

_COMMAND_SECONDS = 3_600  # a start waits for the store's migrations


class ServiceRefused(SettingsError):
    """The service manager would not do as asked."""


class Manager(Protocol):
    """Runs one home's daemon."""

    def is_available(self) -> bool: ...

    def is_installed(self) -> bool:
        """Whether it has been given this home's daemon to run."""

    def description(self) -> str:
        """What it runs the daemon as, for the person to read."""

    def where_it_logs(self) -> str: ...

    def install(self, launch: Launch) -> None: ...

    def start(self) -> None: ...

    def stop(self) -> None: ...

    def uninstall(self) -> None: ...


class ServiceFile:
    """The file that defines this home's service. Another home's service gets another name."""

    def __init__(self, usual: Path, home: Path) -> None:
        self._id = digest(str(home))[:8]
        self.mark = f"Written by `grove setup` for home {self._id}."
        own = usual.with_stem(f"{usual.stem}-{self._id}")
        self.path = usual
        # One that a person installed serves the standard home, and is used as it is.
        self.is_by_hand = usual.exists() and not _says(usual, "Written by `grove setup`")
        is_ours = home == standard_home() if self.is_by_hand else _says(usual, self.mark)
        if own.exists() or (usual.exists() and not is_ours):
            self.path, self.is_by_hand = own, False


def _says(path: Path, words: str) -> bool:
    return path.exists() and words.encode() in path.read_bytes()


def run(*command: str, seconds: float = _COMMAND_SECONDS) -> None:
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds, check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ServiceRefused(f"`{shlex.join(command)}` failed: {error}.") from None
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip() or f"status {done.returncode}"
        raise ServiceRefused(f"`{shlex.join(command)}` failed: {said.rstrip('.')}.")


def succeeds(*command: str) -> bool:
    try:
        run(*command, seconds=10)
    except ServiceRefused:
        return False
    return True
