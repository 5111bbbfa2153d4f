"""Queries and their rows."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import neo4j

from grove.store.protocol import Row
from grove.store.scripts import named_queries

QUERIES = named_queries(__package__)
ROWS_AT_ONCE = 1_000
_PARAMETER = re.compile(r"\$(\w+)")

Runner = Callable[[str, dict[str, Any]], neo4j.Result]


@cache
def as_sent(statement: str) -> tuple[str, frozenset[str]]:
    """The statement with its parameters in one map, and their names.

    Neo4j plans a statement anew for each type and each order of size of a parameter, which takes
    far longer than running it. It does not look inside a map. Without `coalesce`, the planner
    would not take the left side of `$low < t.seq` for a bound, and would read the index from 0.
    """
    text = _PARAMETER.sub(r"coalesce($given.\1)", statement)
    return text, frozenset(_PARAMETER.findall(statement))


class Neo4jSession:
    """Runs the named Cypher queries."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner

    def run(self, query: str, /, **parameters: Any) -> list[Row]:
        rows: list[Row] = []
        for statement in QUERIES[query]:
            text, names = as_sent(statement)
            result = self._runner(text, {"given": {name: parameters[name] for name in names}})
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
