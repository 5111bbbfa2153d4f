"""The daemon as a systemd user unit."""

import json
import os
import re
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from grove.cli.connect.agent import folder_in
from grove.cli.service.launch import Launch
from grove.cli.service.manager import ServiceFile, ServiceRefused, run, succeeds
from grove.local.files import write_private

_SYSTEMCTL = ("systemctl", "--user")


class Systemd:
    """A `Manager`. The variables are kept in the home, since units often live among dotfiles."""

    def __init__(self, home: Path) -> None:
        config = folder_in("XDG_CONFIG_HOME") or Path.home() / ".config"
        self._home = home
        self._file = ServiceFile(config / "systemd/user/grove.service", home)
        self._unit = self._file.path.name
        self._variables = home / "service.env"

    def is_available(self) -> bool:
        return succeeds(*_SYSTEMCTL, "show-environment")

    def is_installed(self) -> bool:
        return self._file.path.exists()

    def description(self) -> str:
        whose = "your own" if self._file.is_by_hand else "the"
        return f"{whose} systemd user unit {self._file.path}"

    def where_it_logs(self) -> str:
        return f"`journalctl --user -u {self._unit}`"

    def install(self, launch: Launch) -> None:
        if not self._file.is_by_hand:
            lines = [_assignment(name, value) for name, value in launch.environment.items()]
            write_private(self._variables, os.fsencode("".join(lines)))
            write_private(self._file.path, os.fsencode(self._text(launch.command)))
            self._file.path.chmod(0o644)
        run(*_SYSTEMCTL, "daemon-reload")
        run(*_SYSTEMCTL, "enable", self._unit)

    def start(self) -> None:
        run(*_SYSTEMCTL, "start", self._unit)

    def stop(self) -> None:
        run(*_SYSTEMCTL, "stop", self._unit)

    def uninstall(self) -> None:
        with suppress(ServiceRefused):  # it may never have taken the unit
            run(*_SYSTEMCTL, "disable", "--now", self._unit)
        if not self._file.is_by_hand:
            self._file.path.unlink(missing_ok=True)
            self._variables.unlink(missing_ok=True)
            succeeds(*_SYSTEMCTL, "daemon-reload")

    def _text(self, command: list[str]) -> str:
        template = files(__package__).joinpath("grove.service").read_text(encoding="utf-8")
        return template.format(
            mark=self._file.mark,
            command=" ".join(map(_word, command)),
            home=_word(f"GROVE_HOME={self._home}"),
            variables=str(self._variables).replace("%", "%%"),
        )


def _word(text: str) -> str:
    """systemd reads a quoted word with C's escapes, and takes % for a specifier."""
    is_plain = re.fullmatch(r"[\w/.=-]+", text)
    return text if is_plain else json.dumps(text, ensure_ascii=False).replace("%", "%%")


def _assignment(name: str, value: str) -> str:
    escaped = re.sub(r'[\\"`$]', r"\\\g<0>", value)
    return f'{name}="{escaped}"\n'
