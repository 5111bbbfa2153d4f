"""Registers Grove with a coding agent: its logs, the MCP server and the hooks."""

from grove.cli.connect.agents import AGENTS
from grove.cli.connect.inspection import installed

__all__ = ["AGENTS", "installed"]
