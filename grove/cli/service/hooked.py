"""The daemon as a detached process, where there is no service manager."""

from pathlib import Path

from grove.cli.service.launch import Launch
from grove.local import detached


class Hooked:
    """A `Manager` in which the agents' hooks do the restarting."""

    def __init__(self, home: Path) -> None:
        self._home = home

    def is_available(self) -> bool:
        return True

    def is_installed(self) -> bool:
        return detached.has_launch(self._home)

    def description(self) -> str:
        return "a detached process, which a hook starts again if it dies"

    def where_it_logs(self) -> str:
        return str(detached.log_path(self._home))

    def install(self, launch: Launch) -> None:
        detached.save_launch(self._home, *launch)

    def start(self) -> None:
        detached.start(self._home)

    def stop(self) -> None:
        detached.forbid_starts(self._home)

    def uninstall(self) -> None:
        detached.forget_launch(self._home)
