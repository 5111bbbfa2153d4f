"""Grove's tools for agents, over MCP."""
