"""What a database must offer. Both backends hold the same named queries, with the same columns."""

from collections.abc import Callable, Mapping, Sequence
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
    has_snapshots: bool  # whether a read sees the store as it was when the read began

    def read(self, *, long: bool = False) -> AbstractContextManager[Session]:
        """A `long` one has no snapshot, which would keep SQLite from emptying its WAL."""

    def write(self, *, long: bool = False) -> AbstractContextManager[Session]:
        """One transaction, whose first query must be `lock_head`. `long` lifts its time limit."""

    def raw_query(
        self, text: str, max_rows: int, seconds: float
    ) -> tuple[list[str], list[list[Any]]]:
        """Runs a person's own query, read-only. Returns the columns, and rows of JSON values."""

    def begin_filling(self, write: Session) -> None:
        """Lets a write load an empty store, with any amount, and still all or nothing.

        Until it ends, requests to write are refused. Readers see nothing of it, or are refused too.
        """

    def turn_requests_away(self) -> None:
        """Until the present write ends, this process refuses a request that wants to write."""

    def undo_abandoned_filling(self) -> None:
        """For one whose process has died."""

    def scrub(self, *, turns: bool) -> None:
        """Removes the traces that deleted rows leave in files, and in the search indexes.

        Without `turns`, the index of turns is known to hold none.
        """

    def plan_ahead(self, carry_on: Callable[[], bool]) -> None:
        """Readies the queries, so that the first use of each is as quick as the next."""

    def close(self) -> None: ...
