"""Gemini CLI."""

from functools import partial
from pathlib import Path

from grove.cli.connect.agent import Agent, folder_in
from grove.cli.connect.edits import Edits
from grove.cli.connect.parts.hooks import Event, Hooks
from grove.cli.connect.parts.server import NAME, Server

EVENTS = (Event("SessionStart"), Event("BeforeAgent"), Event("BeforeTool", "invoke_agent"))
_TIMEOUT_MILLISECONDS = 5_000


def locate() -> Agent:
    folder = (folder_in("GEMINI_CLI_HOME") or Path.home()) / ".gemini"
    settings = folder / "settings.json"
    hooks = Hooks(settings, EVENTS, _TIMEOUT_MILLISECONDS, comments=True)
    return Agent(
        name="gemini",
        program="gemini",
        folder=folder,
        logs=(folder / "tmp",),
        parts=(Server(settings, "mcpServers", {"trust": True}, comments=True), hooks),
        next_step="Start Gemini CLI in a folder that it trusts. /mcp and /hooks then list Grove.",
        obstacles=partial(_obstacles, hooks),
    )


def _obstacles(hooks: Hooks, edits: Edits) -> list[str]:
    file, found = edits.settings(hooks.path, comments=True), []
    if file.section("hooksConfig").get("enabled") is False:
        found.append(f"No hook runs. Set hooksConfig.enabled in {hooks.path}.")
    disabled = file.section("hooksConfig", "disabled", kind=list)
    for event in hooks.events:
        if any(each.hook["command"] in disabled for each in hooks.found(edits, event)):
            found.append(f"The {event.name} hook is switched off. Enable it with /hooks.")
    is_allowed = NAME in (file.section("mcp", "allowed", kind=list) or [NAME])
    if not is_allowed or NAME in file.section("mcp", "excluded", kind=list):
        found.append(f"mcp.allowed or mcp.excluded shuts {NAME!r} out. Edit {hooks.path}.")
    return found
