"""Works out which file a request means, however its path and project are spelt."""

import os
import posixpath
import re
from dataclasses import dataclass
from pathlib import Path

from grove.capture.readers.changed_files import within_repository
from grove.core.callers import OWNER, Caller
from grove.core.errors import InvalidInput, UnknownProject
from grove.graph.projects import Projects
from grove.local.checkout import split_line_number
from grove.local.file_hashes import checkout_root
from grove.local.places import FOLDER_SCHEME, is_remote, is_repository, local_folder
from grove.store import Tx

_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")


@dataclass(frozen=True, slots=True)
class Target:
    """A file, named from the root of its repository."""

    project: str | None  # None if Grove does not know the repository, or none was named
    path: str
    line: int | None
    root: Path | None  # a checkout that the daemon may read for this caller


def find_target(
    projects: Projects, tx: Tx, caller: Caller, project: str | None, given: str
) -> Target:
    """The daemon looks into a folder only for its own user, who could read it anyway."""
    may_read = caller.token == OWNER.token
    path, line = split_line_number(given.removeprefix(FOLDER_SCHEME))
    if "\0" in path or not path.strip():
        raise InvalidInput("path: give a file's name, such as src/app.py.")
    path = posixpath.normpath(path.replace("\\", "/"))
    if may_read and path.startswith("~/"):
        path = Path(path).expanduser().as_posix()
    named = Path(project) if project and project.startswith("/") else None
    if named and may_read and not _ABSOLUTE.match(path):
        path = _from_folder(named, path)
    if may_read and path.startswith("/") and os.path.isdir(path):  # noqa: PTH112
        raise InvalidInput(f"{path[:200]!r} is a folder. Name a file in it.")
    own_root = _checkout_holding(path) if may_read and path.startswith("/") else None
    if project is None and path.startswith("/"):
        project = str(own_root) if own_root else _known_folder(projects, tx, caller, path)
    slug = _slug(projects, tx, caller, project)
    locators = projects.whole(tx, slug, caller).locators if slug else []
    if own_root:
        return Target(slug, _real(path).relative_to(own_root).as_posix(), line, own_root)

    on_this_host = [local_folder(locator, projects.host) for locator in locators]
    roots = [root for root in (named, *on_this_host) if root and may_read and os.path.isdir(root)]  # noqa: PTH112
    if _ABSOLUTE.match(path):
        folders = [project or "", *(_folder_of(each) for each in locators if not is_remote(each))]
        path = _below_any(folders, path)
    elif path.partition("/")[0] == "..":
        raise InvalidInput(f"{path[:200]!r} lies outside the repository.")
    holding = (root for root in roots if os.path.lexists(root / path))
    return Target(slug, path, line, next(holding, roots[0] if roots else None))


def _from_folder(folder: Path, path: str) -> str:
    """A relative path starts at the named folder, or else at the top of its checkout."""
    start = folder if os.path.lexists(folder / path) else checkout_root(folder)
    return posixpath.normpath(start / path) if os.path.isdir(start) else path  # noqa: PTH112


def _checkout_holding(path: str) -> Path | None:
    folder = _real(path).parent
    return checkout_root(folder) if is_repository(folder) else None


def _known_folder(projects: Projects, tx: Tx, caller: Caller, path: str) -> str | None:
    """The slug of the project whose folder is nearest above the path."""
    above = {
        _folder_of(locator): project.slug
        for project in projects.visible(tx, caller)
        for locator in project.locators
        if not is_remote(locator) and path.startswith(f"{_folder_of(locator)}/")
    }
    return above[max(above, key=len)] if above else None


def _real(path: str) -> Path:
    return Path(os.path.realpath(path))


def _slug(projects: Projects, tx: Tx, caller: Caller, name: str | None) -> str | None:
    """The logs may know a repository under another folder and name. A wrong slug is an error."""
    try:
        return projects.for_reading(tx, caller, name)
    except UnknownProject:
        place = projects.place(name or "")
        if place.remote or place.folder:
            return None
        raise


def _folder_of(locator: str) -> str:
    folder = locator.removeprefix(FOLDER_SCHEME).partition("/")[2]
    return folder if _ABSOLUTE.match(folder) else f"/{folder}"


def _below_any(folders: list[str], path: str) -> str:
    for folder in filter(None, folders):
        if relative := within_repository(path, folder, folder):
            return relative
    raise InvalidInput(
        f"{path[:200]!r} lies in no folder of the project. Name it from the repository's root."
    )
