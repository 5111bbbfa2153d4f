"""A request to forget, and the account of what goes."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from grove.core.changes import Name
from grove.core.times import Instant, When
from grove.core.turns import Source
from grove.core.values import Request, Value


class ForgetRequest(Request):
    """Only what meets every condition given is forgotten."""

    ids: Annotated[list[Name], Field(min_length=1, max_length=10_000)] | None = Field(
        default=None, description="Of records, links or turns."
    )
    conversation: Annotated[str, Field(min_length=1, max_length=2_000)] | None = None
    project: Name | None = None
    matching: Annotated[str, Field(max_length=100_000)] | None = Field(
        default=None, description="Plain text, matched without regard to case or spacing."
    )
    before: When | None = None
    confirm: Annotated[bool, Field(strict=True)] = False

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if self.matching is not None and len(self.matching.strip()) < 2:
            raise ValueError("'matching' needs at least two characters")
        if not (self.ids or self.conversation or self.project or self.matching or self.before):
            raise ValueError("say what to forget: ids, conversation, project, matching or before")
        return self


class DoomedTurn(Value):
    """Where it is, and not what it says: that may be a secret, or another person's."""

    id: str
    project: str
    conversation: str
    at: Instant
    source: Source


class ForgetCounts(Value):
    turns: int
    records: int
    revisions: int  # that go whole
    edited_revisions: int  # that lose a quote, a reason or a field
    receipts: int


class Forgotten(Value):
    """The lists hold up to 1,000 entries each. Once confirmed they are empty."""

    confirmed: bool
    counts: ForgetCounts
    turns: list[DoomedTurn] = []
    records: list[str] = []
    edited: list[str] = []  # records and links that stay, without some of their history
    notes: list[str] = []
