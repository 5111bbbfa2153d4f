"""Records, links and inbox items, as a reader sees them. All are projections of the fold."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import Field

from grove.core.revisions import Evidence, Op
from grove.core.times import Instant, micros
from grove.core.values import IF_SET, Basis, Outcome, Standing, Value


class Link(Value):
    """One stretch of valid time in which a link holds."""

    id: str
    from_: str = Field(alias="from")
    verb: str
    to: str
    valid_from: Instant
    valid_to: Instant | None = None
    basis: Basis
    standing: Standing = Standing.CURRENT
    revision: int
    recorded_at: Instant
    reason: str | None = None
    project: str = ""  # where it was said

    def holds_at(self, moment: datetime) -> bool:
        return self.valid_from <= moment and (self.valid_to is None or moment < self.valid_to)

    def other(self, record: str) -> str:
        return self.to if self.from_ == record else self.from_


class Verification(Value):
    locator: str | None = None
    hash: str | None = None  # SHA-256 of the file at `locator`, when the claim was made
    due: Instant | None = None
    checked_at: Instant | None = None
    finding: str | None = None  # why the last check did not renew it


class Dispute(Value):
    """What stands against a record's state, and waits in the inbox."""

    op: Op
    fields: dict[str, Any]  # the values that the record does not show; `by` for a replacement
    basis: Basis
    revision: int  # of the record, or of the link that would replace it
    project: str = ""  # where it was said


class Record(Value):
    id: str
    project: str | None  # null for a shared record
    type: str
    title: str
    body: str = ""
    status: str | None = None
    aliases: list[str] = Field(default_factory=list)
    attributes: dict[str, Any] = Field(default_factory=dict)
    basis: Basis
    standing: Standing
    active: bool  # not ended, shelved, prospective or replaced, and still valid
    revision: int
    # The revision behind each field, which a correction names.
    set_by: dict[str, int] = Field(default_factory=dict)
    valid_from: Instant
    valid_to: Instant | None = None
    state_from: Instant
    state_to: Instant | None = None
    created_at: Instant
    recorded_at: Instant
    reviewed_at: Instant  # when it was last restated, corrected or verified
    corrected_at: Instant | None = None
    reason: str | None = None  # for its retraction or replacement, else for its present state
    reason_project: str = Field(default="", description="Where the reason was given.")
    replaced_by: str | None = None
    verify: Verification | None = None
    run: str | None = None  # the run that derived it
    extracted: Annotated[bool, IF_SET] = False  # extraction made it, and nobody has kept it yet
    # Values of `Flag`. Typed as text, so that an older client can read a newer flag.
    flags: list[str] = Field(default_factory=list)
    disputes: Annotated[list[Dispute], IF_SET] = Field(default_factory=list)
    evidence: list[Evidence] = Field(default_factory=list)
    links: list[Link] = Field(default_factory=list)
    # `links` holds only the latest of each verb. Reading the record itself gives them all.
    more_links: Annotated[bool, IF_SET] = False


class InboxItem(Value):
    """A proposal or a dispute that waits for a person."""

    id: str
    record: str  # for a link: the record that it would replace, else its `from` end
    subject: str  # the record's id, or the link slot's
    outcome: Outcome
    kind: str  # proposal, dispute, merge or project_merge
    reason: str  # why it waits
    given_reason: str = ""  # its author's own
    op: Op
    fields: dict[str, Any]
    whole: bool = True  # false if only `fields` are at issue, and the rest took effect
    target: int | None = None  # the revision that it would withdraw or restore
    revisions: list[int]  # the claim, then any repeats of it
    against: int | None = None  # the other side of a dispute
    against_fields: dict[str, Any] = Field(default_factory=dict)
    basis: Basis
    evidence: list[Evidence] = Field(default_factory=list)
    author: str = ""
    project: str = ""
    valid_from: Instant
    recorded_at: Instant

    @property
    def records(self) -> list[str]:
        """All that it names."""
        return [self.record, *(self.fields[end] for end in ("from", "to") if end in self.fields)]

    @property
    def place(self) -> str:
        """In the inbox. It sorts by time, and is unique."""
        return f"{micros(self.recorded_at):020d}-{self.id}"


class Inbox(Value):
    items: list[InboxItem]
    # Both only if a `limit` was given.
    next: Annotated[str | None, IF_SET] = None
    total: Annotated[int | None, Field(exclude_if=lambda total: total is None)] = None
