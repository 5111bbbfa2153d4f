"""What a reader may ask, and what comes back."""

from typing import Annotated, Literal

from pydantic import Field

from grove.core.changes import Name
from grove.core.records import Link, Record
from grove.core.times import When
from grove.core.turns import Role, Turn
from grove.core.values import Request, Standing, Value

Limit = Annotated[int, Field(ge=1, le=1_000)]


class InProject(Request):
    project: Name | None = Field(default=None, description="A slug, a git remote or a folder.")


class Scope(InProject):
    valid_at: When | None = Field(default=None, description="When it was true. Default: now.")
    known_at: When | None = Field(default=None, description="As Grove knew it at this time.")


class RecordRequest(Scope):
    revision: Annotated[int, Field(ge=1, le=2**31)] | None = None


class ListRequest(Scope):
    type: Name | None = None
    status: Name | None = None
    standing: Standing | None = Field(default=None, description="Default: all but retracted.")
    verb: Name | None = Field(default=None, description="Only records with such a link.")
    active: bool | None = None
    limit: Limit = 100
    after: Name | None = None


class RecordList(Value):
    records: list[Record]
    next: str | None = None


class NeighboursRequest(Scope):
    verb: Name | None = None
    direction: Literal["both", "out", "in"] = "both"
    depth: Annotated[int, Field(ge=1, le=5)] = 1
    limit: Limit = 50


class Neighbours(Value):
    id: str
    records: list[Record]
    links: list[Link]
    truncated: bool = False


class TurnsRequest(InProject):
    role: Role | None = None
    limit: Limit = 100
    after: Annotated[int, Field(ge=0, le=2**62)] = 0


class TurnPage(Value):
    turns: list[Turn]
    next: str | None = None


class ContextRequest(Request):
    around: Annotated[int, Field(ge=0, le=50)] = 2


class AskRequest(Scope):
    question: Annotated[str, Field(min_length=1, max_length=200_000)]


class Answer(Value):
    answer: str
    citations: list[str]  # ids of records and turns that were really retrieved
    to_verify: list[str]
    unknown: list[str]
    model: str | None
    tokens: int = 0


class PendingRequest(InProject):
    digest: bool = Field(
        default=False, description="Only the turns worth judging, of up to ten conversations."
    )


class PendingBatch(Value):
    batch: str | None  # null when nothing waits
    project: str | None = None
    turns: list[Turn] = []
    context: list[Turn] = []  # interpreted already, and there to be understood from
    related: list[Record] = []
    noted: list[Record] = []  # extraction's guesses, to keep, reword or drop
