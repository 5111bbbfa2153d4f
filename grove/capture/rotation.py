"""The names that a log takes when it is rotated: `a.jsonl.1`, `a.jsonl-20260921.gz`."""

import glob
import re
from pathlib import Path

_SUFFIX = r"(?:[.-](?:\d[\dtz:._-]{0,30}|old|bak|prev|rotated))(?:\.gz|\.zst)?"
_ANY_ROTATED = re.compile(rf"\.(?:jsonl|ndjson){_SUFFIX}$", re.IGNORECASE)


def is_rotated(path: Path) -> bool:
    return bool(_ANY_ROTATED.search(path.name))


def rotations_of(log: Path) -> list[Path]:
    """The files beside a log that it may have become."""
    beside = sorted(log.parent.glob(f"{glob.escape(log.name)}[.-]*")) if log.name else []
    return [path for path in beside if re.fullmatch(_SUFFIX, path.name[len(log.name) :], re.I)]
