"""Keeps up with the notes in the watched folders."""

import os
import threading
from collections.abc import Collection
from pathlib import Path

from grove.capture.files import FileFinder, Stamp, find_files, shown
from grove.core.callers import OWNER
from grove.core.errors import UnreadableFile
from grove.core.schemas.notes import NoteRead, SavedNote
from grove.features.notes.files import is_candidate, is_markdown, load, read_in_turn
from grove.features.notes.reader import PHASE, failure_key, read_note, report
from grove.phases.phase import Context
from grove.store.failures import close_failure


class NoteFolders:
    """Reads a person's edits of Markdown notes back into their records."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._folders = context.settings.capture.notes
        self.watch(context.settings.watch)
        self._finder = FileFinder(is_markdown)
        self._read_at: dict[Path, Stamp] = {}
        self._failing: set[Path] = set()
        self._reading = threading.Lock()

    def watch(self, paths: list[Path]) -> None:
        """Notes may lie among the logs, as well as in their own folders."""
        self.roots = list(dict.fromkeys([*paths, *self._folders]))

    def scan(self) -> int:
        """Reads every note that may have changed. Returns how many held edits."""
        found = self._finder.under(self.roots)
        return self._read_changed([path for path in found if is_candidate(path, self.roots)])

    def touched(self, paths: Collection[Path]) -> int:
        """The same, for what file events point at."""
        found = {*paths, *find_files(filter(os.path.isdir, paths), is_markdown)}
        notes = [path for path in found if is_candidate(path, self.roots)]
        return self._read_changed(notes) if notes else 0

    def read(
        self, path: Path, last_try: bool = True, project: str | None = None, dry_run: bool = False
    ) -> NoteRead | None:
        """None if the file is no note."""
        context, options = (
            self._context,
            {"last_try": last_try, "project": project, "dry_run": dry_run},
        )
        try:
            is_ignored = context.projects.ignore_rules.cover_path(str(path))
            saved = None if is_ignored else load(path, self._folders)
        except UnreadableFile as error:
            unread = SavedNote(path=shown(path), text="").model_copy(update=options)
            return NoteRead(edited=True, error=report(context, OWNER, unread, error))
        return read_note(context, OWNER, saved.model_copy(update=options)) if saved else None

    def _read_changed(self, paths: list[Path]) -> int:
        with self._reading:
            # A note that failed may have been waiting for a record that is there by now.
            results = read_in_turn(sorted({*paths, *self._failing}), self._read_if_changed)
            self._failing = {path for path, result in results.items() if result.error}
            self._close_those_gone()
        return sum(result.edited and not result.error for result in results.values())

    def _read_if_changed(self, path: Path, last_try: bool) -> NoteRead | None:
        try:
            stamp = Stamp.of(path)  # taken before reading, so a racing save is not missed
        except OSError:
            self._read_at.pop(path, None)
            return None
        if self._read_at.get(path) == stamp or not self._context.throttle.carry_on():
            return None
        result = self.read(path, last_try)
        if not (result and result.error):
            self._read_at[path] = stamp
        return result

    def _close_those_gone(self) -> None:
        """Removing a bad note mends it too, and so does making it no note at all."""
        with self._context.store.read() as tx:
            failures = [failure for failure in tx.failures.with_pending() if failure.phase == PHASE]
        over = [
            failure.key
            for failure in failures
            if failure.key == failure_key(OWNER, failure.source)
            and self._is_gone(Path(failure.source))
        ]
        if over:
            with self._context.store.write() as tx:
                close_failure(tx, PHASE, *over)

    def _is_gone(self, path: Path) -> bool:
        try:
            # A path whose folder is not here either may be on another machine.
            here = is_candidate(path, self.roots) or os.path.lexists(path.parent)
            return here and load(path, self._folders) is None
        except UnreadableFile:
            return False
