"""Registers Grove with a coding agent: its logs, the MCP server and the hooks."""

from grove.connect.agents import AGENTS
from grove.connect.inspection import installed

__all__ = ["AGENTS", "installed"]
