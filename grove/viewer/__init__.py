"""The viewer."""

from fastapi import FastAPI

from grove.memory import Memory


def mount_viewer(app: FastAPI, memory: Memory) -> None:
    """Not built yet."""
