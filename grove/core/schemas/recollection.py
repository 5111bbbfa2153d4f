"""A recall request and its answer."""

from typing import Annotated

from pydantic import Field

from grove.core.records import Record
from grove.core.schemas.reads import Limit, Scope
from grove.core.turns import Turn
from grove.core.values import Value


class RecallRequest(Scope):
    query: Annotated[str, Field(max_length=1_000_000)]
    limit: Limit = 10
    max_tokens: Annotated[int, Field(ge=1, le=200_000)] = 1_500
    retracted: bool = Field(default=False, description="Include retracted records.")
    strict: bool = Field(default=False, description="Only what is clearly relevant.")
    exclude: Annotated[list[str], Field(max_length=10_000)] = Field(
        default=[], description="Ids of records and turns that the caller has already."
    )
    exclude_conversation: str | None = None


class Recollection(Value):
    records: list[Record] = []
    turns: list[Turn] = []
    to_verify: list[str] = []
    unknown: list[str] = []
    text: str = ""
    shown: list[str] = Field(default=[], description="The ids that fitted into `text`.")
