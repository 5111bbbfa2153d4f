"""Claude Code."""

from functools import partial
from pathlib import Path

from grove.cli.connect.agent import Agent, folder_in
from grove.cli.connect.edits import Edits
from grove.cli.connect.parts.hooks import Event, Hooks
from grove.cli.connect.parts.options import ListItem
from grove.cli.connect.parts.server import Server

EVENTS = (
    Event("SessionStart"),
    Event("UserPromptSubmit"),
    Event("SubagentStart"),
    Event("Stop"),
    Event("PreToolUse", "Edit|MultiEdit|Write|NotebookEdit"),
    Event("PostToolUseFailure", "Bash"),
)
_TOOLS = "mcp__grove"


def locate() -> Agent:
    named = folder_in("CLAUDE_CONFIG_DIR")
    folder = named or Path.home() / ".claude"
    settings = folder / "settings.json"
    servers = (named or Path.home()) / ".claude.json"
    return Agent(
        name="claude-code",
        program="claude",
        folder=folder,
        logs=(folder / "projects",),
        parts=(
            # Without `alwaysLoad`, the model must search for the tools before it can call one.
            Server(servers, "mcpServers", {"type": "stdio", "alwaysLoad": True}),
            Hooks(settings, EVENTS),
            ListItem(settings, ("permissions", "allow"), _TOOLS, "so that its tools do not ask"),
        ),
        next_step="Start a new Claude Code conversation. /mcp and /hooks then list Grove.",
        obstacles=partial(_obstacles, settings),
    )


def _obstacles(settings: Path, edits: Edits) -> list[str]:
    file, found = edits.settings(settings), []
    if file.data.get("disableAllHooks"):
        found.append(f"No hook runs. Remove disableAllHooks from {settings}.")
    for rule in ("deny", "ask"):
        for pattern in file.section("permissions", rule, kind=list):
            if pattern in (_TOOLS, f"{_TOOLS}__*"):
                found.append(f"Its tools are held back. Remove {pattern} from permissions.{rule}.")
    return found
