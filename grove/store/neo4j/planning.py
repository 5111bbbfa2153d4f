"""Has Neo4j plan Grove's queries before they are needed.

After its start, Neo4j takes up to a second over each, which a hook or a write lock cannot spare.
"""

import re
from collections.abc import Callable

import neo4j

from grove.store.neo4j.session import QUERIES, as_sent

_UPDATES = re.compile(r"\b(CREATE|MERGE|SET|REMOVE|DELETE)\b")


def plan_ahead(session: neo4j.Session, carry_on: Callable[[], bool]) -> None:
    """It takes no lock, and stores nothing."""
    statements = [as_sent(statement)[0] for query in QUERIES.values() for statement in query]
    reads = [statement for statement in statements if not _UPDATES.search(statement)]
    # A transaction that has changed something has plans of its own.
    for opening, texts in (("RETURN 1", reads), ("CREATE ()", statements)):
        transaction = session.begin_transaction(timeout=0)
        try:
            transaction.run(opening).consume()
            for text in texts:
                if not carry_on():
                    return
                transaction.run(f"CYPHER replan=skip EXPLAIN {text}", given={}).consume()
        finally:
            transaction.close()  # rolls back
