"""A recall request and its answer."""

import re
from typing import Annotated, Literal

from pydantic import Field

from grove.core.records import Record
from grove.core.schemas.conversations import Conversation
from grove.core.schemas.reads import Limit, Scope
from grove.core.times import Instant
from grove.core.turns import Turn
from grove.core.values import IF_SET, Value

_REVISION = re.compile(r"@\d+\Z")


def at_its_revision(record: Record) -> str:
    return f"{record.id}@{record.revision}"


class RecallRequest(Scope):
    query: Annotated[str, Field(max_length=1_000_000)]
    limit: Limit = 10
    max_tokens: Annotated[int, Field(ge=1, le=200_000)] = 1_500
    retracted: bool = Field(default=False, description="Include retracted records.")
    strict: bool = Field(default=False, description="Only what is clearly relevant.")
    exclude: Annotated[list[str], Field(max_length=10_000)] = Field(
        default=[],
        description="Ids of records and turns that the caller has already. "
        "`ID@REVISION` leaves a record out only until it is revised.",
    )
    exclude_conversation: str | None = None
    compacted_at: Instant | None = Field(
        default=None, description="What that conversation said before this time is not left out."
    )

    def excluded_ids(self) -> set[str]:
        return {_REVISION.sub("", each) for each in self.exclude}


class Recollection(Value):
    records: list[Record] = []
    turns: list[Turn] = []
    conversations: list[Conversation] = Field(
        default=[], description="For a question about the work itself, such as where it stopped."
    )
    to_verify: list[str] = []
    moved: Annotated[dict[str, dict[str, Literal["changed", "gone"]]], IF_SET] = Field(
        default={}, description="By record and path, the files that have moved on since."
    )
    unknown: list[str] = []
    text: str = ""
    shown: list[str] = Field(default=[], description="The ids that fitted into `text`.")
    seen: list[str] = Field(default=[], description="The same, to be passed on as `exclude`.")
