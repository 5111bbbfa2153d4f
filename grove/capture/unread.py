"""How much of the watched logs is unread, without a look at each of thousands of files."""

import threading
import time
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from grove.capture.files import Stamp
from grove.capture.tailer import CURSORS, PHASE, Tailer
from grove.core.failures import failure_id
from grove.store import Tx

_FEW_FILES = 200  # so few that each question looks at them all
_MISSED_SCANS = 2


class UnreadBytes:
    """Follows what scans and file events report. It looks for itself when they have stopped."""

    def __init__(
        self,
        tailer: Tailer,
        logs: Callable[[], Iterable[Path]],
        stamps: Callable[[Iterable[Path]], dict[Path, Stamp]],
        rescan_seconds: float,
    ) -> None:
        self._tailer = tailer
        self._logs = logs
        self._stamps = stamps
        self._trusted_for = rescan_seconds * _MISSED_SCANS
        self._trusted_until = 0.0
        self._behind: dict[Path, tuple[int, Stamp]] = {}  # with its unread bytes, as last seen
        self._in_doubt: set[Path] = set()
        self._lock = threading.Lock()
        self._counting = threading.Lock()

    def listed(self, paths: Collection[Path]) -> None:
        """A scan has seen all the logs, and reports those that have changed."""
        self._trust(len(paths))
        self.changed(path for path in list(self._behind) if path not in paths)

    def changed(self, paths: Iterable[Path]) -> None:
        with self._lock:
            self._in_doubt.update(paths)

    def was_read(self, path: Path, *, to_its_end: bool) -> None:
        with self._lock:
            if to_its_end and path not in self._behind:
                self._in_doubt.discard(path)
            else:
                self._in_doubt.add(path)

    def by_file(self, tx: Tx) -> dict[Path, tuple[int, Stamp]]:
        with self._counting:
            with self._lock:
                paths = self._in_doubt | self._likely_to_have_moved()
                self._in_doubt = set()
            if is_whole := time.monotonic() >= self._trusted_until:
                paths = set(self._logs())
            try:
                found = self._count(tx, self._stamps(paths))
            except BaseException:
                self.changed(paths)
                raise
            if is_whole:
                self._trust(len(paths))
            rest = {} if is_whole else self._behind
            self._behind = {path: rest[path] for path in rest.keys() - paths} | found
            return self._behind

    def _trust(self, files: int) -> None:
        self._trusted_until = time.monotonic() + self._trusted_for if files > _FEW_FILES else 0

    def _likely_to_have_moved(self) -> set[Path]:
        """In a large import, those that are being read. The others wait as they were."""
        is_few = len(self._behind) <= _FEW_FILES
        return {path for path in self._behind if is_few or self._tailer.is_busy(path)}

    def _count(self, tx: Tx, stamps: dict[Path, Stamp]) -> dict[Path, tuple[int, Stamp]]:
        keys = {self._tailer.key(path): path for path in stamps}
        cursors, behind = CURSORS.on(tx.session).get_many(keys), {}
        for key, path in keys.items():
            cursor, size = cursors.get(key), stamps[path].size
            done = max(cursor.position.offset, cursor.passed_over) if cursor else 0
            if done != size:
                behind[key] = size - done if done < size else size
        failures = tx.failures.get_many([failure_id(PHASE, f"{key}/file") for key in behind])
        refused = {failure.key for failure in failures.values() if not failure.next_retry}
        return {
            keys[key]: (size, stamps[keys[key]])
            for key, size in behind.items()
            if f"{key}/file" not in refused
        }
