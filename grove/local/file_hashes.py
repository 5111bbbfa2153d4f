"""Fingerprints of the repository files that records mirror. Standard library only.

A locator is stored text, so it is never trusted: nothing outside the repository is opened,
and nothing that could block, such as a pipe.
"""

import hashlib
import os
import re
import stat
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal

from grove.local.encodings import decode

MAX_BYTES = 20_000_000
Comparison = Literal["same", "changed", "missing", "elsewhere"]

_PLACE_IN_FILE = re.compile(r"(#[^/]*|:\d+([-:]\d+)?)$")
_ADDRESS = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://")


def checkout_root(folder: Path) -> Path:
    """The top of the checkout or worktree that holds a folder, else the folder itself."""
    return next((up for up in (folder, *folder.parents) if os.path.lexists(up / ".git")), folder)


def repository_path(root: Path, locator: str) -> Path | None:
    """Where a locator points inside the repository, whether or not a file is there.

    None if it is an address or leads outside. A trailing `#section` or `:12` is ignored.
    """
    name = locator.removeprefix("file://")
    if not name.strip() or _ADDRESS.match(name):
        return None
    try:
        top = Path(os.path.realpath(root))
        if not os.path.lexists(top / name):
            name = _PLACE_IN_FILE.sub("", name)
        path = Path(os.path.realpath(top / name))
    except (OSError, ValueError):
        return None
    return path if path != top and path.is_relative_to(top) else None


def file_hash(root: Path, locator: str) -> str | None:
    """The SHA-256 of a regular file in the repository, as `sha256sum` prints it, else None."""
    path = repository_path(root, locator)
    content = _read(path) if path else None
    return None if content is None else hashlib.sha256(content).hexdigest()


def file_text(root: Path, locator: str) -> str | None:
    """The text of a regular file in the repository, else None."""
    path = repository_path(root, locator)
    content = _read(path) if path else None
    return None if content is None else decode(content, errors="replace")


def compare(root: Path, locator: str, expected: str) -> Comparison:
    """How the file stands against a stored hash. `elsewhere`: it cannot be checked here.

    Line endings are no change, since git rewrites them between checkouts.
    """
    path = repository_path(root, locator)
    if path is None:
        return "elsewhere"
    if not os.path.lexists(path):
        return "missing"
    content = _read(path)
    if content is None:
        return "elsewhere"
    unix = content.replace(b"\r\n", b"\n")
    forms = (content, unix, unix.replace(b"\n", b"\r\n"))
    same = any(hashlib.sha256(form).hexdigest() == expected for form in forms)
    return "same" if same else "changed"


def drift(root: Path, mirrors: Iterable[Mapping[str, str]]) -> dict[str, Comparison]:
    """By record id, the mirrors of a brief whose files have changed or are missing."""
    found = {mirror["id"]: compare(root, mirror["locator"], mirror["hash"]) for mirror in mirrors}
    return {record: state for record, state in found.items() if state in ("changed", "missing")}


def _read(path: Path) -> bytes | None:
    try:
        status = path.lstat()
        if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_BYTES:
            return None
        return path.read_bytes()
    except OSError:
        return None
