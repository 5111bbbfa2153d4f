"""OpenCode."""

from pathlib import Path

from grove.cli.connect.agent import Agent, folder_in
from grove.cli.connect.parts.options import ConfigOption
from grove.cli.connect.parts.script import Script
from grove.cli.connect.parts.server import Server


def locate() -> Agent:
    folder = (folder_in("XDG_CONFIG_HOME") or Path.home() / ".config") / "opencode"
    data = (folder_in("XDG_DATA_HOME") or Path.home() / ".local/share") / "opencode"
    names = [folder / "opencode.json", folder / "opencode.jsonc"]
    # It reads both, and the other may have been made since Grove was connected.
    existing = sorted(filter(Path.exists, names), key=lambda path: not _names_grove(path))
    config = next(iter(existing), names[0])
    options = {"type": "local", "timeout": 30_000}
    server = Server(config, "mcp", options, "environment", has_args=False, comments=True)
    not_asking = "so that its tools do not ask"
    return Agent(
        name="opencode",
        program="opencode",
        folder=folder,
        logs=(data,),  # the folder, since writes go to a file beside the database
        parts=(
            server,
            ConfigOption(config, ("permission", "grove_*"), "allow", not_asking, comments=True),
            Script(folder / "plugins/grove.js", "opencode.js", "a plugin for the brief and recall"),
        ),
        next_step="Restart OpenCode. /mcps then lists Grove.",
        obstacles=server.obstacles,
    )


def _names_grove(config: Path) -> bool:
    try:
        return b"GROVE_HOME" in config.read_bytes()
    except OSError:
        return False
