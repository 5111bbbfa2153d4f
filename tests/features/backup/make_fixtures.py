"""Writes the missing fixtures of the present formats: python -m tests.features.backup.make_fixtures

Run it when a format gets a new number. A fixture that exists may be a release's, so it is left.
To write an unreleased one again, delete it first.
"""

import tempfile
from pathlib import Path

from grove.features.backup.stream import VERSION
from grove.store.sqlite.migrate import MIGRATIONS
from tests.features.backup.story import FIXTURES, exported, tell
from tests.release.stores import sqlite_dump
from tests.support import isolation
from tests.support.grove import Clock, Grove


def write_missing(folder):
    """Returns the names of those that it wrote."""
    with tempfile.TemporaryDirectory() as home:
        with Grove(Clock(), home=home, timezone="UTC", capture={"host": "example"}) as grove:
            tell(grove)
            fixtures = {f"export-{VERSION}.jsonl": exported(grove)}
        fixtures[f"sqlite-{len(MIGRATIONS)}.sql"] = sqlite_dump(Path(home) / "grove.db").encode()
    missing = [name for name in fixtures if not (folder / name).exists()]
    for name in missing:
        (folder / name).write_bytes(fixtures[name])
    return missing


if __name__ == "__main__":
    isolation.install()
    print("Wrote", ", ".join(write_missing(FIXTURES)) or "nothing: they all exist")
