"""The base of every stored or transmitted value, and the small vocabularies they share."""

import hashlib
import json
from enum import StrEnum

from pydantic import BaseModel, ConfigDict, Field

IF_SET = Field(exclude_if=lambda value: not value)  # for a field that JSON holds only when set


class Value(BaseModel):
    """Frozen. Unknown fields are ignored, so that an older client can read a newer answer."""

    model_config = ConfigDict(
        frozen=True, validate_by_name=True, serialize_by_alias=True, defer_build=True
    )


class Request(Value):
    """Input from outside, where an unknown field is a mistake."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Basis(StrEnum):
    """Who vouches for a claim."""

    STATED = "stated"
    OBSERVED = "observed"
    INFERRED = "inferred"
    DERIVED = "derived"

    @property
    def strength(self) -> int:
        return _STRENGTH[self]


_STRENGTH = {Basis.DERIVED: 0, Basis.INFERRED: 1, Basis.OBSERVED: 2, Basis.STATED: 3}


def stronger(first: Basis, second: Basis) -> Basis:
    return second if second.strength > first.strength else first


class Standing(StrEnum):
    """Whether a record may be relied on."""

    CURRENT = "current"
    PROPOSED = "proposed"
    DISPUTED = "disputed"
    SUPERSEDED = "superseded"
    RETRACTED = "retracted"


class Flag(StrEnum):
    """Something more that a reader of a record should know."""

    ENDED = "ended"
    CORRECTED = "corrected"
    MERGED = "merged"
    CONTRADICTED = "contradicted"
    HAS_PROPOSAL = "has_proposal"
    VERIFICATION_DUE = "verification_due"
    CHECK_FAILED = "check_failed"
    SOURCE_RETRACTED = "source_retracted"
    SOURCE_CORRECTED = "source_corrected"
    NOTED = "noted"  # extraction guessed that the person's sentence is lasting


# The flags that ask a reader to check a record before relying on it.
DOUBTS = frozenset(
    {
        Flag.VERIFICATION_DUE,
        Flag.CHECK_FAILED,
        Flag.CONTRADICTED,
        Flag.SOURCE_CORRECTED,
        Flag.SOURCE_RETRACTED,
    }
)


class Outcome(StrEnum):
    WRITTEN = "written"
    UNCHANGED = "unchanged"
    PROPOSED = "proposed"
    DISPUTED = "disputed"
    DECLINED = "declined"


def digest(*parts: object) -> str:
    """A short, stable name for JSON-like values. Stored ids depend on it never changing."""
    text = json.dumps(parts, sort_keys=True, separators=(",", ":"), default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:20]
