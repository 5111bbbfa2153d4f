"""Who is asking, and what they may see."""

from collections.abc import Iterable
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, field, replace
from typing import Literal

from grove.core.extracted import owner_mark, private_mark
from grove.core.ids import SHARED, RecordId
from grove.core.turns import EVERYONE, ConversationState

Access = Literal["read", "write", "admin"]
_RANK: dict[Access, int] = {"read": 0, "write": 1, "admin": 2}


@dataclass(frozen=True, slots=True)
class Caller:
    """The holder of one token: their access, their projects and whose turns they may read."""

    token: str  # the token's name, recorded with every write
    owner: str  # whose raw turns these are
    access: Access = "admin"
    projects: frozenset[str] | None = None  # None for all
    # The records of other people's private turns that those people have kept.
    kept: AbstractSet[str] = field(default=frozenset(), compare=False, repr=False)

    def may(self, access: Access) -> bool:
        return _RANK[self.access] >= _RANK[access]

    def sees_project(self, project: str) -> bool:
        return self.projects is None or project == SHARED or project in self.projects

    def sees_record(self, record: str) -> bool:
        if self._is_anothers(record) and record not in self.kept:
            return False
        return self.projects is None or self.sees_project(readers_project(record))

    def _is_anothers(self, record: str) -> bool:
        mark = private_mark(record)
        return mark is not None and self.owner != EVERYONE and mark != owner_mark(self.owner)

    def sees_turn(self, project: str, audience: str) -> bool:
        return self.sees_project(project) and self.audiences_include(audience)

    def audiences_include(self, audience: str) -> bool:
        return self.audiences is None or audience in self.audiences

    @property
    def audiences(self) -> list[str] | None:
        """Whose turns the caller may read. None for everyone's."""
        return None if self.owner == EVERYONE else [self.owner, EVERYONE]

    @property
    def marks(self) -> list[str] | None:
        """The private marks whose records the caller may read, and "" for none. None for all."""
        return None if self.owner == EVERYONE else ["", owner_mark(self.owner)]

    @property
    def scopes(self) -> list[str] | None:
        """The caller's projects, and the shared records'."""
        return None if self.projects is None else [SHARED, *sorted(self.projects - {SHARED})]

    @property
    def project_list(self) -> list[str] | None:
        return None if self.projects is None else sorted(self.projects)

    def within(self, project: str | None, *others: str) -> "Caller":
        """The same caller, looking at these projects and the shared records."""
        if project is None:
            return self
        return replace(self, projects=frozenset(filter(self.sees_project, [project, *others])))


OWNER = Caller(token="owner", owner="owner")  # the daemon's own token, and local commands
GROVE = Caller(token="grove", owner=EVERYONE)  # the phases, which read everyone's turns


def readers_project(record: str) -> str:
    """Project records are shared, but their names would give the other projects away."""
    parts = RecordId.split(record)
    return parts.key if parts.type == "project" else parts.project


def audience_reader(conversation: ConversationState, members: Iterable[str] = ()) -> Caller:
    """Sees only what everyone who may read the conversation may see, in its merged project."""
    owner = "" if conversation.shared else conversation.owner
    return Caller(GROVE.token, owner, "read", frozenset({conversation.project, *members}))
