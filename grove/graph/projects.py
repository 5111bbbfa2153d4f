"""The register of projects: which slug a name, a remote or a folder stands for."""

import difflib
from itertools import count
from pathlib import Path

from grove.core.callers import Caller
from grove.core.errors import Forbidden, IgnoredProject, InvalidInput, UnknownProject
from grove.core.projects import Project, slug_for
from grove.core.settings import CaptureSettings
from grove.graph.ignoring import IgnoreRules
from grove.local.places import FOLDER_SCHEME, Place, local_folder, place_named
from grove.store import Tx


class Projects:
    """Finds and makes projects, and is the one gate for whether something of one may be stored."""

    def __init__(self, settings: CaptureSettings, home: Path) -> None:
        self.host = settings.host
        self.ignore_rules = IgnoreRules(settings, home)

    def ignores(self, tx: Tx, project: str | Place) -> bool:
        """For a slug, a remote or a folder. A rule for any name of a project covers them all."""
        rules = self.ignore_rules
        if not rules:
            return False
        place = self.place(project) if isinstance(project, str) else project
        known = self.find(tx, place)
        is_covered = place.given and rules.cover_folder(place.given, known.slug if known else None)
        if is_covered or rules.cover_place(place):
            return True
        if known is None:
            return False
        if rules.cover_names([known.slug, *known.locators]):
            return True
        # One clone may lie in an ignored folder, and another not.
        folders = [local_folder(locator, self.host) for locator in known.locators]
        covered = [rules.cover_path(str(folder)) for folder in folders if folder]
        return place.folder is None and bool(covered) and all(covered)

    def ignored_slugs(self, tx: Tx, caller: Caller) -> list[str]:
        """The stored projects that the settings have come to ignore."""
        known = self.visible(tx, caller) if self.ignore_rules else []
        return [project.slug for project in known if self.ignores(tx, project.slug)]

    def visible(self, tx: Tx, caller: Caller) -> list[Project]:
        return [project for project in tx.projects.all() if caller.sees_project(project.slug)]

    def place(self, name: str) -> Place:
        """A plain slug is a place with no locators."""
        return place_named(name, self.host) or Place(name, None, None)

    def for_reading(self, tx: Tx, caller: Caller, name: str | None) -> str | None:
        """A project that the caller may not see is as unknown as one that does not exist."""
        if name is None:
            return None
        place = self.place(name)
        found = self.find(tx, place)
        if found and caller.sees_project(found.slug):
            return found.slug
        slugs = [project.slug for project in self.visible(tx, caller)]
        near = difflib.get_close_matches(slug_for(place.name), slugs, 3, 0.5)
        advice = f"Near matches: {', '.join(near)}." if near else "`grove projects` lists them."
        raise UnknownProject(f"Unknown project {name[:200]!r}. {advice}")

    def for_writing(self, tx: Tx, caller: Caller, name: str) -> str:
        slug = self.claim(tx, caller, self.place(name))
        if self.ignores(tx, name):
            raise IgnoredProject(f"The settings ignore the project {slug!r}, so nothing is stored.")
        return slug

    def claim(self, tx: Tx, caller: Caller, place: Place) -> str:
        """The place's project, which is created if need be and learns the place's locators."""
        project = self.find(tx, place) or self._new(tx, place)
        if not caller.sees_project(project.slug):
            raise Forbidden(
                f"This token may not write to {place.name[:200]!r}. "
                f"Its projects are: {', '.join(caller.project_list or [])}."
            )
        new = [loc for loc in (place.remote, place.folder) if loc and loc not in project.locators]
        if new or not project.locators:
            locators = [*project.locators, *new]
            tx.projects.put(project.slug, project.model_copy(update={"locators": locators}))
        return project.slug

    def add_locator(self, tx: Tx, caller: Caller, name: str, locator: str) -> Project:
        slug = self.for_reading(tx, caller, name)
        place = place_named(locator, self.host)
        if place is None:
            raise InvalidInput(f"{locator!r} is neither a git remote nor an absolute folder.")
        projects = {project.slug: project for project in tx.projects.all()}
        project = projects.pop(slug or "")
        for other in projects.values():
            if place.locator in other.locators:
                # New logs go to the named project from now on; what is stored does not move.
                kept = [loc for loc in other.locators if loc not in place]
                tx.projects.put(other.slug, other.model_copy(update={"locators": kept}))
        locators = list(dict.fromkeys([*project.locators, place.locator]))
        project = project.model_copy(update={"locators": locators})
        tx.projects.put(project.slug, project)
        return project

    def find(self, tx: Tx, place: Place) -> Project | None:
        if not (place.remote or place.folder):
            return tx.projects.get(slug_for(place.name))
        projects = tx.projects.all()
        for project in projects:
            if place.remote in project.locators:
                return project
        for project in projects:
            # A folder that now holds another repository is another project.
            if place.folder in project.locators and not (place.remote and _has_remote(project)):
                return project
        # A project that was only ever named goes to the first repository of that name.
        slug = slug_for(place.name)
        return next((p for p in projects if p.slug == slug and not p.locators), None)

    def _new(self, tx: Tx, place: Place) -> Project:
        base = slug_for(place.name)
        candidates = (base if number == 1 else f"{base}-{number}" for number in count(1))
        return Project(slug=next(slug for slug in candidates if tx.projects.get(slug) is None))


def _has_remote(project: Project) -> bool:
    return any(not locator.startswith(FOLDER_SCHEME) for locator in project.locators)
