"""Reads one file from its cursor on. Each chunk commits with the cursor that it moved."""

import threading
import time
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Annotated

from grove.capture.continuation import may_be_found_elsewhere
from grove.capture.documents.table_files import keep_table
from grove.capture.files import Stamp, placed_messages, shown
from grove.capture.logs import NotALog, read_file
from grove.capture.reading import BrokenLine, Chunk, Position, TableFile
from grove.capture.rereading import reread, was_read_before
from grove.capture.turn_writer import READER_VERSION, TurnWriter
from grove.core.callers import OWNER
from grove.core.errors import UnreadableFile
from grove.core.failures import NewFailure
from grove.core.pacing import BackgroundThrottle
from grove.core.settings import Settings
from grove.core.times import Instant
from grove.core.turns import prompt_size
from grove.core.values import IF_SET, Value, digest
from grove.graph.projects import Projects
from grove.store import Store, StoredKind, Tx
from grove.store.failures import close_failure, record_failure

PHASE = "capture"


class Cursor(Value):
    host: str
    path: str
    position: Position = Position()
    passed_over: int = 0  # the size at which the file was found to be no log
    reader_version: int = 0
    gone_since: Annotated[Instant | None, IF_SET] = None  # when cleanup first missed the file

    @property
    def is_outdated(self) -> bool:
        return self.reader_version < READER_VERSION and self.position.offset > 0


CURSORS = StoredKind("cursor", Cursor, forget=None)
# Where the reading of each plain or cut log last ended, by the hash of its last line.
# One stays for each such log even when it is gone, as does the cursor of a cut one. If the log
# came back without its start, nothing else would give its turns the ids that they had: they would
# be stored twice, forgotten ones included, and a new message that repeats an old one would be lost.
LOG_ENDS = StoredKind(
    "log_end",
    Cursor,
    forget=None,
    is_expired=lambda end, _: not may_be_found_elsewhere(end.position),
)


def read_from_the_start(tx: Tx, key: str) -> None:
    """Has the next reading of a file start again, knowing how the last one ended."""
    if cursor := CURSORS.on(tx.session).get(key):
        update = {"position": replace(cursor.position, fingerprint=""), "passed_over": 0}
        CURSORS.on(tx.session).put(key, cursor.model_copy(update=update))


@dataclass(slots=True)
class ReadProgress:
    turns: int = 0
    # In a dry run: the size of all turns, then the count and size of a person's or a document's.
    characters: int = 0
    said_turns: int = 0
    said_characters: int = 0
    broken: int = 0
    offset: int = 0
    finished: bool = True
    error: str | None = None


@dataclass(frozen=True, slots=True)
class Options:
    project: str | None = None  # for a file that names no place
    since: datetime | None = None
    dry_run: bool = False
    seconds: float | None = None  # stop after the first chunk that ends later than this
    named: bool = False  # the user named this very file, so it must be a log
    document: bool = False


