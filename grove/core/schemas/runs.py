"""What a phase did, and how it stands."""

from typing import Literal

from grove.core.times import Instant
from grove.core.values import Value

PhaseName = Literal["update", "cleanup", "consolidate"]


class Run(Value):
    id: str
    phase: PhaseName
    trigger: str
    # A run that stays `running` was cut short by a crash. `busy`: another daemon has the lease.
    outcome: Literal["running", "ok", "paused", "failed", "busy"]
    started_at: Instant
    finished_at: Instant | None = None
    looked_at: list[str] = []  # ids of records, or of batches
    counts: dict[str, int] = {}
    receipts: list[str] = []
    model: str | None = None
    calls: int = 0
    tokens: int = 0
    error: str | None = None
    note: str | None = None


class PhaseState(Value):
    last_run: Instant | None = None
    last_success: Instant | None = None
    paused_until: Instant | None = None  # stays set, even when past, until a run succeeds
    pause_reason: str | None = None
    pauses: int = 0
    paused_under: str | None = None  # a hash of the model's settings; changing them ends a pause


class RunList(Value):
    runs: list[Run]
