"""The times at which a hook gave up waiting. The hook writes them, and status reads them."""

import time
from contextlib import suppress
from pathlib import Path

_FILE = "hook-misses.txt"
_MOST_KEPT = 500
_REPORTED_SECONDS = 24 * 3_600
_RECENT_SECONDS = 15 * 60


def note_missed_hook(home: Path) -> None:
    with suppress(OSError):
        is_full = len(earlier := _times(home)) >= _MOST_KEPT
        kept = earlier[-_MOST_KEPT // 2 :] if is_full else []
        # It appends, since the hooks of several agents tend to miss together.
        with (home / _FILE).open("w" if is_full else "a", encoding="ascii") as file:
            file.write("".join(f"{moment}\n" for moment in [*kept, int(time.time())]))


def missed_hooks(home: Path) -> tuple[list[str], list[str]]:
    """What status says of the last day's: a problem if one was recent, or else a note."""
    now = time.time()
    ages = [age for moment in _times(home) if 0 <= (age := now - moment) < _REPORTED_SECONDS]
    if not ages:
        return [], []
    line = (
        f"A hook missed its deadline {len(ages)} time(s) in the last day, most recently "
        f"{min(ages) // 60:.0f} min ago, and gave the agent no memory. If it goes on, raise "
        "`hook.patience_seconds`."
    )
    return ([line], []) if min(ages) < _RECENT_SECONDS else ([], [line])


def _times(home: Path) -> list[int]:
    try:
        words = (home / _FILE).read_bytes().split()
    except OSError:
        return []
    return [int(word) for word in words if word.isdigit() and len(word) < 20]
