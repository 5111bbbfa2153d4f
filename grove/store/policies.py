"""What a stored kind is told when it is restored or forgotten, and what most kinds do then."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel
from pydantic_core import to_json

if TYPE_CHECKING:
    from grove.store.transaction import Tx

T = TypeVar("T", bound=BaseModel)
FORGOTTEN = "[forgotten]"
_FEW_NAMES = 20  # to look for more takes longer than to read every document


def nothing(_: str) -> bool:
    return False


@dataclass(frozen=True, slots=True)
class Forgetting:
    """What is being forgotten."""

    matches: Callable[[str], bool] = nothing  # whether a text holds the phrase
    project: str | None = None  # one that goes whole
    turns: set[str] = field(default_factory=set)
    threads: set[str] = field(default_factory=set)  # the keys of those with no turn left
    records: set[str] = field(default_factory=set)  # and links, that go whole
    revisions: set[tuple[str, int]] = field(default_factory=set)

    def telltales(self) -> list[str] | None:
        """The JSON of any document that changes holds one of these. None if all must be read."""
        names = {*self.turns, *self.threads, *self.records, *(s for s, _ in self.revisions)}
        if self.matches is not nothing or len(names) > _FEW_NAMES:
            return None
        within_strings = [to_json(name).decode()[1:-1] for name in names]
        return within_strings + ([to_json(self.project).decode()] if self.project else [])

    def is_named_by(self, text: str) -> bool:
        is_an_id = text in self.turns or text in self.threads or text in self.records
        return is_an_id or self.matches(text)

    def cleaned(self, prose: str | None) -> str | None:
        """A message that holds the phrase, or names a forgotten record, goes whole."""
        if prose and (self.matches(prose) or any(record in prose for record in self.records)):
            return FORGOTTEN
        return prose


@dataclass(frozen=True, slots=True)
class Restoring:
    """A restore whose turns and revisions are in, and whose small documents are next."""

    tx: "Tx"
    in_use: bool  # the store was not empty
    added_revisions: bool
    forgotten_projects: set[str]  # of which all was left out
    is_forgotten: Callable[[list[str]], bool]  # whether the texts hold or name what was forgotten


def add_if_missing(restoring: Restoring, ours: T | None, theirs: T) -> T | None:
    """A store in use keeps its own version, and takes nothing that it has forgotten."""
    if not restoring.in_use:
        return theirs
    if ours is not None or getattr(theirs, "project", None) in restoring.forgotten_projects:
        return None
    return None if restoring.is_forgotten(_texts(theirs)) else theirs


def only_if_empty(restoring: Restoring, ours: T | None, theirs: T) -> T | None:
    return None if restoring.in_use else theirs


def drop_if_mentioned(forgetting: Forgetting, document: T) -> T | None:
    """A document goes with its project, and with any phrase, turn or record that it holds."""
    if forgetting.project and getattr(document, "project", None) == forgetting.project:
        return None
    return None if any(map(forgetting.is_named_by, _texts(document))) else document


def strings(value: Any) -> Iterator[str]:
    """Every key and value in some JSON, as text."""
    if isinstance(value, dict):
        yield from strings([*value, *value.values()])
    elif isinstance(value, list):
        for item in value:
            yield from strings(item)
    elif value is not None and not isinstance(value, bool):
        yield str(value)


def _texts(document: BaseModel) -> list[str]:
    return list(strings(list(document.model_dump(mode="json").values())))
