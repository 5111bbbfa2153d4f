"""A person's own SQL, read-only and bounded."""

import math
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from grove.core.errors import InvalidInput

_READS = {
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
}
_DESCRIBING_PRAGMAS = {"table_info", "table_list", "index_list", "data_version"}
_LONGEST_VALUE = 16_000_000


def raw_query(
    path: Path, text: str, max_rows: int, seconds: float
) -> tuple[list[str], list[list[Any]]]:
    deadline = time.monotonic() + seconds
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as connection:
        # Table-valued functions register themselves on first use, which looks like a write.
        connection.execute("SELECT 1 FROM json_each('[]'), json_tree('[]')")
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE)
        connection.set_authorizer(_only_reads)
        connection.set_progress_handler(lambda: time.monotonic() > deadline, 1_000)
        try:
            cursor = connection.execute(text)
            rows = [[_plain(value) for value in row] for row in cursor.fetchmany(max_rows)]
        except (sqlite3.Error, ValueError) as error:
            raise InvalidInput(_explain(error, seconds)) from None
        return [column[0] for column in cursor.description or []], rows


def _only_reads(action: int, first: str | None, *_: str | None) -> int:
    describes = action == sqlite3.SQLITE_PRAGMA and first in _DESCRIBING_PRAGMAS
    return sqlite3.SQLITE_OK if action in _READS or describes else sqlite3.SQLITE_DENY


def _explain(error: Exception, seconds: float) -> str:
    code = getattr(error, "sqlite_errorcode", None)
    if code == sqlite3.SQLITE_INTERRUPT:
        return f"The query ran past its time limit of {seconds:g} s. Narrow it."
    if code == sqlite3.SQLITE_AUTH:
        return "Queries are read-only. Write with a directive."
    return f"SQLite refused the query: {error}."


def _plain(value: Any) -> Any:
    if isinstance(value, bytes):
        return f"<{len(value)} bytes>"
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
