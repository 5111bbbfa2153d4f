"""Turns on their way in: shipped from another machine, or ingested from a file."""

from typing import Annotated

from pydantic import Field

from grove.core.changes import Name
from grove.core.times import When
from grove.core.turn_details import NO_DETAIL, OptionalDetail
from grove.core.turns import Role
from grove.core.values import Request, Value

MAX_SHIPPED_TURNS = 5_000


class ShippedSource(Request):
    path: Annotated[str, Field(max_length=5_000)] = ""
    line: Annotated[int, Field(ge=0, le=2**53)] = 0
    locator: Annotated[str, Field(max_length=2_000)] | None = None


class ShippedTurn(Value):
    """Extra fields are ignored, so a turn that was read from one daemon can be sent to another."""

    id: Name
    conversation: Annotated[str, Field(min_length=1, max_length=2_000)]
    project: Annotated[
        str, Field(min_length=1, max_length=5_000, description="A slug or a locator.")
    ]
    folder: Annotated[str, Field(max_length=5_000, pattern="^file://")] | None = None
    role: Role
    speaker: Annotated[str, Field(max_length=2_000)] = ""
    text: str
    at: When | None = None
    source: ShippedSource = ShippedSource()
    detail: OptionalDetail = NO_DETAIL


class Shipment(Request):
    turns: Annotated[list[ShippedTurn], Field(max_length=MAX_SHIPPED_TURNS)]
    shared: bool = Field(default=False, description="Let the whole team read these turns.")


class Delivered(Value):
    received: int
    stored: int
    refused: int = 0  # not in the store, because they are ignored or were forgotten


class IngestRequest(Request):
    path: Annotated[str, Field(min_length=1, max_length=5_000, pattern=r"^[^\x00]+$")]
    project: Name | None = Field(default=None, description="For a file that names no project.")
    since: When | None = None
    dry_run: bool = False
    named: bool = Field(default=True, description="False: pass over a file that is no log.")


class Ingested(Value):
    turns: int = 0
    tokens: int = 0  # an estimate of what interpreting them sends to a model; dry runs only
    broken_lines: int = 0
    offset: int = 0
    finished: bool = True  # if not, send the same request again
    error: str | None = None
