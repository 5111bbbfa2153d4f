"""Writes the fixtures of the present formats: python -m tests.features.backup.make_fixtures

Run it when a format gets a new number. The fixtures of released formats are never written again.
"""

import tempfile
from pathlib import Path

from grove.features.backup.stream import VERSION
from grove.store.sqlite.migrate import MIGRATIONS
from tests.features.backup.story import FIXTURES, exported, tell
from tests.release.stores import sqlite_dump
from tests.support import isolation
from tests.support.grove import Clock, Grove


def main():
    isolation.install()
    with tempfile.TemporaryDirectory() as home:
        with Grove(Clock(), home=home, timezone="UTC", capture={"host": "example"}) as grove:
            tell(grove)
            (FIXTURES / f"export-{VERSION}.jsonl").write_bytes(exported(grove))
        text = sqlite_dump(Path(home) / "grove.db")
        (FIXTURES / f"sqlite-{len(MIGRATIONS)}.sql").write_text(text, "utf-8", newline="\n")


if __name__ == "__main__":
    main()
