"""A write to Neo4j, which keeps a transaction in its heap until the commit.

So a write that fills an empty store commits in steps. Meanwhile the head names the filler, and
everyone else is refused. If the filler fails or dies, the store is emptied again.
"""

import os
import re
import socket
import uuid
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import neo4j
from neo4j.exceptions import DriverError, Neo4jError

from grove.core.errors import StoreUnavailable
from grove.local.home import is_alive
from grove.store.neo4j.session import QUERIES, ROWS_AT_ONCE
from grove.store.neo4j.sparing import SparingSession

_SILENCE_MS = 60_000  # after which a filler counts as dead
_LABELS = sorted(set(re.findall(r"[:|](Grove\w+)", str(QUERIES))) - {"GroveHead"})
_HEAD = "MATCH (h:GroveHead {id: 1})"
_STATE = "RETURN h.filling AS filler, timestamp() - h.filled_at AS silence"
_LOCK = f"{_HEAD} SET h.locked = true REMOVE h.locked {_STATE}"
_MARK = f"{_HEAD} SET h.filling = $filler, h.filled_at = timestamp()"
_UNMARK = f"{_HEAD} REMOVE h.filling, h.filled_at"
# A store counts as empty with tokens, cursors and the like in it.
_KEEP_ENTRIES = "MATCH (e:GroveEntry) CREATE (k:GroveEntryBefore) SET k = properties(e)"
_DROP_KEPT = "MATCH (k:GroveEntryBefore) DETACH DELETE k"
_BRING_BACK_KEPT = "MATCH (k:GroveEntryBefore) REMOVE k:GroveEntryBefore SET k:GroveEntry"

_fillers_here: set[str] = set()


class Neo4jWrite(SparingSession):
    """One write: a single transaction, unless it fills the store."""

    def __init__(self, begin: Callable[[], neo4j.Transaction]) -> None:
        self._begin = begin
        self._transaction = begin()
        self._filler: str | None = None
        self._rows = 0
        super().__init__(lambda statement, given: self._transaction.run(statement, given))

    def begin_filling(self) -> None:
        self.send_held()
        self._execute(_KEEP_ENTRIES)
        self._take_over()

    def commit(self) -> None:
        self.send_held()
        if self._filler:
            self._execute(_DROP_KEPT)
            self._execute(_UNMARK)
        self._transaction.commit()
        self._let_go()

    def abandon(self) -> None:
        """Undoes what is not committed whole. What it cannot is left to `undo_if_abandoned`."""
        try:
            with suppress(DriverError, Neo4jError, StoreUnavailable):
                self._transaction.close()
                if self._filler:
                    self._resume()
                    self._undo()
        finally:
            self._let_go()

    def undo_if_abandoned(self) -> None:
        # It looks before it locks, so as not to wait for a filler that lives.
        if _is_abandoned(self._execute(f"{_HEAD} {_STATE}")) and _is_abandoned(
            self._execute(_LOCK)
        ):
            self._take_over()
            self._undo()

    def _wrote(self, rows: int) -> None:
        self._rows += rows
        if self._filler and self._rows >= ROWS_AT_ONCE:
            self._end_step()

    def _take_over(self) -> None:
        self._filler = f"{uuid.uuid4().hex} {os.getpid()} {socket.gethostname()}"
        _fillers_here.add(self._filler)
        self._end_step()

    def _end_step(self) -> None:
        self._execute(_MARK, filler=self._filler)
        self._transaction.commit()
        self._resume()

    def _resume(self) -> None:
        self._transaction, self._rows = self._begin(), 0
        if self._execute(_LOCK).get("filler") != self._filler:
            raise StoreUnavailable(
                "The restore stood still for so long that another Grove undid it. Restore again."
            )

    def _undo(self) -> None:
        for label in _LABELS:
            some = f"MATCH (n:{label}) WITH n LIMIT {ROWS_AT_ONCE}"
            while self._execute(f"{some} DETACH DELETE n RETURN count(*) AS count")["count"]:
                self._end_step()
        self._execute(_BRING_BACK_KEPT)
        self._execute(_UNMARK)
        self._transaction.commit()
        self._let_go()

    def _let_go(self) -> None:
        _fillers_here.discard(self._filler or "")
        self._filler = None

    def _execute(self, statement: str, **parameters: Any) -> dict[str, Any]:
        return next(iter(self._transaction.run(statement, parameters).data()), {})


def _is_abandoned(state: dict[str, Any]) -> bool:
    """A mistake here fails a restore, and no more: the filler checks the head at each step."""
    filler = state.get("filler")
    if filler is None or filler in _fillers_here:
        return False
    _, pid, host = filler.split(" ", 2)
    has_died = host == socket.gethostname() and not _is_another_process(int(pid))
    return has_died or bool(state["silence"] > _SILENCE_MS)


def _is_another_process(pid: int) -> bool:
    return pid != os.getpid() and is_alive(pid)
