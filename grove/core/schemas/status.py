"""How Grove is doing."""

from typing import Literal

from grove.core.schemas.runs import PhaseState
from grove.core.values import Value


class Backlog(Value):
    capture: int  # bytes unread
    embed: int  # items without a vector
    interpret: int  # turns not interpreted


class Spending(Value):
    name: str | None
    tokens_today: int
    calls_today: int
    daily_tokens: int


class SearchLimit(Value):
    """Why questions are answered by words alone."""

    code: Literal["embeddings_off", "not_downloaded", "load_failed"]
    detail: str


class Status(Value):
    """When the store cannot be reached, health is `failing` and the counts are null."""

    health: Literal["ok", "degraded", "failing"]
    turns: int | None = None
    records: int | None = None
    links: int | None = None
    failures: int | None = None
    inbox: int | None = None
    backlog: Backlog | None = None
    lag_seconds: float | None = None  # how long the oldest uninterpreted turn has waited
    phases: dict[str, PhaseState] = {}
    model: Spending | None = None
    search: str | None = None  # hybrid or lexical
    why_lexical: SearchLimit | None = None
    watch: list[str] = []  # the watched paths; empty for a token for some projects only
    store: str
    # About how many hold turns, search, vectors, records and so on. Only for all projects.
    store_bytes: dict[str, int] = {}
    version: str
    problems: list[str] = []  # why health is not ok
    notes: list[str] = []  # worth knowing, and no fault
    project_doubts: list[
        str
    ] = []  # projects that are likely one, each with the command to join them
