"""The embedded store."""

from grove.store.sqlite.backend import SqliteBackend

__all__ = ["SqliteBackend"]
