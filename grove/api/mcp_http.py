"""MCP at /mcp."""

from fastapi import FastAPI

from grove.memory import Memory


def mount_mcp(app: FastAPI, memory: Memory) -> None:
    """Not built yet."""
