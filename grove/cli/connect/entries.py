"""The hook and server entries that `grove connect` writes, and how to know them again."""

import os
import re
import shlex
import sys
import sysconfig
from pathlib import Path
from typing import Any

from grove.cli.connect.agents import Agent

SERVER = "grove"
EVENTS = ("SessionStart", "UserPromptSubmit", "Stop")
_HOOK_TIMEOUT_SECONDS = 5
_ANY_GROVE_HOOK = re.compile(r"""(?:^|[\s/\\'"])grove(?:-memory|\.exe)?['"]?\s+hook(?![\w-])""")


def program() -> list[str]:
    """Absolute, since an agent started from a desktop has another PATH."""
    for script in (Path(sys.argv[0]), Path(sysconfig.get_path("scripts"), "grove")):
        if script.stem == "grove" and script.is_file() and os.access(script, os.X_OK):
            return [str(script.absolute())]
    return [sys.executable, "-P", "-m", "grove"]


def hook_entry(home: Path) -> dict[str, Any]:
    command = shlex.join([*program(), "hook", "--home", str(home)])
    return {"type": "command", "command": command, "timeout": _HOOK_TIMEOUT_SECONDS}


def server_entry(agent: Agent, home: Path) -> dict[str, Any]:
    command, *arguments = program()
    entry = {"command": command, "args": [*arguments, "mcp"], "env": {"GROVE_HOME": str(home)}}
    if agent.inherits_environment:
        return {"type": "stdio", **entry}
    # Names only, so that no secret is copied into the agent's settings.
    forwarded = {name for name in os.environ if name.startswith("GROVE_")} - {"GROVE_HOME"}
    return {"env_vars": sorted(forwarded | {"GROVE_URL", "GROVE_TOKEN"}), **entry}


def grove_hooks(groups: list[Any]) -> list[tuple[Any, Any]]:
    """Each hook that runs `grove hook`, whoever wrote it, with its group."""
    return [
        (group, hook)
        for group in groups
        if isinstance(group, dict) and isinstance(group.get("hooks"), list)
        for hook in group["hooks"]
        if isinstance(hook, dict) and _ANY_GROVE_HOOK.search(str(hook.get("command")))
    ]


def our_hook_words(hook: dict[str, Any]) -> list[str] | None:
    """The words of a command that `grove connect` wrote. None for a person's own."""
    try:
        words = shlex.split(str(hook["command"]))
    except ValueError:
        return None
    return words if words[-3:-1] == ["hook", "--home"] and Path(words[0]).is_absolute() else None


def is_our_server(entry: Any) -> bool:
    if not isinstance(entry, dict):
        return False
    arguments, variables = entry.get("args"), entry.get("env")
    return (
        Path(str(entry.get("command"))).is_absolute()
        and arguments in (["mcp"], ["-P", "-m", "grove", "mcp"])
        and isinstance(variables, dict)
        and "GROVE_HOME" in variables
    )
