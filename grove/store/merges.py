"""Which projects were merged into which.

A merge moves nothing. Turns and records stay under the slug that they were stored with, and a read
of any member of a merged project covers all its members. So a merge is one small write, however
large the projects are, and undoing it is another.
"""

from collections.abc import Iterator
from functools import cached_property

from grove.core.callers import Caller
from grove.core.schemas.tokens import Token
from grove.core.times import Instant
from grove.core.values import Value
from grove.store.kinds import StoredKind
from grove.store.policies import Forgetting, Restoring
from grove.store.protocol import Session
from grove.store.tokens import scoped_tokens


class Merge(Value):
    project: str
    into: str
    at: Instant
    earlier_tokens: list[str] = []  # which gain nothing by it
    undone: bool = False
    settled: bool = False  # the extracted records have been brought in line with it


def _restore_merge(restoring: Restoring, ours: Merge | None, theirs: Merge) -> Merge | None:
    if not restoring.in_use:
        return theirs
    session = restoring.tx.session
    is_forgotten = not restoring.forgotten_projects.isdisjoint([theirs.project, theirs.into])
    makes_a_ring = theirs.project in Merges(session).members(theirs.into)
    if ours or is_forgotten or makes_a_ring:
        return None
    tokens = [token.name for token in scoped_tokens(session)]
    return theirs.model_copy(update={"earlier_tokens": tokens, "settled": False})


def _forget_merge(forgetting: Forgetting, merge: Merge) -> Merge | None:
    return None if forgetting.project in (merge.project, merge.into) else merge


MERGES: StoredKind[Merge] = StoredKind(
    "project_merge",
    Merge,
    weight=lambda merge: int(not merge.settled),
    merge=_restore_merge,
    forget=_forget_merge,
)


class Merges:
    """The merges in force, in one transaction. A project that was never merged is its own head."""

    def __init__(self, session: Session) -> None:
        self._session = session

    @cached_property
    def _by_project(self) -> dict[str, Merge]:
        merges = MERGES.on(self._session).all()
        return {merge.project: merge for merge in merges if not merge.undone}

    @cached_property
    def _by_target(self) -> dict[str, list[Merge]]:
        found: dict[str, list[Merge]] = {}
        for merge in self._by_project.values():
            found.setdefault(merge.into, []).append(merge)
        return found

    @cached_property
    def _grants(self) -> list[frozenset[str]]:
        return [self.granted(token) for token in scoped_tokens(self._session)]

    def of(self, project: str) -> Merge | None:
        return self._by_project.get(project)

    def put(self, merge: Merge) -> None:
        MERGES.on(self._session).put(merge.project, merge)
        for cached in ("_by_project", "_by_target", "_grants"):
            self.__dict__.pop(cached, None)

    def head(self, project: str, caller: Caller | None = None) -> str:
        """The slug that the project now goes by, as far as the caller may know."""
        above = self._upwards(project)
        seen = [slug for slug in above if caller is None or caller.sees_project(slug)]
        return seen[-1] if seen else project

    def members(self, project: str) -> list[str]:
        """All the slugs of the merged project, its head first."""
        return self.below(self.head(project))

    def below(self, project: str) -> list[str]:
        """The project, and those that were merged into it."""
        found = [project]
        for slug in found:
            found += [merge.project for merge in self._by_target.get(slug, [])]
        return found

    def with_same_readers(self, project: str) -> list[str]:
        """The members whose words may be mixed with this one's, since no token tells them apart."""
        members = self.members(project)
        return [slug for slug in members if slug == project or not self.is_split(slug, project)]

    def is_split(self, one: str, other: str) -> bool:
        """Whether some token is for only one of the two."""
        return any((one in granted) != (other in granted) for granted in self._grants)

    def granted(self, token: Token) -> frozenset[str]:
        """A scoped token's projects, with what had been merged into them before it was made."""
        found = list(token.projects or [])
        for slug in found:
            for merge in self._by_target.get(slug, []):
                if token.name not in merge.earlier_tokens:
                    found.append(merge.project)
        return frozenset(found)

    def within(self, caller: Caller, project: str | None) -> Caller:
        """The same caller, looking at one merged project and the shared records."""
        return caller.within(*self.members(project)) if project else caller.within(project)

    def _upwards(self, project: str) -> Iterator[str]:
        yield project
        while merge := self._by_project.get(project):
            project = merge.into
            yield project
