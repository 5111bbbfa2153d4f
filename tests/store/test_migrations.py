"""Every store and export that a release has written still opens."""

import sqlite3
from contextlib import closing

import pytest

from grove.core.errors import StoreUnavailable
from grove.features.backup.stream import VERSION
from grove.store.neo4j.migrate import MIGRATIONS as CYPHER
from grove.store.sqlite.migrate import MIGRATIONS as SQL
from tests.features.backup.story import (
    FIXTURES,
    assert_holds_the_story,
    exported,
    reads,
    restore,
    tell,
)
from tests.release.stores import load_sqlite
from tests.support import neo4j_server
from tests.support.grove import link, outcomes, put

_CONSTRAINTS = (
    "SHOW CONSTRAINTS YIELD name WHERE name STARTS WITH 'grove' RETURN name ORDER BY name"
)
_INDEXES = "SHOW INDEXES YIELD name WHERE name STARTS WITH 'grove' RETURN name ORDER BY name"


def connect(home, name="grove.db"):
    home.mkdir(exist_ok=True)
    return closing(sqlite3.connect(home / name, isolation_level=None))


def schema(home):
    with connect(home) as connection:
        return sorted(connection.execute("SELECT name, coalesce(sql, '') FROM sqlite_master"))


def assert_works(grove):
    assert_holds_the_story(grove)
    assert outcomes(grove.direct(put("task:ship-billing", status="done"))) == ["written"]
    assert grove.get("task:ship-billing").revision == 4


def test_the_present_formats_have_fixtures():
    assert (FIXTURES / f"export-{VERSION}.jsonl").exists()
    assert (FIXTURES / f"sqlite-{len(SQL)}.sql").exists()


@pytest.mark.parametrize("file", sorted(FIXTURES.glob("export-*")), ids=lambda file: file.name)
def test_each_released_export_restores(grove, file):
    restore(grove, file.read_bytes())

    assert_works(grove)


@pytest.mark.parametrize("file", sorted(FIXTURES.glob("sqlite-*")), ids=lambda file: file.name)
def test_each_released_sqlite_store_opens_with_the_schema_of_a_new_one(elsewhere, tmp_path, file):
    load_sqlite(file.read_text(encoding="utf-8"), tmp_path / "old" / "grove.db")
    elsewhere("new")

    assert_works(elsewhere("old"))
    assert schema(tmp_path / "old") == schema(tmp_path / "new")


def test_sqlite_of_the_oldest_schema_is_backed_up_and_migrated(elsewhere, tmp_path):
    new, old = elsewhere("new"), tmp_path / "old"
    tell(new)
    with connect(old) as connection:
        connection.executescript(";".join([*SQL[0], "PRAGMA user_version = 1", "DELETE FROM head"]))
        connection.execute("ATTACH ? AS new", [str(tmp_path / "new" / "grove.db")])
        for table in ("head", "turns", "revisions", "receipts", "entries"):
            described = connection.execute(f"PRAGMA main.table_info({table})")
            columns = ", ".join(column[1] for column in described)
            connection.execute(f"INSERT INTO main.{table} SELECT {columns} FROM new.{table}")
        connection.execute("DELETE FROM main.entries WHERE kind = 'projection'")

    migrated = elsewhere("old")

    assert exported(migrated) == exported(new)
    assert reads(migrated) == reads(new)
    assert schema(old) == schema(tmp_path / "new")
    assert_works(migrated)
    with connect(old, "grove.db.before-2") as copy:
        assert copy.execute("PRAGMA user_version").fetchone() == (1,)
        assert copy.execute("SELECT count(*) FROM turns").fetchone() == (3,)


def test_neo4j_of_the_oldest_schema_is_migrated(open_sqlite, empty_neo4j):
    def cypher(text):
        return neo4j_server.cypher(empty_neo4j, text)

    store = neo4j_server.settings(empty_neo4j)
    grove = open_sqlite(store=store)
    tell(grove)
    before = (exported(grove), reads(grove), cypher(_CONSTRAINTS), cypher(_INDEXES))
    oldest = " ".join(CYPHER[0]).split()
    for kind, query in (("CONSTRAINT", _CONSTRAINTS), ("INDEX", _INDEXES)):
        for name in {row["name"] for row in cypher(query)}.difference(oldest):
            cypher(f"DROP {kind} {name}")
    cypher("MATCH (n:GroveRecord|GroveName|GroveInboxItem) DETACH DELETE n")
    cypher("MATCH (e:GroveEntry {kind: 'projection'}) DELETE e")
    cypher("MATCH (t:GroveTurn) REMOVE t.terms, t.scope")
    cypher("MATCH (h:GroveHead) SET h.version = 1")

    grove = open_sqlite(store=store)

    assert (exported(grove), reads(grove), cypher(_CONSTRAINTS), cypher(_INDEXES)) == before
    assert_works(grove)


def test_neo4j_counts_the_links_that_it_held_before_it_had_spans(open_sqlite, empty_neo4j):
    store = neo4j_server.settings(empty_neo4j)
    open_sqlite(store=store).direct(
        *(put(f"task:{name}", title=name) for name in "abc"),
        link("task:a", "depends_on", "task:b"),
        link("task:a", "depends_on", "task:c"),
    )
    neo4j_server.cypher(empty_neo4j, "MATCH (s:GroveLinkSpan) DELETE s")

    for _ in range(2):  # a migration may be repeated
        neo4j_server.cypher(empty_neo4j, "MATCH (h:GroveHead) SET h.version = 10")
        assert open_sqlite(store=store).status().links == 2


def test_a_newer_sqlite_store_is_refused_in_one_line(processes, tmp_path):
    with connect(tmp_path / "home") as connection:
        connection.execute(f"PRAGMA user_version = {len(SQL) + 1}")

    done = processes.run("export", "out.jsonl")

    [line] = done.stderr.splitlines()
    assert done.returncode == 1
    assert line.endswith(f"newer than this Grove's {len(SQL)}. Upgrade Grove.")
    assert schema(tmp_path / "home") == []
    assert sorted(path.name for path in tmp_path.iterdir()) == ["home", "user"]


def test_a_newer_neo4j_store_is_refused(open_sqlite, empty_neo4j):
    store, set_version = (
        neo4j_server.settings(empty_neo4j),
        "MATCH (h:GroveHead) SET h.version = $n",
    )
    open_sqlite(store=store)
    neo4j_server.cypher(empty_neo4j, set_version, n=len(CYPHER) + 1)
    try:
        with pytest.raises(
            StoreUnavailable, match=r"^.* newer than this Grove's .* Upgrade Grove\.$"
        ):
            open_sqlite(store=store)
    finally:
        neo4j_server.cypher(empty_neo4j, set_version, n=len(CYPHER))
