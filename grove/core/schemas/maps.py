"""The map: what the viewer asks for, and the compact graph that it gets."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from grove.core.changes import Name
from grove.core.schemas.reads import Limit, Scope
from grove.core.times import Instant
from grove.core.values import Standing, Value

Growth = Literal["records", "links", "revisions"]
Names = Annotated[list[Name], Field(max_length=200)]


class MapFilter(Scope):
    type: Names = Field(default=[], description="Only records of these types.")
    active: bool = Field(default=False, description="Only active records, without the journal.")
    q: Name | None = Field(default=None, description="Words to find in titles, aliases and ids.")
    today: Growth | None = Field(default=None, description="Marks what the day added.")


class MapRequest(MapFilter):
    focus: Name | None = Field(default=None, description="A record to show with its neighbours.")
    open: Names = Field(default=[], description="Regions to show even if the map is too large.")
    limit: Annotated[int, Field(ge=1, le=20_000)] = 5_000


class RosterRequest(MapFilter):
    sort: Literal["recent", "title", "type", "links"] = "recent"
    offset: Annotated[int, Field(ge=0, le=2**31)] = 0
    limit: Limit = 100


class MapEntry(Value):
    id: str
    type: str
    title: str
    status: str | None
    standing: Standing
    active: bool
    ended: bool = False  # its `valid_to` has passed, whatever its status says
    noted: bool = False  # a person said it, and that it will last is a guess
    project: str | None = None
    waiting: bool  # a claim about it is in the inbox
    region: str
    degree: int  # its links at these times
    recorded_at: Instant


class MapNode(MapEntry):
    x: float  # from its region's centre, where neighbouring records are about 1 apart
    y: float
    marked: bool  # by `q` and `today`


class Region(Value):
    id: str  # its anchor's, or "shared"
    title: str
    radius: float
    records: int  # that pass the filters
    drawn: int
    marked: int
    pinned: tuple[float, float] | None  # from the setting viewer.anchors
    neighbours: list[str]  # regions that it arrived linked to, which it is placed near


class Totals(Value):
    records: int
    links: int
    active: int


class Today(Value):
    """What was recorded on the day of `known_at`, in the user's time zone, under the filters."""

    day: date
    records: int
    links: int  # made or ended
    revisions: int  # records that were known already, and were changed


class Calendar(Value):
    """For the time controls: how many records began, and were learned, on each day."""

    today: date
    began: dict[date, int]
    learned: dict[date, int]


class Map(Value):
    totals: Totals
    today: Today
    calendar: Calendar
    types: dict[str, int]  # before the filters
    regions: list[Region]
    nodes: list[MapNode]
    links: list[tuple[int, str, int, bool]] = Field(
        description="From, verb, to, and whether it is marked. The ends are indexes of `nodes`."
    )
    bridges: list[tuple[str, str, int]] = Field(description="Two regions, and the links between.")
    folded: bool  # more records pass the filters than `limit`


class Roster(Value):
    total: int
    records: list[MapEntry]
