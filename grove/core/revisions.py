"""A revision: one claim about a record or a link slot. Revisions are only ever appended."""

from typing import Annotated, Any, Literal

from pydantic import Field

from grove.core.times import Instant
from grove.core.values import IF_SET, Basis, Value

Op = Literal[
    "put",
    "link",
    "unlink",
    "retract",
    "reinstate",
    "verify",
    "supersede",  # notes on a record that a link replaced it; the link holds the claim
    "confirm",  # the quote of the `target` revision was found in a person's turn
    "reject",  # a person turned down the revisions in `settles`
]


class Evidence(Value):
    source: str = ""
    locator: str | None = None
    quote: str | None = None
    checked: bool = False  # Grove found the quote in the turn that `locator` names
    project: str = ""  # where it was given, which decides who may see it
    # Set on a question: the person's turn that agreed to it, which is evidence too.
    answered_in: Annotated[str | None, IF_SET] = None


class Revision(Value):
    subject: str  # a record id, or a link slot's
    revision: int
    op: Op
    fields: dict[str, Any] = Field(default_factory=dict)
    said_at: Instant
    position: int = 0  # among the claims that were said together
    valid_from: Instant | None = None
    recorded_at: Instant
    clock_at: Annotated[Instant | None, IF_SET] = None  # the clock, if it was behind that
    basis: Basis
    evidence: list[Evidence] = Field(default_factory=list)
    # When the person said the quoted words that make it `stated`.
    quoted_at: Annotated[Instant | None, IF_SET] = None
    reason: str | None = None
    corrects: int | None = None
    target: int | None = None  # the one revision that is withdrawn, restored or confirmed
    # The proposals or disputes that this review answers, and which part of them; empty for all.
    settles: list[int] = Field(default_factory=list)
    settled_fields: list[str] = Field(default_factory=list)
    held: bool = False  # waits for review, whatever it says
    extracted: Annotated[bool, IF_SET] = False  # extraction wrote it
    noted: Annotated[bool, IF_SET] = False  # and only guessed that the words are lasting
    erased: bool = False  # some of its text was forgotten
    project: str = ""  # where it was said
    author: str = ""
    token: str = ""
    receipt: str = ""
    run: str | None = None


def flatten(fields: dict[str, Any]) -> dict[str, Any]:
    """Gives each attribute a field of its own, since attributes merge by key."""
    flat = {name: value for name, value in fields.items() if name != "attributes"}
    flat.update({f"attributes.{key}": value for key, value in fields.get("attributes", {}).items()})
    return flat


def nest(flat: dict[str, Any]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in flat.items():
        if name.startswith("attributes."):
            fields.setdefault("attributes", {})[name.removeprefix("attributes.")] = value
        else:
            fields[name] = value
    return fields
