"""The failure ledger. What goes in here also goes to the log."""

from grove.core.callers import GROVE, Caller
from grove.core.failures import Failure, NewFailure, failure_id
from grove.core.logging import log
from grove.store import Tx

_LINES_KEPT = 100


def record_failure(tx: Tx, new_failure: NewFailure) -> None:
    """A repeat joins its entry. A skipped entry reopens only for something new."""
    earlier = tx.failures.get(new_failure.failure_id)
    if earlier and earlier.skipped_at:
        is_same = new_failure.error == earlier.error and set(new_failure.lines) <= set(
            earlier.lines
        )
        if is_same and earlier.skipped_by != GROVE.token:
            return
        earlier = None
    lines = sorted({*new_failure.lines, *(earlier.lines if earlier else [])})[:_LINES_KEPT]
    failure = Failure(
        **{**dict(new_failure), "lines": lines},
        id=new_failure.failure_id,
        attempts=earlier.attempts + 1 if earlier else 1,
        first_at=earlier.first_at if earlier else tx.now,
        last_at=tx.now,
    )
    tx.failures.put(failure.id, failure)
    shown = {"id", "phase", "source", "line", "error", "attempts", "next_retry", "next_step"}
    log.error("failure", **failure.model_dump(mode="json", include=shown))


def close_failure(tx: Tx, phase: str, *keys: str) -> None:
    """A success closes its failure. A skip stays on record."""
    found = tx.failures.get_many([failure_id(phase, key) for key in keys])
    for failure in found.values():
        if failure.skipped_at is None:
            tx.failures.delete(failure.id)
            log.info("failure_closed", id=failure.id, phase=phase, source=failure.source)


def abandon_failure(tx: Tx, failure: Failure, why: str) -> None:
    """Closes a failure that can no longer be cured. It stays on record, as a skip of Grove's."""
    update = {"skipped_at": tx.now, "skipped_by": GROVE.token, "next_retry": None, "next_step": why}
    tx.failures.put(failure.id, failure.model_copy(update=update))
    log.warning("failure_abandoned", id=failure.id, source=failure.source, reason=why)


def sees_failure(caller: Caller, failure: Failure) -> bool:
    """One with no project may name any file, so only a token for all projects sees it."""
    if failure.project is None:
        return caller.projects is None
    theirs = failure.owner in (None, caller.owner) or caller.may("admin")
    return theirs and caller.sees_project(failure.project)


def list_failures(tx: Tx, caller: Caller, *, skipped: bool = False) -> list[Failure]:
    failures = tx.failures.all() if skipped else tx.failures.with_pending()
    visible = [failure for failure in failures if sees_failure(caller, failure)]
    return sorted(visible, key=lambda failure: (failure.first_at, failure.id))
