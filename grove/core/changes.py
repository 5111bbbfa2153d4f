"""What a writer may ask for, and the receipt that it gets."""

from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue, model_validator

from grove.core.times import Instant, When
from grove.core.values import Basis, Outcome, Request, Standing, Value

MAX_CHANGES = 1_000
Name = Annotated[str, Field(min_length=1, max_length=500)]
Prose = Annotated[str, Field(max_length=200_000)]
RevisionNumber = Annotated[int, Field(ge=1, le=2**31, strict=True)]


class Citation(Request):
    source: Annotated[str, Field(max_length=2_000)] = ""
    locator: Annotated[str, Field(max_length=2_000)] | None = None
    quote: Prose | None = None
    checked: bool | None = Field(default=None, description="Ignored: Grove does the checking.")


class Check(Request):
    """Where to re-check a claim, and when."""

    locator: Annotated[str, Field(max_length=2_000)] | None = None
    due: When | None = None
    hash: Annotated[str, Field(pattern="^[0-9a-f]{64}$")] | None = None


class _Change(Request):
    valid_from: When | None = None
    basis: Basis = Basis.INFERRED
    evidence: Annotated[list[Citation], Field(max_length=100)] = []
    reason: Prose | None = None
    expected_revision: Annotated[int, Field(ge=0, le=2**31, strict=True)] | None = None


class Put(_Change):
    """Creates a record, or sets just the fields given."""

    op: Literal["put"] = "put"
    id: Name | None = None
    type: Name | None = None
    title: Annotated[str, Field(min_length=1, max_length=2_000, pattern=r"\S")] | None = None
    body: Prose | None = None
    status: Name | None = None
    aliases: Annotated[list[Name], Field(max_length=100)] | None = None
    attributes: Annotated[dict[Name, JsonValue], Field(max_length=200)] | None = None
    shared: bool | None = None
    valid_to: When | None = Field(default=None, description="An explicit null lifts an ending.")
    verify: Check | None = None
    corrects: RevisionNumber | None = None

    @model_validator(mode="after")
    def _names_a_record(self) -> Self:
        if not self.id and not (self.type and self.title):
            raise ValueError("a put needs an id, or a type and a title")
        return self


class Connect(_Change):
    op: Literal["link", "unlink"] = "link"
    from_: Name = Field(alias="from")
    verb: Name
    to: Name


class Supersede(_Change):
    op: Literal["supersede"] = "supersede"
    id: Name
    by: Name


class Retract(_Change):
    """Retracts or reinstates a record; with `revision`, that revision alone."""

    op: Literal["retract", "reinstate"] = "retract"
    id: Name
    revision: RevisionNumber | None = None


class Verify(_Change):
    op: Literal["verify"] = "verify"
    id: Name
    finding: Name | None = Field(
        default=None, description="What the check found wrong. Flags the record; renews nothing."
    )


Change = Annotated[Put | Connect | Supersede | Retract | Verify, Field(discriminator="op")]


class Directive(Request):
    operation_id: Name | None = None
    project: Name | None = None
    author: Annotated[str, Field(max_length=500)] | None = None
    changes: Annotated[list[Change], Field(max_length=MAX_CHANGES)] | None = None
    text: Prose | None = None
    verbatim: bool = Field(
        default=False, description="With no model, keeps the text word for word as one record."
    )
    batch: Name | None = None

    @model_validator(mode="after")
    def _says_one_thing(self) -> Self:
        if self.text is not None and (self.changes or self.batch):
            raise ValueError("a directive holds changes or text, not both")
        if not (self.changes or self.batch or (self.text or "").strip()):
            raise ValueError("a directive needs changes, or text")
        return self


class ReceiptItem(Value):
    op: str
    record: str | None
    outcome: Outcome
    revision: int | None = None
    status: str | None = None
    standing: Standing | None = None
    reason: str | None = None
    link: str | None = None  # the slot, whose revision `revision` then is


class Receipt(Value):
    id: str
    operation_id: str | None = None
    recorded_at: Instant
    replayed: bool = False
    items: list[ReceiptItem]
    project: str = ""
    author: str = ""
    token: str = ""
    run: str | None = None


class ReceiptList(Value):
    receipts: list[Receipt]
