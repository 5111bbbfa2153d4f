"""The project of the working directory, which commands and `grove mcp` default to."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from grove.core.errors import NotFound, UnknownProject
from grove.core.settings import Settings
from grove.local.checkout import branch_of
from grove.local.places import is_repository, place_of

T = TypeVar("T")


def folder_named(project: str | None) -> Path | None:
    """The folder that a `project` argument is, where none means this one."""
    if project and project.partition("/")[0] not in ("", ".", "..", "~"):
        return None
    return Path(project or ".").expanduser().resolve()


def project_here(settings: Settings, named: str | None = None) -> str:
    """The named project, else this folder's. A daemon elsewhere is told a folder's remote."""
    if (path := folder_named(named)) is None:
        return str(named)
    folder = str(path)
    place = place_of(folder, None, settings.capture.host)
    return place.locator if place and settings.url else folder


def branch_here(named: str | None = None) -> str | None:
    """That of the folder named. An agent that names its project by a slug works in this one."""
    return branch_of(folder_named(named) or Path.cwd())


def read_here(settings: Settings, project: str | None, read: Callable[[str | None], T]) -> T:
    """A folder that is no project and no repository, such as a home, reads all projects."""
    if project:
        return read(project_here(settings, project))
    try:
        return read(project_here(settings))
    except NotFound as error:
        if error.code != UnknownProject.code or is_repository(Path.cwd()):
            raise
    return read(None)
