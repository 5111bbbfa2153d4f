"""Asks git which commit last changed a line. Standard library only.

Git reads only committed objects here, so no filter, hook, monitor or fetch that a repository's
configuration names is ever run.
"""

import os
import subprocess
from pathlib import Path
from typing import Any

_PATIENCE_SECONDS = 2
_GIT = ("git", "--no-pager", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never")
_SETTINGS = {"GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0", "GIT_ALLOW_PROTOCOL": ""}


def commit_of_line(root: Path, path: str, number: int, text: str) -> dict[str, Any] | None:
    """The fields of a LineCommit. None if the line is not committed, or git cannot tell."""
    committed = _git(root, "cat-file", "blob", f"HEAD:{path}").split("\n")
    same = [place for place, line in enumerate(committed, 1) if line.strip() == text.strip()]
    if not same:
        return None
    # Changes that are not committed yet may have moved the line.
    place = min(same, key=lambda place: abs(place - number))
    options = ("--porcelain", "--no-textconv", "-w", f"-L{place},{place}")
    heading, *rest = _git(root, "blame", *options, "HEAD", "--", path).split("\n")
    fields = dict(line.partition(" ")[::2] for line in rest)
    if "committer-time" not in fields:
        return None
    return {
        "hash": heading.partition(" ")[0],
        "subject": fields["summary"][:1_000],
        "at": int(fields["committer-time"]),
        "path": fields["filename"],
    }


def _git(root: Path, *arguments: str) -> str:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    try:
        done = subprocess.run(
            [*_GIT, "-c", "core.quotePath=false", *arguments],
            cwd=root,
            env=inherited | _SETTINGS,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PATIENCE_SECONDS,
            check=True,
        )
    except (OSError, ValueError, subprocess.SubprocessError):
        return ""
    return done.stdout.decode("utf-8-sig", errors="replace")