class Tailer:
    """Reads files into the store, and keeps their cursors and their failures."""

    def __init__(
        self,
        store: Store,
        settings: Settings,
        projects: Projects,
        turn_writer: TurnWriter,
        throttle: BackgroundThrottle,
    ) -> None:
        self._store = store
        self._settings = settings
        self._projects = projects
        self._turn_writer = turn_writer
        self._throttle = throttle
        self._locks: defaultdict[Path, threading.Lock] = defaultdict(threading.Lock)

    def key(self, path: Path) -> str:
        return digest(self._projects.host, shown(path))

    def is_busy(self, path: Path) -> bool:
        return self._locks[path].locked()

    def read(self, path: Path, options: Options) -> ReadProgress:
        """A file's own troubles go to the ledger and into the result; the store's are raised."""
        progress = ReadProgress()
        if self._projects.ignore_rules.cover_path(str(path)):
            return progress
        with self._locks[path]:
            try:
                self._read(path, options, progress)
            except FileNotFoundError:
                pass  # moved or deleted since it was found; the next scan has it or not
            except (UnreadableFile, OSError) as error:
                self._unreadable(path, error, options, progress)
        return progress

    def read_again(self, path: Path) -> None:
        """Mends what an earlier release stored from a log, and reads nothing that is new in it."""
        if not self._projects.ignore_rules.cover_path(str(path)):
            with self._locks[path], suppress(UnreadableFile, OSError):
                self._position(path, Options())

    def _position(self, path: Path, options: Options) -> Position:
        with self._store.read() as tx:
            cursor = CURSORS.on(tx.session).get(self.key(path))
        if cursor and cursor.is_outdated and not (options.dry_run or options.document):
            position = self._reread(path, cursor.position, options)
            with self._store.write() as tx:
                self._save(tx, path, position)
            return position
        return cursor.position if cursor else Position()

    def _reread(self, path: Path, old: Position, options: Options) -> Position:
        """Returns where to go on from: the end, or the start if the log holds anything new."""
        zone, position, log = self._settings.zone, Position(), []
        first_unread = next(read_file(path, old, zone), None) if old.offset else None
        was_rewritten = first_unread is not None and first_unread.from_start
        for chunk in read_file(path, Position(), zone):
            log += placed_messages(chunk.messages, path, self._projects, options.project)
            position = chunk.position
        with self._store.write(long=True) as tx:
            complete = reread(tx, self._turn_writer, log, 0 if was_rewritten else old.line)
        return position if complete and first_unread is None else Position()

    def _mend_if_read_before(self, path: Path, chunk: Chunk, options: Options) -> None:
        if chunk.from_start and not (options.dry_run or options.document or options.since):
            with self._store.read() as tx:
                read_before = was_read_before(tx, chunk.messages)
            if read_before:
                self._reread(path, Position(), options)

    def _read(self, path: Path, options: Options, progress: ReadProgress) -> None:
        position = self._position(path, options)
        progress.offset, started = position.offset, time.monotonic()
        for chunk in self._chunks(path, position, options):
            self._mend_if_read_before(path, chunk, options)
            self._take(path, chunk, options, progress)
            late = options.seconds is not None and time.monotonic() - started > options.seconds
            if late or not self._throttle.carry_on():
                progress.finished = False
                return

    def _chunks(self, path: Path, position: Position, options: Options) -> Iterator[Chunk]:
        if not path.is_file() and path.exists():
            raise UnreadableFile("it is not a regular file")
        if options.document:
            from grove.capture.documents import read_document

            return read_document(path, self._settings.zone)
        return read_file(
            path, position, self._settings.zone, self._throttle.in_demand, self._find_ends
        )

    def _find_ends(self, lines: Collection[str]) -> dict[str, Position]:
        with self._store.read() as tx:
            ends = LOG_ENDS.on(tx.session).get_many(lines)
        return {line: cursor.position for line, cursor in ends.items()}

    def _take(self, path: Path, chunk: Chunk, options: Options, progress: ReadProgress) -> None:
        since = options.since
        messages = [m for m in chunk.messages if not (since and m.at and m.at < since)]
        found = placed_messages(messages, path, self._projects, options.project)
        progress.offset = chunk.position.offset
        progress.broken += len(chunk.broken)
        if options.dry_run:
            with self._store.read() as tx:
                new = self._turn_writer.new(tx, found)
            progress.turns += len(new)
            for message in (placed.message for placed in new):
                size = prompt_size(message.role, message.text, message.locator)
                progress.characters += size
                if message.role == "human" or (message.role == "tool" and message.locator):
                    progress.said_turns += 1
                    progress.said_characters += size
            return
        with self._store.write() as tx:
            stored = self._turn_writer.store(
                tx, found, OWNER, shared=self._settings.capture.share, may_mend=chunk.may_mend
            )
            for table in chunk.tables:
                self._keep_table(tx, path, table, options)
            self._note_lines(tx, path, chunk)
            # What `since` leaves out must stay ahead of the cursor, for a later full reading.
            if since is None and not options.document:
                goes_on = not (chunk.from_start or chunk.takes_over)
                self._save(tx, path, chunk.position, goes_on=goes_on)
        progress.turns += stored

    def _keep_table(self, tx: Tx, path: Path, table: TableFile, options: Options) -> None:
        passages = placed_messages(table.messages, path, self._projects, options.project)
        if ids := {placed.message.id for placed in passages}:
            keep_table(tx, self._settings.home, table.name, table.content, ids)

    def _save(
        self, tx: Tx, path: Path, position: Position, passed_over: int = 0, *, goes_on: bool = False
    ) -> None:
        cursor = Cursor(
            host=self._projects.host,
            path=shown(path),
            position=position,
            passed_over=passed_over,
            reader_version=READER_VERSION,
        )
        cursors, ends = CURSORS.on(tx.session), LOG_ENDS.on(tx.session)
        if may_be_found_elsewhere(position):
            # The end of what this path held before stays, since that may have been rotated away.
            if goes_on and (before := cursors.get(self.key(path))):
                ends.delete(*before.position.tail[-1:])
            ends.put(position.tail[-1], cursor)
        cursors.put(self.key(path), cursor)

    def _note_lines(self, tx: Tx, path: Path, chunk: Chunk) -> None:
        key = self.key(path)
        close_failure(tx, PHASE, f"{key}/file", *([f"{key}/lines"] if chunk.from_start else []))
        if chunk.broken:
            record_failure(tx, _broken_lines(key, path, chunk.broken))

    def _unreadable(
        self, path: Path, error: Exception, options: Options, progress: ReadProgress
    ) -> None:
        if isinstance(error, NotALog) and not options.named:
            if not options.dry_run:
                with self._store.write() as tx:
                    self._save(tx, path, Position(), passed_over=_size(path))
            return
        progress.error = getattr(error, "strerror", None) or str(error)
        if options.dry_run:
            return
        passing = isinstance(error, OSError)
        wait = timedelta(seconds=self._settings.capture.rescan_seconds)
        with self._store.write() as tx:
            new_failure = NewFailure(
                phase=PHASE,
                key=f"{self.key(path)}/file",
                source=shown(path),
                error=progress.error,
                next_step="Check the file's permissions and its disk."
                if passing
                else "Mend or remove the file, or skip this failure.",
                next_retry=tx.now + wait if passing else None,
            )
            record_failure(tx, new_failure)


def _size(path: Path) -> int:
    try:
        return Stamp.of(path).size
    except OSError:
        return 0


def _broken_lines(key: str, path: Path, broken: list[BrokenLine]) -> NewFailure:
    more = f" ({len(broken)} lines are broken)" if len(broken) > 1 else ""
    return NewFailure(
        phase=PHASE,
        key=f"{key}/lines",
        source=shown(path),
        line=broken[0].line,
        lines=[item.line for item in broken],
        error=f"line {broken[0].line}: {broken[0].cause}{more}",
        next_step="The other lines are stored. Mend the line and it is read again, or skip this.",
    )
