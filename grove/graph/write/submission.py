"""A set of changes on its way to the reconciler, with who stands behind it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from grove.core.callers import Caller
from grove.core.changes import Change
from grove.core.turns import Turn


class WriteOrigin(Enum):
    """Where a submission comes from, which decides how its changes get their basis."""

    AGENT = auto()  # as claimed, but `stated` must be borne out by a person's turn
    LOG = auto()  # from the role of the turn that it must quote
    PERSON = auto()  # the inbox, the viewer or a terminal: stated
    GROVE = auto()  # cleanup and consolidation: as claimed, but never stated
    EXTRACTION = auto()  # as claimed, but `stated` needs a person's turn or an approved plan


@dataclass(frozen=True, slots=True)
class Submission:
    """The changes of one write, with who sends them and what they may quote."""

    changes: Sequence[Change]
    caller: Caller
    origin: WriteOrigin
    project: str | None = None  # a slug or a locator
    author: str = ""
    operation_id: str | None = None
    payload: str | None = None  # a hash of the request, to tell a retry from a reuse
    run: str | None = None
    turns: Mapping[str, Turn] = field(default_factory=dict)  # what a log's reader may quote
    held: frozenset[int] = frozenset()  # the changes that only propose, by index
    noted: frozenset[int] = frozenset()  # extraction's guesses, by index
    said_now: bool = False  # extraction's changes follow from a merge, and not from their turns


class Declined(Exception):
    """One change cannot be taken. The others go on."""


class Missing(Declined):
    """It names a record that does not exist, or not yet."""
