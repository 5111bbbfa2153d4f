"""Views of the graph as a whole: lineage, recent changes, the audit, and raw queries."""

from typing import Annotated

from pydantic import Field, JsonValue

from grove.core.records import Link, Record
from grove.core.schemas.history import PastRevision
from grove.core.schemas.reads import InProject, Limit, Scope
from grove.core.times import Instant, When
from grove.core.turns import Turn
from grove.core.values import Request, Value


class WhyRequest(Scope):
    downstream: bool = Field(
        default=False, description="What rests on it, in place of its sources."
    )
    limit: Limit = 200


class Step(Value):
    record: Record
    depth: int
    via: Link | None = None  # from the step above it; null for the record asked about
    turns: list[Turn] = []  # those that it quotes, where the caller may read them


class Lineage(Value):
    id: str
    downstream: bool
    steps: list[Step]  # depth first, so that they print as a tree
    truncated: bool = False


class ChangesRequest(InProject):
    since: When | None = Field(default=None, description="Default: a day ago.")
    limit: Limit = 200


class Revised(Value):
    id: str
    title: str
    revisions: list[PastRevision]


class Changes(Value):
    since: Instant
    added: list[Record]
    revised: list[Revised]
    links: list[PastRevision]
    truncated: bool = False  # each list keeps its latest


class Week(Value):
    """What happened in the last seven days. Restores never count."""

    created: int
    revisited: int  # revised more than an hour after they were created
    late_links: int  # new links between records that were both over an hour old


class Audit(Value):
    """Retracted records are counted in `retracted` and nowhere else."""

    records: int
    retracted: int
    links: int
    links_per_record: float
    isolated: int
    isolated_share: float
    by_type: dict[str, int]
    by_verb: dict[str, int]
    unchecked: int  # records with no quote that Grove has found in a turn
    overdue: int
    disputes: int
    seven_days: Week


class QueryRequest(Request):
    query: Annotated[str, Field(min_length=1, max_length=100_000)]
    limit: Annotated[int, Field(ge=1, le=10_000)] = 100
    seconds: Annotated[float, Field(ge=0.01, le=60)] = 5


class QueryResult(Value):
    columns: list[str]
    rows: list[list[JsonValue]]
    truncated: bool
