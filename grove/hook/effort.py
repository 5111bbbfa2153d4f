"""Reads an agent's log for how much it did, whether it finished, and whether it saved any."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

# Effort counts one for each tool call, and more for an edit.
_BEFORE_A_FINISH = 8
_WITH_NO_FINISH = 32
_AFTER_A_REMINDER = 3  # times as much
_EDIT = 4
_MOST_BYTES = 8_000_000
_CALL_TYPES = ("tool_use", "function_call", "custom_tool_call", "local_shell_call")
_CALL_MARKS = tuple(f'"{kind}"'.encode() for kind in _CALL_TYPES)
_EDITORS = ("Edit", "MultiEdit", "Write", "NotebookEdit", "apply_patch")
_SAVING_TOOL = re.compile(r"grove[\W_]*(?:remember|handoff)$")
_SAVING_COMMAND = re.compile(
    r"""\bgrove['"]?\s+(?:direct|remember|handoff|correct|retract)\b|grove__(?:remember|handoff)"""
)


_FINISHING_COMMAND = re.compile(
    r"\bgit\s+(?:-\S+\s+(?:\S+\s+)?)*(?:commit|push)\b|\b(?:gh\s+pr|glab\s+mr)\s+(?:create|merge)"
)
_TO_DO_STATUS = re.compile(r"""status\W{2,8}(pending|in_progress|completed)""")


class Effort(NamedTuple):
    effort: int
    finished: bool  # it committed, pushed, opened a pull request or ticked off its last to-do
    directed: bool
    offset: int  # where to read on from


def is_a_natural_end(latest: Effort, unsaved: int, reminders: int) -> bool:
    """Work that is never committed is reminded too, but only after much more of it."""
    needed = _BEFORE_A_FINISH if latest.finished else _WITH_NO_FINISH
    return unsaved >= needed * (_AFTER_A_REMINDER if reminders else 1)


def work_in(log: Path, offset: int) -> Effort:
    """In Claude Code's or Codex's log, from `offset` on. Of a long stretch, only the end."""
    size = log.stat().st_size
    start = max(offset if offset <= size else 0, size - _MOST_BYTES)
    with log.open("rb") as file:
        file.seek(start)
        *lines, rest = file.read(_MOST_BYTES).split(b"\n")
        end = file.tell()
    if _parsed(rest):
        lines.append(rest)  # whole, though it has no line break yet
    else:
        end -= len(rest)
    calls = [call for line in lines for call in _calls(line)]
    return Effort(
        sum(map(_weight, calls)), any(map(_finishes, calls)), any(map(_saves, calls)), end
    )


def _calls(line: bytes) -> Iterator[dict[str, Any]]:
    if not any(mark in line for mark in _CALL_MARKS):
        return
    record = _parsed(line)
    message = record.get("message")
    blocks = message.get("content") if isinstance(message, dict) else None
    for item in blocks if isinstance(blocks, list) else [record.get("payload", record)]:
        if isinstance(item, dict) and item.get("type") in _CALL_TYPES:
            yield item


def _parsed(line: bytes) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return record if isinstance(record, dict) else {}


def _name(call: dict[str, Any]) -> str:
    return f"{call.get('namespace') or ''}{call.get('name')}"


def _command(call: dict[str, Any]) -> str:
    given = call.get("input") or call.get("arguments") or call.get("action") or ""
    return str(given.get("command", "") if isinstance(given, dict) else given)


def _weight(call: dict[str, Any]) -> int:
    if "grove" in _name(call):
        return 0
    return _EDIT if _name(call) in _EDITORS or "*** Begin Patch" in _command(call) else 1


def _finishes(call: dict[str, Any]) -> bool:
    if _name(call) in ("TodoWrite", "update_plan"):
        given = str(call.get("input") or call.get("arguments"))
        return set(_TO_DO_STATUS.findall(given)) == {"completed"}
    return _weight(call) != _EDIT and bool(_FINISHING_COMMAND.search(_command(call)))


def _saves(call: dict[str, Any]) -> bool:
    if _weight(call) == _EDIT:
        return False  # a file may well mention the command
    return bool(_SAVING_TOOL.search(_name(call)) or _SAVING_COMMAND.search(_command(call)))
