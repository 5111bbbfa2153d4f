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
    if commit := _blamed(root, path, number, text):
        return commit
    # Changes that are not committed yet may have moved the line.
    committed = _git(root, "cat-file", "blob", f"HEAD:{path}").split("\n")
    same = [place for place, line in enumerate(committed, 1) if line.strip() == text.strip()]
    nearest = min(same, key=lambda place: abs(place - number), default=number)
    return None if nearest == number else _blamed(root, path, nearest, text)


def _blamed(root: Path, path: str, number: int, text: str) -> dict[str, Any] | None:
    options = ("--porcelain", "--no-textconv", "-w", f"-L{number},{number}")
    about, _, line = _git(root, "blame", *options, "HEAD", "--", path).partition("\n\t")
    if not about or line.removeprefix("\ufeff").strip() != text.strip():
        return None
    heading, *rest = about.split("\n")
    fields = dict(each.partition(" ")[::2] for each in rest)
    return {
        "hash": heading.partition(" ")[0],
        "subject": fields.get("summary", "")[:1_000],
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
