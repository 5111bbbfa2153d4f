"""Signing in to the viewer."""

from typing import Annotated

from pydantic import Field

from grove.core.callers import Access
from grove.core.changes import Name
from grove.core.times import Instant
from grove.core.values import Request, Value

VIEWER_PATH = "/viewer/"
USUAL_TICKET_SECONDS = 600


class TicketRequest(Request):
    seconds: Annotated[int, Field(ge=1, le=86_400)] = USUAL_TICKET_SECONDS
    focus: Name | None = Field(default=None, description="The record to open on.")
    project: Name | None = Field(default=None, description="For a short id in `focus`.")


class Ticket(Value):
    link: str  # to follow the daemon's address; the ticket is in its fragment
    expires_at: Instant


class Visitor(Value):
    """Who is looking, so that the page offers only what they may do."""

    name: str
    access: Access
    projects: list[str] | None
    timezone: str
