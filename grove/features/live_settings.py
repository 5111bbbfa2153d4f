"""Lets a running daemon take up what `grove.toml` now says to watch, and to ignore."""

import threading
from pathlib import Path

from grove.capture.scanner import Scanner
from grove.core.errors import SettingsError
from grove.core.logging import log
from grove.core.settings import Settings, load_settings, saved_watch_paths
from grove.features.notes.folders import NoteFolders
from grove.graph.ignoring import IgnoreRules
from grove.graph.projects import Projects


class LiveSettings:
    """Follows edits to the watch paths and the ignore rules. Other settings need a restart."""

    def __init__(
        self, settings: Settings, projects: Projects, scanner: Scanner, notes: NoteFolders
    ) -> None:
        self._home = settings.home
        self._projects = projects
        self._scanner = scanner
        self._notes = notes
        self._lock = threading.Lock()
        self._content = self._read()
        self._saved_paths = saved_watch_paths(self._home)

    def refresh(self) -> None:
        """Raises while the file is broken, and the settings in force then stay."""
        with self._lock:
            content = self._read()
            if content == self._content:
                return
            try:
                capture = load_settings(home=self._home).capture
                saved_paths = saved_watch_paths(self._home)
            except SettingsError as error:
                raise SettingsError(f"The daemon keeps its earlier settings. {error}") from None
            # The rules first, so that nothing of a new path is read under the old ones.
            self._projects.ignore_rules = IgnoreRules(capture, self._home)
            self._watch(saved_paths)
            self._content = content
            log.info("settings_reloaded", watch=list(map(str, self._scanner.roots)))

    def _watch(self, saved_paths: list[Path]) -> None:
        """Only the difference is applied, so paths from a flag or a variable stay."""
        removed = set(self._saved_paths) - set(saved_paths)
        kept = [root for root in self._scanner.roots if root not in removed]
        added = [path for path in saved_paths if path not in self._saved_paths]
        self._scanner.roots = list(dict.fromkeys([*kept, *added]))
        self._notes.watch(self._scanner.roots)
        self._saved_paths = saved_paths

    def _read(self) -> bytes:
        try:
            return (self._home / "grove.toml").read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return b""
