"""Removes what deleted rows leave in SQLite's files, in steps between which others may write."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from pathlib import Path

from grove.core.errors import StoreUnavailable
from grove.core.pacing import StepSizer
from grove.store.sqlite.gaps import MOST_PAGES, Gaps
from grove.store.sqlite.purging import purge
from grove.store.write_queue import WriteQueue

# The `application_id` of a file in which all free space was freed under `secure_delete`.
SECURE = int.from_bytes(b"Grov")
_PAGES = 1_024
_READERS_WAIT_MS = 100


def vacuum(connection: sqlite3.Connection) -> None:
    """Rewrites the whole file, which an earlier release may have left with text in free pages."""
    connection.execute("VACUUM")
    connection.execute(f"PRAGMA application_id = {SECURE}")


class Scrubber:
    """Scrubs one store. `connect` gives a new connection, with nothing cached."""

    def __init__(
        self,
        path: Path,
        connect: Callable[[], AbstractContextManager[sqlite3.Connection]],
        writers: WriteQueue,
        patience: float,
    ) -> None:
        self._path = path
        self._wal = Path(f"{path.resolve()}-wal")  # SQLite follows a link
        self._connect = connect
        self._writers = writers
        self._patience = patience

    def run(self, *, turns: bool) -> None:
        for table in ["record_terms", "turn_terms"] if turns else ["record_terms"]:
            purge(self._writing, table)
        if self._can_do_without_vacuum():
            self._zero_gaps()
        else:
            with self._writers.turn(), self._connect() as connection:
                vacuum(connection)
        self._with_empty_wal()
        # A copy made before a migration still holds what was just erased.
        for backup in self._path.parent.glob(f"{self._path.name}.before-*"):
            backup.unlink(missing_ok=True)

    def _can_do_without_vacuum(self) -> bool:
        return (
            self._pragma("application_id") == SECURE
            and not self._pragma("auto_vacuum")
            and self._pragma("page_count") < MOST_PAGES // 2  # it may grow meanwhile
        )

    def _zero_gaps(self) -> None:
        self._with_empty_wal()  # the file now has every page as the erasure left it, or later
        gaps, sizer = Gaps(self._path, self._pragma("page_size")), StepSizer(_PAGES)
        used = gaps.used()
        while pages := list(islice(used, sizer.size)):
            with sizer.step():
                self._with_empty_wal(lambda: gaps.zero(pages))
            gaps.flush()  # or the next writer's checkpoint would have to

    def _with_empty_wal(self, work: Callable[[], None] | None = None) -> None:
        """Empties the WAL, and does the work under the write lock before anything enters it."""
        deadline = time.monotonic() + self._patience
        while not self._try_with_empty_wal(work):
            if time.monotonic() > deadline:
                raise StoreUnavailable(
                    f"The text is erased, but a long read keeps a copy in {self._wal}. "
                    "When that read has ended, the daemon or the next forget removes it."
                )
            time.sleep(_READERS_WAIT_MS / 1_000)

    def _try_with_empty_wal(self, work: Callable[[], None] | None) -> bool:
        self._checkpoint_beside_writers()
        with self._writers.turn(), self._connect() as connection:
            connection.execute(f"PRAGMA busy_timeout = {_READERS_WAIT_MS}")
            [(is_busy, _, _)] = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
            if is_busy or work is None:
                return not is_busy
            connection.execute(f"PRAGMA busy_timeout = {round(self._patience * 1_000)}")
            connection.execute("BEGIN IMMEDIATE")
            if self._wal.stat().st_size:  # another process got in between
                return False
            work()
            # Any commit makes the other connections drop the pages that they have cached.
            connection.execute(f"PRAGMA application_id = {SECURE}")
            connection.execute("COMMIT")
        return True

    def _checkpoint_beside_writers(self) -> None:
        """Before SQLite 3.51.3, a commit that resets the WAL as a checkpoint begins can corrupt
        the file: https://sqlite.org/wal.html#walresetbug. An open read stops one or the other.
        """
        with self._connect() as reader, self._connect() as connection:
            reader.execute("BEGIN")
            reader.execute("PRAGMA user_version").fetchall()
            connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._writers.turn(), self._connect() as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection
            connection.execute("COMMIT")

    def _pragma(self, name: str) -> int:
        with self._connect() as connection:
            return int(connection.execute(f"PRAGMA {name}").fetchone()[0])
