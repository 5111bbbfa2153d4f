"""Records that mirror repository files. The client checks them: a daemon may be elsewhere."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from grove.client.connection import Connection
from grove.client.here import folder_named, project_here
from grove.core.errors import Unavailable
from grove.core.projects import ProjectList
from grove.core.schemas.briefs import Brief
from grove.local import file_hashes as repository_files
from grove.local.checkout import surroundings
from grove.local.places import Place, place_named, place_of


def checked_brief(connection: Connection, project: str | None, options: Mapping[str, Any]) -> Brief:
    """The brief for the named project, else this folder's, with its files' conflicts shown."""
    request = {**options, "project": project_here(connection.settings, project)}
    folder = folder_named(project)
    request |= surroundings(folder) if folder else {}
    brief = connection.call("POST", "/v1/resume", Brief, request)
    if folder is None and not _may_be_here(connection, brief.locators):
        return brief
    root = repository_files.checkout_root(folder or Path.cwd())
    drift = repository_files.drift(root, (mirror.model_dump() for mirror in brief.mirrors))
    if folder is None and not brief.locators and _here(connection).name != brief.project:
        # Nothing says that this folder is the project's, so an absent file proves nothing.
        drift = {record: state for record, state in drift.items() if state == "changed"}
    if not drift:
        return brief
    return connection.call("POST", "/v1/resume", Brief, request | {"drift": drift})


def with_hashes(
    connection: Connection, directive: Mapping[str, Any], project: str | None
) -> dict[str, Any]:
    """Fills in `verify.hash` wherever `verify.locator` is a file of the project's checkout."""
    changes = directive.get("changes")
    if not isinstance(changes, list):
        return dict(directive)
    folder = folder_named(project)
    root = repository_files.checkout_root(folder or Path.cwd())
    filled = [_with_hash(root, change) for change in changes]
    if filled != changes and (folder or _is_checked_out_here(connection, str(project))):
        return {**directive, "changes": filled}
    return dict(directive)


def _with_hash(root: Path, change: Any) -> Any:
    check = change.get("verify") if isinstance(change, dict) else None
    if not isinstance(check, dict) or check.get("hash") or not check.get("locator"):
        return change
    found = repository_files.file_hash(root, str(check["locator"]))
    return change | {"verify": check | {"hash": found}} if found else change


def _is_checked_out_here(connection: Connection, project: str) -> bool:
    if place := place_named(project, connection.settings.capture.host):
        return _may_be_here(connection, [place.locator])
    try:
        projects = connection.call("GET", "/v1/projects", ProjectList).projects
    except Unavailable:
        return _here(connection).name.casefold() == project.casefold()
    locators = [loc for p in projects if p.slug == project.casefold() for loc in p.locators]
    return _may_be_here(connection, locators)


def _may_be_here(connection: Connection, locators: list[str]) -> bool:
    """A project that was only ever named could be any folder."""
    here = _here(connection)
    return not locators or here.remote in locators or here.folder in locators


def _here(connection: Connection) -> Place:
    place = place_of(str(Path.cwd()), None, connection.settings.capture.host)
    assert place is not None
    return place
