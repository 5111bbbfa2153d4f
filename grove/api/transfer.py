"""Export and restore, as streams."""

from fastapi import FastAPI

from grove.memory import Memory


def mount_transfer(app: FastAPI, memory: Memory) -> None:
    """Not built yet."""
