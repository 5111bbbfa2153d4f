"""A subagent's work as its parent's log echoes it, which may be the only trace that is left."""

import os
from pathlib import Path

from grove.capture.readers.changed_files import path_edited
from grove.capture.readers.tools import Call, command_of
from grove.capture.readers.values import Json, as_name, as_object

_OF_THE_PARENT = ("sessionId", "cwd", "gitBranch", "entrypoint", "timestamp")


def echoed_line(record: Json) -> Json:
    """The line as the subagent's own log has it. Empty for progress of any other kind."""
    data = as_object(record.get("data"))
    agent = as_name(data.get("agentId"))
    if data.get("type") != "agent_progress" or not agent:
        return {}
    around = {name: record[name] for name in _OF_THE_PARENT if name in record}
    return around | as_object(data.get("message")) | {"isSidechain": True, "agentId": agent}


def leaves_a_mark(call: Call) -> bool:
    """What a subagent only read or ran is not worth a turn."""
    return bool(path_edited(call)) or "git commit" in command_of(call.arguments)


def has_its_own_log(line: Json, parent: Path) -> bool:
    name = f"agent-{line['agentId']}.jsonl"
    folders = (parent.parent / parent.stem / "subagents", parent.parent)
    return any(os.path.lexists(folder / name) for folder in folders)
