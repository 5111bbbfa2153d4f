"""Brings a Neo4j store up to this program's format.

Schema changes cannot share a transaction, so every statement of a migration is safe to repeat.
"""

import neo4j
from neo4j.exceptions import ClientError

from grove.store.scripts import migrations, refuse_newer

MIGRATIONS = migrations(__package__)
_VERSION = "MATCH (head:GroveHead) RETURN max(head.version) AS version"
_REACHED = """
    MATCH (head:GroveHead)
    SET head.version = CASE WHEN head.version > $version THEN head.version ELSE $version END
"""


def migrate(session: neo4j.Session, where: str) -> None:
    version = session.run(_VERSION).single(strict=True)["version"] or 0
    refuse_newer(version, len(MIGRATIONS), where)
    for number, statements in enumerate(MIGRATIONS[version:], start=version + 1):
        for statement in statements:
            _execute(session, statement)
        session.run("CALL db.awaitIndexes(3600)").consume()
        _execute(session, _REACHED, version=number)


def _execute(session: neo4j.Session, statement: str, **parameters: int) -> None:
    try:
        # A managed transaction is retried when two daemons that start together deadlock.
        session.execute_write(lambda tx: tx.run(statement, parameters).consume())
    except ClientError as error:
        if "AlreadyExists" not in str(error.code):
            raise
