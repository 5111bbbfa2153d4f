"""The few settings that a hook needs, read as `core.settings` reads them but without pydantic."""

import os
import socket
from pathlib import Path
from typing import Any

from grove.local.encodings import decode

_OFF = ("0", "false", "f", "no", "n", "off")


class Config:
    """The hook's settings: where the daemon is, and how long to wait for it."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self._saved = _read_file(home / "grove.toml")
        self.url = self._setting("url")
        self.token = self._setting("token")
        self.host = self._setting("capture", "host") or socket.gethostname()
        self.reminds = self._setting("hook", "reminder").lower() not in _OFF
        self.patience = float(self._setting("hook", "patience_seconds") or 0)

    def _setting(self, *names: str) -> str:
        if given := os.environ.get("GROVE_" + "__".join(names).upper()):
            return given
        value: Any = self._saved
        for name in names:
            value = value.get(name) if isinstance(value, dict) else None
        return "" if value is None else str(value)


def _read_file(path: Path) -> dict[str, Any]:
    if not path.is_file():
        return {}
    import tomllib

    return tomllib.loads(decode(path.read_bytes()))
