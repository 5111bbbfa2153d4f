"""Prometheus metrics."""

from fastapi import FastAPI

from grove.memory import Memory


def mount_metrics(app: FastAPI, memory: Memory) -> None:
    """Not built yet."""
