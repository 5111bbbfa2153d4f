"""A person's own Cypher, read-only and bounded."""

import math
import re
from itertools import islice
from typing import Any

import neo4j
from neo4j.exceptions import ClientError
from neo4j.graph import Node, Path, Relationship

from grove.core.errors import InvalidInput

# A read transaction still lets these reach files, other hosts, or other people's sessions.
_REACHES_OUT = re.compile(r"LoadCSV|Terminate|ShowTransactions|ShowSettings", re.IGNORECASE)
_HARMLESS_CALL = re.compile(
    r"db\.(labels|relationshipTypes|propertyKeys|schema\.\w+|index\.fulltext\.query\w+)\("
)
_INTERNAL = ("doc", "terms", "scope", "vector")


def raw_query(
    session: neo4j.Session, text: str, max_rows: int, seconds: float
) -> tuple[list[str], list[list[Any]]]:
    try:
        with session.begin_transaction(timeout=seconds) as transaction:
            plan = transaction.run(f"EXPLAIN {text}").consume()
            if plan.query_type != "r" or not _stays_inside(plan.plan or {}):
                raise InvalidInput("Queries are read-only, and read only Grove's own graph.")
            result = transaction.run(text)
            rows = [[_plain(value) for value in row.values()] for row in islice(result, max_rows)]
            columns = list(result.keys())
            transaction.rollback()  # discards the rows that nobody will read
            return columns, rows
    except ClientError as error:
        if "TimedOut" in str(error.code) or "Terminated" in str(error.code):
            raise InvalidInput(
                f"The query ran past its time limit of {seconds:g} s. Narrow it."
            ) from None
        raise InvalidInput(f"Neo4j refused the query: {error.message}") from None


def _stays_inside(plan: dict[str, Any]) -> bool:
    operator = plan.get("operatorType", "")
    details = plan.get("args", {}).get("Details", "")
    if _REACHES_OUT.search(operator) or "apoc." in details:
        return False
    if operator.startswith("ProcedureCall") and not _HARMLESS_CALL.match(details):
        return False
    return all(_stays_inside(child) for child in plan.get("children", []))


def _plain(value: Any) -> Any:
    if isinstance(value, Path):
        return [_plain(node) for node in value.nodes]
    if isinstance(value, Node | Relationship):
        return {key: _plain(item) for key, item in value.items() if key not in _INTERNAL}
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, bytes | bytearray):
        return f"<{len(value)} bytes>"
    finite = isinstance(value, float) and math.isfinite(value)
    return value if value is None or finite or isinstance(value, str | int) else str(value)
