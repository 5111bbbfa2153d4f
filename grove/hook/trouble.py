"""A hook says nothing when it fails. It leaves the cause here, for `grove doctor`."""

import time
from contextlib import suppress
from pathlib import Path

_FILE = "hook-trouble.txt"


def note_trouble(home: Path, cause: str | None) -> None:
    """None says that the hook worked."""
    with suppress(OSError):
        if cause is None:
            (home / _FILE).unlink(missing_ok=True)
        else:
            when = time.strftime("%Y-%m-%d %H:%M")
            (home / _FILE).write_text(f"at {when}: {cause}", encoding="utf-8", errors="replace")


def last_trouble(home: Path) -> str | None:
    try:
        return f"The last hook gave nothing, {(home / _FILE).read_text('utf-8', 'replace')}"
    except OSError:
        return None
