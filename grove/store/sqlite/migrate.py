"""Brings a SQLite store up to this program's format."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from grove.store.scripts import migrations, refuse_newer
from grove.store.sqlite.scrubbing import SECURE, vacuum

MIGRATIONS = migrations(__package__)


def migrate(connection: sqlite3.Connection, path: Path) -> None:
    if _version(connection, path) == len(MIGRATIONS):
        return
    connection.execute("BEGIN IMMEDIATE")
    version = _version(connection, path)  # another process may have got there first
    if 0 < version < len(MIGRATIONS):
        _back_up(path, path.with_name(f"{path.name}.before-{version + 1}"))
    for statements in MIGRATIONS[version:]:
        for statement in statements:
            connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
    if version == 0:
        connection.execute(f"PRAGMA application_id = {SECURE}")
    connection.execute("COMMIT")
    if connection.execute("PRAGMA application_id").fetchone()[0] != SECURE:
        # Now nobody waits for it. Without room for it, the first forget does it.
        with suppress(sqlite3.OperationalError):
            vacuum(connection)
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _version(connection: sqlite3.Connection, path: Path) -> int:
    version = int(connection.execute("PRAGMA user_version").fetchone()[0])
    refuse_newer(version, len(MIGRATIONS), str(path))
    return version


def _back_up(path: Path, copy: Path) -> None:
    copy.touch(mode=0o600)
    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)
