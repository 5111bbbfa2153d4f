"""Asks `blame` about a file of this machine, which a daemon elsewhere cannot read."""

import os
from pathlib import Path
from typing import Any

from grove.client.connection import Connection
from grove.client.here import folder_named, project_here
from grove.core.schemas.blame import Blame
from grove.local.checkout import split_line_number
from grove.local.file_hashes import checkout_root, file_text
from grove.local.git_blame import commit_of_line
from grove.local.places import is_repository


def blame_here(
    connection: Connection, given: str, project: str | None, line: int | None, limit: int | None
) -> Blame:
    """A relative path starts at this folder, or else at the top of its checkout."""
    name, suffixed = split_line_number(given.replace("\\", "/"))
    line = suffixed if line is None else line
    folder = folder_named(project) or Path.cwd()
    places = [start / os.path.expanduser(name) for start in (folder, checkout_root(folder))]  # noqa: PTH111
    file = next((place for place in places if os.path.lexists(place)), None)
    request: dict[str, Any] = {"path": name, "line": line, "limit": limit}
    if file:
        file = file.resolve()
        is_in_a_repository = is_repository(file.parent)
        if is_in_a_repository or not file.is_relative_to(folder):
            folder = checkout_root(file.parent)
        request |= _about(folder, file, line)
    request["project"] = project_here(connection.settings, project or str(folder))
    return connection.call("POST", "/v1/blame", Blame, request)


def _about(root: Path, file: Path, line: int | None) -> dict[str, Any]:
    path = file.relative_to(root).as_posix()
    content = file_text(root, path)
    if content is None:
        return {"path": str(file)}  # the daemon's answer names the cause
    lines = content.split("\n")
    commit = None
    if line and line <= len(lines):
        commit = commit_of_line(root, path, line, lines[line - 1])
    return {"path": path, "content": content, "commit": commit}
