"""Finds the files under watched paths, and the place that each message belongs to."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from grove.capture.opencode_database import is_database, side_file
from grove.capture.reading import LogPlace, Message
from grove.capture.turn_writer import PlacedMessage
from grove.core.projects import DEFAULT_PROJECT
from grove.core.values import digest
from grove.graph.projects import Projects
from grove.local.places import Place, place_of

_NEVER_LOGS = {".git", "node_modules", ".venv", "__pycache__"}
OnError = Callable[[OSError], None]


class Stamp(NamedTuple):
    """Changes whenever the file may have."""

    size: int
    modified: int
    changed: int
    inode: int
    side_size: int = 0

    @classmethod
    def of(cls, path: Path) -> "Stamp":
        stat = path.stat()
        stamp = cls(stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino)
        if is_database(path):
            with suppress(FileNotFoundError):
                side = cls.of(side_file(path))
                latest = max(stamp.modified, side.modified)
                return stamp._replace(modified=latest, side_size=side.size)
        return stamp


class FileFinder:
    """Finds the wanted files under some roots. It knows a folder again whose names are the same."""

    def __init__(self, wanted: Callable[[Path], bool]) -> None:
        self._wanted = wanted
        self._folders: dict[str, tuple[list[str], list[Path]]] = {}

    def under(self, roots: Iterable[Path], on_error: OnError | None = None) -> Iterator[Path]:
        """A file that is named outright is taken whatever its name. Links are followed."""
        folders = {}
        for root in roots:
            if os.path.isfile(root):  # noqa: PTH113  (Path.is_file raises without permission)
                yield root
                continue
            for folder, names in _walk(root, on_error):
                known = self._folders.get(folder)
                if known is None or known[0] != names:
                    paths = map(Path(folder).joinpath, sorted(names))
                    known = names, list(filter(self._wanted, paths))
                folders[folder] = known
                yield from known[1]
        self._folders = folders


def find_files(
    roots: Iterable[Path], wanted: Callable[[Path], bool], on_error: OnError | None = None
) -> Iterator[Path]:
    return FileFinder(wanted).under(roots, on_error)


def _walk(root: Path, on_error: OnError | None) -> Iterator[tuple[str, list[str]]]:
    """Each folder once, with the names of its files. `os.walk` would ask twice about each."""
    waiting = [(str(root), os.path.realpath(root))]
    visited = set(map(str, Path(waiting[0][1]).parents))
    while waiting:
        folder, real = waiting.pop()
        if real in visited:  # a link back up, or a second way to one folder
            continue
        visited.add(real)
        try:
            names, subfolders = _listing(folder)
        except OSError as error:
            if on_error:
                on_error(error)
            continue
        yield folder, names
        for entry in sorted(subfolders, key=lambda entry: entry.name, reverse=True):
            if entry.name not in _NEVER_LOGS:
                inside = f"{real.rstrip(os.sep)}{os.sep}{entry.name}"
                waiting.append(
                    (entry.path, os.path.realpath(entry) if entry.is_symlink() else inside)
                )


def _listing(folder: str) -> tuple[list[str], list[os.DirEntry[str]]]:
    names, subfolders = [], []
    with os.scandir(folder) as entries:
        for entry in entries:
            try:
                is_a_folder = entry.is_dir()
            except OSError:  # such as a link to itself
                is_a_folder = False
            if is_a_folder:
                subfolders.append(entry)
            else:
                names.append(entry.name)
    return names, subfolders


def shown(path: Path) -> str:
    """A file's name need not be valid Unicode, but what is stored must be."""
    return os.fsencode(path).decode(errors="replace")


def placed_messages(
    messages: Sequence[Message], path: Path, projects: Projects, fallback: str | None = None
) -> list[PlacedMessage]:
    """Leaves out what was said in an ignored folder. `fallback` serves logs that name no place."""
    origins = {message.origin for message in messages}
    places = {origin: place_of_origin(origin, projects, fallback) for origin in origins}
    folders = {message.folder for message in messages} | {origin.folder for origin in origins}
    ignored = {
        folder for folder in folders if folder and projects.ignore_rules.cover_folder(folder)
    }
    name = shown(path)
    return [
        PlacedMessage(_scoped(message, places[message.origin]), places[message.origin], name)
        for message in messages
        if message.folder not in ignored and message.origin.folder not in ignored
    ]


def _scoped(message: Message, place: Place) -> Message:
    """One document may be ingested into two projects."""
    if message.locator is None:
        return message
    return replace(message, id=digest(message.id, place.locator))


def place_of_origin(origin: LogPlace, projects: Projects, fallback: str | None) -> Place:
    if origin.project:
        return projects.place(origin.project)
    found = place_of(origin.folder, origin.remote, projects.host)
    return found or projects.place(fallback or DEFAULT_PROJECT)
