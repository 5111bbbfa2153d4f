"""What the viewer's pages of conversations, statements and search results are made of."""

from typing import Annotated, Literal

from pydantic import Field

from grove.core.changes import Name
from grove.core.records import Record
from grove.core.schemas.reads import InProject, Limit
from grove.core.times import Instant
from grove.core.turns import Turn
from grove.core.values import Value

Seq = Annotated[int, Field(ge=0, le=2**62)]


class TranscriptRequest(InProject):
    turn: Name | None = Field(default=None, description="Open at this turn. Default: the start.")
    after: Seq | None = Field(default=None, description="The `seq` of the last turn that you have.")
    before: Seq | None = Field(default=None, description="The `seq` of the first.")
    limit: Limit = 200


class Transcript(Value):
    turns: list[Turn]
    has_earlier: bool
    has_later: bool


class NotedRequest(InProject):
    limit: Limit = 100


class NotedStatement(Value):
    record: Record
    times: int  # the number of conversations that it was said in
    sources: list[Turn]  # the latest few, newest first, each cut down to the words quoted
    twins: list[Record] = []  # noted from the same words, so one verdict is for them too


class NotedStatements(Value):
    total: int  # twins included
    statements: list[NotedStatement]  # the most repeated first


class SearchRequest(InProject):
    query: Annotated[str, Field(max_length=2_000)]
    limit: Annotated[int, Field(ge=1, le=100)] = 20


class Hit(Value):
    kind: Literal["record", "conversation", "turn"]
    id: str
    title: str  # for a turn, its conversation's
    text: str  # the part that bears on the query
    reason: str  # why it was found
    project: str | None
    at: Instant
    record: Record | None = None
    speaker: str | None = None
    conversation: str | None = None  # its short id


class Hits(Value):
    hits: list[Hit]
    unknown: list[str]  # the query's words that memory does not hold
