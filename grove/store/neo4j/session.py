"""Queries and their rows."""

from collections.abc import Callable, Sequence
from typing import Any

import neo4j

from grove.store.protocol import Row
from grove.store.scripts import named_queries

QUERIES = named_queries(__package__)
ROWS_AT_ONCE = 1_000

Runner = Callable[[str, dict[str, Any]], neo4j.Result]


class Neo4jSession:
    """Runs the named Cypher queries."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner

    def run(self, query: str, /, **parameters: Any) -> list[Row]:
        rows: list[Row] = []
        for statement in QUERIES[query]:
            result = self._runner(statement, parameters)
            keys = result.keys()
            rows = [dict(zip(keys, tuple.__iter__(record), strict=True)) for record in result]
        return rows

    def run_each(self, query: str, rows: Sequence[Row], /) -> None:
        """The query gets them as `$rows`."""
        for start in range(0, len(rows), ROWS_AT_ONCE):
            some = list(rows[start : start + ROWS_AT_ONCE])
            self.run(query, rows=some)
            self._wrote(len(some))

    def _wrote(self, rows: int) -> None:
        pass
