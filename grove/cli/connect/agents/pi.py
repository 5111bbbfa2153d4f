"""Pi."""

from pathlib import Path

from grove.cli.connect.agent import Agent, folder_in
from grove.cli.connect.parts.script import Script


def locate() -> Agent:
    folder = folder_in("PI_CODING_AGENT_DIR") or Path.home() / ".pi/agent"
    purpose = "an extension for the brief, recall and tools"
    return Agent(
        name="pi",
        program="pi",
        folder=folder,
        logs=(folder_in("PI_CODING_AGENT_SESSION_DIR") or folder / "sessions",),
        parts=(Script(folder / "extensions/grove.ts", "pi.js", purpose),),
        next_step="Restart Pi, or run /reload in it.",
    )
