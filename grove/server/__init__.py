"""The daemon: its HTTP API, the MCP server, the viewer and the background work."""
