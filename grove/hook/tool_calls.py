"""What the hook asks the daemon about a tool call."""

import re
from pathlib import Path
from typing import Any

from grove.local.file_hashes import checkout_root
from grove.local.places import place_of

_EDITORS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_PATCHED_FILE = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.+?)\s*$", re.MULTILINE)
_MOST_FILES = 20
_EACH_END = 20_000  # characters of a long command or output


def files_to_edit(event: dict[str, Any], folder: Path) -> list[Path]:
    tool, given = event.get("tool_name"), event.get("tool_input") or {}
    if tool in _EDITORS:
        names = [given.get("file_path") or given.get("notebook_path")]
    elif tool == "apply_patch":
        names = _PATCHED_FILE.findall(given.get("command") or "")
    else:
        names = []
    return [folder / name for name in names[:_MOST_FILES] if name]


def for_a_daemon_elsewhere(files: list[Path], project: str, host: str) -> list[str]:
    """Those of this project, named from the root of their checkout."""
    paths = []
    for file in files:
        place = place_of(str(file.parent), None, host)
        if place and place.locator == project:
            paths.append(file.relative_to(checkout_root(file.parent)).as_posix())
    return paths


def failure_in(event: dict[str, Any]) -> dict[str, str] | None:
    command, output = (event.get("tool_input") or {}).get("command"), event.get("error")
    if event.get("is_interrupt") or not (command and output):
        return None
    return {"command": _ends(command), "output": _ends(output)}


def _ends(text: str) -> str:
    return text if len(text) <= 2 * _EACH_END else f"{text[:_EACH_END]}\n{text[-_EACH_END:]}"
