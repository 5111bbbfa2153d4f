"""The register of projects: which slug a name, a remote or a folder stands for."""

import difflib
import os
from itertools import count
from pathlib import Path

from grove.core.callers import Caller
from grove.core.errors import Forbidden, IgnoredProject, InvalidInput, UnknownProject
from grove.core.projects import Project, slug_for
from grove.core.settings import CaptureSettings
from grove.core.values import Value, digest
from grove.graph import merging
from grove.graph.ignoring import IgnoreRules
from grove.graph.likeness import name_rank
from grove.local.places import (
    Place,
    comparable_path,
    folder_key,
    is_remote,
    local_folder,
    place_named,
    repository_name,
    spellings_of,
)
from grove.store import StoredKind, Tx


class Checkout(Value):
    project: str


CHECKOUTS = StoredKind("checkout", Checkout)  # keyed by the hash of `Place.checkout`


class Projects:
    """Finds and makes projects, and is the one gate for whether something of one may be stored.

    `find` and `claim` give the slug that a place's turns are stored under, which a merge leaves
    as it is. `for_reading` gives the slug that the merged project goes by.
    """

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
        whole = self.whole(tx, known.slug)
        if rules.cover_names([whole.slug, *whole.merged, *whole.locators]):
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
        """Each with all that was merged into it."""
        members: dict[str, list[Project]] = {}
        for project in tx.projects.all():
            if caller.sees_project(project.slug):
                members.setdefault(tx.merges.head(project.slug, caller), []).append(project)
        return [_joined(head, members[head]) for head in sorted(members)]

    def whole(self, tx: Tx, slug: str, caller: Caller | None = None) -> Project:
        """The merged project that the slug belongs to, as far as the caller may see it."""
        slugs = [
            each for each in tx.merges.members(slug) if not caller or caller.sees_project(each)
        ]
        return _joined(tx.merges.head(slug, caller), list(tx.projects.get_many(slugs).values()))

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
            return tx.merges.head(found.slug, caller)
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
        self._learn(tx, project, place)
        return project.slug

    def add_locator(self, tx: Tx, caller: Caller, name: str, locator: str) -> Project:
        slug = self.for_reading(tx, caller, name) or ""
        place = place_named(locator, self.host)
        if place is None:
            raise InvalidInput(f"{locator!r} is neither a git remote nor an absolute folder.")
        known = {*self.whole(tx, slug).locators, place.remote, place.folder}
        for other in tx.projects.all():
            if place.locator not in other.locators or tx.merges.head(other.slug) == slug:
                continue
            if known.issuperset(self.whole(tx, other.slug).locators):
                self.merge(tx, caller, other.slug, slug)  # or nothing would lead to its turns
            else:
                # New logs go to the named project from now on; what is stored does not move.
                kept = [loc for loc in other.locators if loc not in place]
                tx.projects.put(other.slug, other.model_copy(update={"locators": kept}))
        self.add(tx, slug, [place.locator])
        return self.whole(tx, slug)

    def merge(self, tx: Tx, caller: Caller, name: str, into: str) -> Project:
        """`name` may also be a remote or a folder of which nothing is stored yet."""
        head = self.for_reading(tx, caller, into) or ""
        for side in (name, into):
            if self.ignores(tx, side):
                raise IgnoredProject(f"The settings ignore {side[:200]!r}, so it cannot be merged.")
        place = self.place(name)
        if not self.find(tx, place) and (place.remote or self.folder_here(place.folder)):
            self._learn(tx, tx.projects.get(head) or Project(slug=head), place)
            return self.whole(tx, head)
        slug = self.for_reading(tx, caller, name) or ""
        if slug == head and not tx.merges.of(slug_for(name)):
            raise InvalidInput(f"{name[:200]!r} and {into[:200]!r} are one project already.")
        merging.merge(tx, slug, head)
        return self.whole(tx, head)

    def unmerge(self, tx: Tx, caller: Caller, name: str) -> Project:
        self.for_reading(tx, caller, name)
        found = self.find(tx, self.place(name))
        slug = found.slug if found else name
        merging.unmerge(tx, slug)
        return self.whole(tx, slug)

    def find(self, tx: Tx, place: Place) -> Project | None:
        if not (place.remote or place.folder):
            return tx.projects.get(slug_for(place.name))
        projects = tx.projects.all()
        by_remote = next((each for each in projects if place.remote in each.locators), None)
        found = by_remote or self._by_checkout(tx, place)
        spellings = spellings_of(place, self.host)
        for project in projects:
            folders = (folder_key(each) for each in project.locators if not is_remote(each))
            if spellings.isdisjoint(folders):
                continue
            if found is None:
                # A folder that now holds another repository is another project.
                if not (place.remote and self.whole(tx, project.slug).has_a_remote):
                    return project
            elif tx.merges.head(found.slug) == tx.merges.head(project.slug):
                return project  # so that its conversations go on under one slug
        # A project that was only ever named goes to the first repository of that name.
        slug = slug_for(place.name)
        return found or next((p for p in projects if p.slug == slug and not p.locators), None)

    def _by_checkout(self, tx: Tx, place: Place) -> Project | None:
        known = CHECKOUTS.on(tx.session).get(digest(place.checkout)) if place.checkout else None
        return tx.projects.get(known.project) if known else None

    def _learn(self, tx: Tx, project: Project, place: Place) -> None:
        if not project.locators:
            tx.projects.put(project.slug, project)
        self.add(tx, project.slug, list(filter(None, [place.remote, place.folder])))
        if place.checkout is None:
            return
        before = self._by_checkout(tx, place)
        if before is None:
            CHECKOUTS.on(tx.session).put(digest(place.checkout), Checkout(project=project.slug))
        elif before.slug != project.slug:  # it was given a remote that Grove knew from elsewhere
            self.join(tx, project.slug, before.slug)

    def add(self, tx: Tx, slug: str, locators: list[str]) -> None:
        """Gives the project those locators that it lacks, and asks nobody's leave."""
        known = self.whole(tx, slug).locators if locators else []
        new = [locator for locator in locators if locator not in known]
        if new and (project := tx.projects.get(slug)):
            tx.projects.put(slug, Project(slug=slug, locators=[*project.locators, *new]))

    def join(self, tx: Tx, slug: str, into: str) -> bool:
        """False if it takes a person. The repository's name stays, else that of a remote's side."""
        if not self.may_join(tx, slug, into):
            return False
        sides = [self.whole(tx, into), self.whole(tx, slug)]
        remotes = [locator for side in sides for locator in side.locators if is_remote(locator)]
        names = set(map(repository_name, remotes))
        if remotes:
            sides.sort(key=lambda side: (side.slug not in names, not side.has_a_remote))
        else:
            sides.sort(key=_rank_by_folders)
        merging.merge(tx, sides[1].slug, sides[0].slug)
        return True

    def may_join(self, tx: Tx, one: str, other: str) -> bool:
        if tx.merges.is_split(one, other) or self.ignores(tx, one) or self.ignores(tx, other):
            return False
        rulings = merging.APART.on(tx.session).all()
        return not merging.are_kept_apart(rulings, tx.merges.members(one), tx.merges.members(other))

    def folder_here(self, locator: str | None) -> Path | None:
        """The folder that the locator names, if it is on this machine now."""
        folder = local_folder(locator or "", self.host)
        return folder if folder and os.path.isdir(folder) else None  # noqa: PTH112  (is_dir may raise)

    def _new(self, tx: Tx, place: Place) -> Project:
        base = slug_for(place.name)
        candidates = (base if number == 1 else f"{base}-{number}" for number in count(1))
        return Project(slug=next(slug for slug in candidates if tx.projects.get(slug) is None))


def _rank_by_folders(project: Project) -> tuple[object, ...]:
    folders = [comparable_path(locator).casefold() for locator in project.locators]
    own = [folder for folder in folders if slug_for(repository_name(folder)) == project.slug]
    return name_rank(project.slug, own or folders)


def _joined(head: str, members: list[Project]) -> Project:
    members = sorted(members, key=lambda member: (member.slug != head, member.slug))
    locators = dict.fromkeys(locator for member in members for locator in member.locators)
    merged = [member.slug for member in members if member.slug != head]
    return Project(slug=head, locators=list(locators), merged=merged)
