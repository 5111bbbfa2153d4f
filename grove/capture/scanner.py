"""Keeps up with the watched paths: which files have changed, and how much is unread."""

import os
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from grove.capture.files import FileFinder, OnError, Stamp, find_files, shown
from grove.capture.logs import is_candidate
from grove.capture.opencode_database import changed_by_a_write_to
from grove.capture.rotation import is_rotated, rotations_of
from grove.capture.tailer import PHASE, Options, ReadProgress, Tailer
from grove.capture.unread import UnreadBytes
from grove.capture.upgrade import Upgrade
from grove.core.failures import Failure, NewFailure
from grove.core.pacing import BackgroundThrottle
from grove.core.settings import Settings
from grove.core.times import has_come
from grove.graph.projects import Projects
from grove.store import Store, Tx
from grove.store.failures import abandon_failure, close_failure, record_failure

_TURN_SECONDS = 0.2  # for one file after an event, so that a huge one holds up no other
_GONE = "The file has gone, so what could not be read from it was never stored."


class Unread(NamedTuple):
    bytes: int
    stalled_seconds: float  # how long whole lines have waited with nothing being read


class Scanner:
    """Finds the watched logs that have changed, and has the tailer read them."""

    def __init__(
        self,
        store: Store,
        settings: Settings,
        projects: Projects,
        tailer: Tailer,
        throttle: BackgroundThrottle,
        upgrade: Upgrade,
    ) -> None:
        self._upgrade = upgrade
        self.roots = settings.watch
        self._store = store
        self._projects = projects
        self._tailer = tailer
        self._throttle = throttle
        self._read_at: dict[Path, Stamp] = {}
        self._progressed = time.time()
        self._finder = FileFinder(is_candidate)
        rescan = settings.capture.rescan_seconds
        self._unread = UnreadBytes(tailer, self._logs, self._stamps, rescan)

    def scan(self) -> int:
        """Reads all that is unread, newest file first. Returns the number of new turns."""
        self._upgrade.finish()
        errors: list[OSError] = []
        stamps = self._stamps(self._throttle.giving_way(self._logs(errors.append)))
        self._read_at = {p: stamp for p, stamp in self._read_at.copy().items() if p in stamps}
        self._review_failures(stamps, errors)
        changed = [path for path, stamp in stamps.items() if self._read_at.get(path) != stamp]
        self._unread.changed(changed)
        self._unread.listed(stamps)
        turns = 0
        for path in _in_reading_order({path: stamps[path] for path in changed}):
            if not self._throttle.carry_on():
                break
            turns += self._read(path, stamps[path], None).turns
        return turns

    def touched(self, paths: Iterable[Path]) -> bool:
        """Reads what file events point at. False if some is left for a scan."""
        finished = True
        paths = set(map(changed_by_a_write_to, paths))
        named = [path for path in paths if path in self.roots or self._is_watched_log(path)]
        named += [rotated for path in named if path in self.roots for rotated in rotations_of(path)]
        stamps = self._stamps(find_files(named, is_candidate))
        self._unread.changed(stamps)
        for path in _in_reading_order(stamps):
            if self._read_at.get(path) != stamps[path]:
                busy = self._tailer.is_busy(path)
                finished &= not busy and self._read(path, stamps[path], _TURN_SECONDS).finished
        return finished

    def unread(self, tx: Tx) -> Unread:
        behind = self._unread.by_file(tx)
        unseen = [stamp for path, (_, stamp) in behind.items() if self._read_at.get(path) != stamp]
        oldest = min((stamp.changed / 1e9 for stamp in unseen), default=time.time())
        total = sum(size for size, _ in behind.values())
        return Unread(total, time.time() - max(oldest, self._progressed))

    def retry(self, failure: Failure) -> None:
        """Reads the file again if it is this host's. Another host does so at its next scan."""
        path = Path(failure.source)
        if not failure.key.startswith(self._tailer.key(path)):
            return None
        from grove.capture.documents import is_document

        with self._store.write() as tx:
            if not os.path.lexists(path):
                return abandon_failure(tx, failure, _GONE)
            tx.failures.delete(failure.id)
        if path.is_dir():
            self.scan()
        else:
            self._tailer.read(path, Options(named=True, document=is_document(path)))
        return None

    def _logs(self, on_error: OnError | None = None) -> Iterator[Path]:
        rotated = [path for root in self.roots for path in rotations_of(root)]
        return self._finder.under([*self.roots, *filter(os.path.isfile, rotated)], on_error)

    def _read(self, path: Path, stamp: Stamp, seconds: float | None) -> ReadProgress:
        progress = self._tailer.read(path, Options(seconds=seconds, named=path in self.roots))
        self._progressed = time.time()
        self._unread.was_read(path, to_its_end=progress.offset == stamp.size)
        if progress.finished:
            self._read_at[path] = stamp  # taken before reading, so a racing append is not missed
        return progress

    def _is_watched_log(self, path: Path) -> bool:
        inside = any(path.is_relative_to(root) for root in self.roots)
        return inside and (is_candidate(path) or os.path.isdir(path))  # noqa: PTH112

    def _stamps(self, paths: Iterable[Path]) -> dict[Path, Stamp]:
        """Of those that no rule covers. A file that was read and is the same needs no judging."""
        stamps, rules = {}, self._projects.ignore_rules
        for path in paths:
            try:
                stamp = Stamp.of(path)
            except OSError:
                continue  # gone since it was listed
            if self._read_at.get(path) == stamp or not rules.cover_path(str(path)):
                stamps[path] = stamp
        return stamps

    def _review_failures(self, stamps: dict[Path, Stamp], errors: list[OSError]) -> None:
        """Queues the files that are due another try, and keeps the ledger's folders current."""
        closed = {
            Path(error.filename): error.strerror or "it cannot be listed"
            for error in errors
            if not isinstance(error, FileNotFoundError)
        }
        with self._store.read() as tx:
            failures, now = [f for f in tx.failures.with_pending() if f.phase == PHASE], tx.now
        over, gone = [], []
        for failure in failures:
            path = Path(failure.source)
            if not failure.key.startswith(self._tailer.key(path)):
                continue
            if (
                path in stamps
                and failure.next_retry
                and has_come(failure.next_retry, failure.last_at, now)
            ):
                self._read_at.pop(path, None)
            if failure.key.endswith("/folder"):
                over += [failure.key] if path not in closed else []
            elif not os.path.lexists(path):
                gone.append(failure)
        if over or gone or closed:
            with self._store.write() as tx:
                close_failure(tx, PHASE, *over)
                for failure in gone:
                    abandon_failure(tx, failure, _GONE)
                for path, cause in closed.items():
                    record_failure(tx, self._closed_folder(path, cause))

    def _closed_folder(self, path: Path, cause: str) -> NewFailure:
        return NewFailure(
            phase=PHASE,
            key=f"{self._tailer.key(path)}/folder",
            source=shown(path),
            error=cause,
            next_step="Let Grove's user read the folder. Every rescan tries it again.",
        )


def _in_reading_order(stamps: dict[Path, Stamp]) -> list[Path]:
    """Newest first; but what was rotated away comes before what its log went on to say."""
    oldest_first = sorted(stamps, key=lambda path: stamps[path].modified)
    rotated = [path for path in oldest_first if is_rotated(path)]
    return rotated + [path for path in reversed(oldest_first) if not is_rotated(path)]
