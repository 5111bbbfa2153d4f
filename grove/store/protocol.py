"""What a database must offer. Both backends hold the same named queries, with the same columns."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

Row = Mapping[str, Any]


class Session(Protocol):
    """Runs named queries, for one read or one write."""

    def run(self, query: str, /, **parameters: Any) -> list[Row]:
        """Runs the query of that name. Times are microseconds since 1970."""

    def run_each(self, query: str, rows: Sequence[Row], /) -> None:
        """Runs the query of that name for every row."""


class Backend(Protocol):
    """One kind of database."""

    kind: str

    def read(self) -> AbstractContextManager[Session]: ...

    def write(self, *, long: bool = False) -> AbstractContextManager[Session]:
        """One transaction, whose first query must be `lock_head`. `long` lifts its time limit."""

    def raw_query(
        self, text: str, max_rows: int, seconds: float
    ) -> tuple[list[str], list[list[Any]]]:
        """Runs a person's own query, read-only. Returns the columns, and rows of JSON values."""

    def scrub(self) -> None:
        """Removes the traces that deleted rows leave in indexes and files."""

    def close(self) -> None: ...
