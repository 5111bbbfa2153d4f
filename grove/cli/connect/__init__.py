"""Registers Grove with a coding agent: its logs, the MCP server and the hooks."""

from grove.cli.connect.agents import all_agents
from grove.cli.connect.inspection import installed

__all__ = ["all_agents", "installed"]
