"""An entry of the failure ledger."""

from grove.core.times import Instant
from grove.core.values import Value, digest


class NewFailure(Value):
    """What went wrong, as the part that met it reports it."""

    phase: str
    key: str  # repeats with the same phase and key collapse into one entry
    source: str  # a file, or the part at fault
    error: str
    next_step: str
    line: int | None = None
    lines: list[int] = []
    project: str | None = None  # null if it concerns the daemon as a whole
    owner: str | None = None
    next_retry: Instant | None = None

    @property
    def failure_id(self) -> str:
        return failure_id(self.phase, self.key)


class Failure(NewFailure):
    id: str
    attempts: int
    first_at: Instant
    last_at: Instant
    skipped_at: Instant | None = None
    skipped_by: str | None = None


class FailureList(Value):
    failures: list[Failure]


class Remedied(Value):
    id: str
    action: str
    failure: Failure | None  # null if the retry has cured it already


def failure_id(phase: str, key: str) -> str:
    return digest(phase, key)[:12]
