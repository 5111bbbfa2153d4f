"""Where each agent keeps its settings and its logs."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from grove.core.errors import InvalidInput


@dataclass(frozen=True, slots=True)
class Agent:
    name: str
    logs: tuple[Path, ...]
    hooks_file: Path
    servers_file: Path
    servers_key: str
    next_step: str
    inherits_environment: bool  # whether its MCP servers see the variables that it was given


def _claude_code() -> Agent:
    named = _folder_in("CLAUDE_CONFIG_DIR")
    folder = named or Path.home() / ".claude"
    return Agent(
        name="claude-code",
        logs=(folder / "projects",),
        hooks_file=folder / "settings.json",
        servers_file=(named or Path.home()) / ".claude.json",
        servers_key="mcpServers",
        next_step="Start a new Claude Code conversation. /mcp and /hooks then list Grove.",
        inherits_environment=True,
    )


def _codex() -> Agent:
    folder = _folder_in("CODEX_HOME") or Path.home() / ".codex"
    return Agent(
        name="codex",
        logs=(folder / "sessions", folder / "archived_sessions"),
        hooks_file=folder / "hooks.json",
        servers_file=folder / "config.toml",
        servers_key="mcp_servers",
        next_step="Codex skips a new or changed hook until you trust it: open /hooks in Codex. "
        "Older versions also need `codex_hooks = true` under [features] in config.toml.",
        inherits_environment=False,
    )


AGENTS: dict[str, Callable[[], Agent]] = {"claude-code": _claude_code, "codex": _codex}


def agent_named(name: str) -> Agent:
    if name not in AGENTS:
        raise InvalidInput(
            f"Grove cannot connect {name[:60]!r}. Name {' or '.join(AGENTS)}; "
            "docs/agents.md shows how to set up any other MCP client."
        )
    return AGENTS[name]()


def _folder_in(variable: str) -> Path | None:
    named = os.environ.get(variable)
    return Path(named).expanduser().absolute() if named else None
