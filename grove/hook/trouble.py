"""A hook that fails gives the model nothing. It leaves the cause here, for `grove doctor`."""

import time
from contextlib import suppress
from pathlib import Path

_FILE = "hook-trouble.txt"


class HookError(Exception):
    """Its message is for the person and for `grove doctor`, and never for the model."""


class DaemonDown(HookError):
    """This home's own daemon is not there."""


def note_trouble(home: Path, cause: str) -> None:
    with suppress(OSError):
        when = time.strftime("%Y-%m-%d %H:%M")
        (home / _FILE).write_text(f"at {when}: {cause}", encoding="utf-8", errors="replace")


def clear_trouble(home: Path) -> None:
    with suppress(OSError):
        (home / _FILE).unlink()


def last_trouble(home: Path) -> str | None:
    try:
        return f"The last hook gave nothing, {(home / _FILE).read_text('utf-8', 'replace')}"
    except OSError:
        return None
