"""Finds a compaction in Gemini CLI's log, since it has no event that follows one."""

import hashlib
from pathlib import Path

_OPENING = b'"text":"<state_snapshot>'
_MOST_BYTES = 8_000_000


def latest_snapshot(log: Path, offset: int) -> tuple[str | None, int]:
    """A hash of the last summary from `offset` on, and where to read on from."""
    size = log.stat().st_size
    with log.open("rb") as file:
        file.seek(max(offset if offset <= size else 0, size - _MOST_BYTES))
        _, found, after = file.read(_MOST_BYTES).rpartition(_OPENING)
    summary = after.partition(b"</state_snapshot>")[0]
    return hashlib.sha256(summary).hexdigest() if found else None, size
