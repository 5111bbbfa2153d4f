"""Whole stores as text files, so that a release's own writing can be opened by later code."""

import json
import sqlite3
from contextlib import closing
from itertools import chain

from neo4j.time import DateTime

from grove.store.neo4j.migrate import MIGRATIONS
from tests.support import neo4j_server

# A full-text table's inner tables cannot be written to, so its rows are dumped in their place.
_TABLES = """
    SELECT name, m.sql FROM sqlite_master AS m JOIN pragma_table_list AS t USING (name)
    WHERE t.type IN ('table', 'virtual') ORDER BY m.rowid
"""
_OTHERS = "SELECT sql FROM sqlite_master WHERE type != 'table' AND sql IS NOT NULL ORDER BY rowid"
_NODES = "MATCH (n) RETURN elementId(n) AS id, labels(n) AS labels, properties(n) AS properties"
_RELATIONSHIPS = """
    MATCH (a)-[r]->(b)
    RETURN elementId(a) AS source, elementId(b) AS target, type(r) AS type,
        properties(r) AS properties
"""
_ADD_NODE = "CREATE (n:$($labels)) SET n = $properties RETURN elementId(n) AS id"
_ADD_RELATIONSHIP = """
    MATCH (a), (b) WHERE elementId(a) = $source AND elementId(b) = $target
    CREATE (a)-[r:$($type)]->(b) SET r = $properties
"""


def sqlite_dump(database):
    with closing(sqlite3.connect(database)) as connection:
        [version] = connection.execute("PRAGMA user_version").fetchone()
        return "\n".join([*_statements(connection), f"PRAGMA user_version = {version};\n"])


def _statements(connection):
    yield "-- Invented data."
    for name, sql in connection.execute(_TABLES).fetchall():
        yield f"DELETE FROM {name};" if name == "sqlite_sequence" else f"{sql};"
        columns = [row[1] for row in connection.execute(f"PRAGMA table_info({name})")]
        columns = ["rowid"] * ("VIRTUAL" in sql) + columns
        values = " || ', ' || ".join(f"quote({column})" for column in columns)
        for [row] in connection.execute(f"SELECT {values} FROM {name}"):
            yield f"INSERT INTO {name} ({', '.join(columns)}) VALUES ({row});"
    yield from (f"{sql};" for [sql] in connection.execute(_OTHERS))


def load_sqlite(dump, database):
    database.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(database, isolation_level=None)) as connection:
        connection.executescript(f"BEGIN; {dump} COMMIT;")


def neo4j_dump(uri):
    rows = [*neo4j_server.cypher(uri, _NODES), *neo4j_server.cypher(uri, _RELATIONSHIPS)]
    numbers = {row["id"]: number for number, row in enumerate(rows) if "id" in row}
    for row in rows:
        row.update({end: numbers[row[end]] for end in ("id", "source", "target") if end in row})
    lines = [json.dumps(row, default=lambda time: {"time": time.iso_format()}) for row in rows]
    return "\n".join([*lines, ""])


def load_neo4j(dump, uri):
    rows = [json.loads(line, object_hook=_with_times) for line in dump.splitlines()]
    [head] = [row["properties"] for row in rows if row.get("labels") == ["GroveHead"]]
    for statement in chain.from_iterable(MIGRATIONS[: head["version"]]):
        neo4j_server.cypher(uri, statement)
    neo4j_server.wipe(uri)
    neo4j_server.cypher(uri, "MATCH (h:GroveHead) DELETE h")
    ids = {}
    for row in rows:
        if "labels" in row:
            [added] = neo4j_server.cypher(uri, _ADD_NODE, **row)
            ids[row["id"]] = added["id"]
        else:
            ends = {end: ids[row[end]] for end in ("source", "target")}
            neo4j_server.cypher(uri, _ADD_RELATIONSHIP, **row | ends)


def _with_times(value):
    return DateTime.from_iso_format(value["time"]) if list(value) == ["time"] else value
