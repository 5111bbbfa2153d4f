"""Writes the fixtures of the present formats: python -m tests.backup.make_fixtures

Run it when a format gets a new number. The fixtures of released formats are never written again.
"""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from grove.services.backup.stream import VERSION
from tests.backup.story import FIXTURES, exported, tell
from tests.support import isolation
from tests.support.grove import Clock, Grove

# A full-text table's inner tables cannot be written to, so its rows are dumped in their place.
_TABLES = """
    SELECT name, m.sql FROM sqlite_master AS m JOIN pragma_table_list AS t USING (name)
    WHERE t.type IN ('table', 'virtual') ORDER BY m.rowid
"""
_OTHERS = "SELECT sql FROM sqlite_master WHERE type != 'table' AND sql IS NOT NULL ORDER BY rowid"


def dump(connection):
    yield "-- Invented data. Made by tests/backup/make_fixtures.py."
    for name, sql in connection.execute(_TABLES).fetchall():
        yield f"DELETE FROM {name};" if name == "sqlite_sequence" else f"{sql};"
        columns = [row[1] for row in connection.execute(f"PRAGMA table_info({name})")]
        columns = ["rowid"] * ("VIRTUAL" in sql) + columns
        values = " || ', ' || ".join(f"quote({column})" for column in columns)
        for [row] in connection.execute(f"SELECT {values} FROM {name}"):
            yield f"INSERT INTO {name} ({', '.join(columns)}) VALUES ({row});"
    yield from (f"{sql};" for [sql] in connection.execute(_OTHERS))


def main():
    isolation.install()
    with tempfile.TemporaryDirectory() as home:
        with Grove(Clock(), home=home, timezone="UTC", capture={"host": "example"}) as grove:
            tell(grove)
            (FIXTURES / f"export-{VERSION}.jsonl").write_bytes(exported(grove))
        with closing(sqlite3.connect(Path(home) / "grove.db")) as connection:
            [version] = connection.execute("PRAGMA user_version").fetchone()
            text = "\n".join([*dump(connection), f"PRAGMA user_version = {version};\n"])
        (FIXTURES / f"sqlite-{version}.sql").write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
