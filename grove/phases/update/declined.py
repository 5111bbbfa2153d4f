"""A model's claims that the rules declined. The cursor moves on, so the ledger tells."""

from collections import defaultdict
from collections.abc import Sequence

from grove.core.changes import Change, Receipt
from grove.core.failures import Failure, NewFailure
from grove.core.turns import ConversationState
from grove.core.values import Outcome
from grove.phases.update.cursor import rewind
from grove.phases.update.packing import BatchPart
from grove.store import Tx
from grove.store.failures import abandon_failure, close_failure, record_failure

_MARK = "/declined/"  # between the conversation's key and its cursor before the batch
_REASONS_SHOWN = 3


def note_declined(
    tx: Tx, parts: Sequence[BatchPart], changes: Sequence[Change], receipt: Receipt
) -> None:
    """Each is charged to the conversation that it cites, or else to the batch's first."""
    places = {turn.id: place for place, part in enumerate(parts) for turn in part.span}
    reasons = defaultdict(list)
    for change, item in zip(changes, receipt.items, strict=True):
        if item.outcome is Outcome.DECLINED:
            cited = change.evidence[0].locator if change.evidence else None
            reasons[places.get(cited or "", 0)].append(item.reason or "")
    for place, its_reasons in reasons.items():
        _record(tx, parts[place], its_reasons, receipt)


def _record(tx: Tx, part: BatchPart, reasons: list[str], receipt: Receipt) -> None:
    """A conversation has one such failure, which goes back to the first batch that lost a claim."""
    thread, first = part.thread, part.shown[0]
    keys = (failure.key for failure in tx.failures.with_pending())
    prefix = f"{thread.key}{_MARK}"
    key = next((key for key in keys if key.startswith(prefix)), f"{prefix}{thread.cursor}")
    shown = "; ".join(list(dict.fromkeys(reasons))[:_REASONS_SHOWN])
    new_failure = NewFailure(
        phase="update",
        key=key,
        source=first.source.path,
        line=first.source.line,
        project=thread.project,
        owner=None if thread.shared else thread.owner,
        error=f"{len(reasons)} of the model's {len(receipt.items)} claim(s) were declined, "
        f"in receipt {receipt.id}: {shown}",
        next_step="The turns are searchable. Retry this to interpret them again, or skip it.",
    )
    record_failure(tx, new_failure)


def is_declined(failure: Failure) -> bool:
    return failure.phase == "update" and _MARK in failure.key


def interpret_again(tx: Tx, failure: Failure) -> None:
    """Moves the cursor back. The failure stays until those turns have been interpreted."""
    key, _, cursor = failure.key.partition(_MARK)
    thread = tx.threads.get(key)
    if thread is None or thread.off_the_record:
        abandon_failure(tx, failure, "The conversation was forgotten, or is off the record.")
        return
    rewind(tx, thread, int(cursor))


def close_if_retried(tx: Tx, thread: ConversationState) -> None:
    """Call it with a batch's result, and the conversation as it was before that batch."""
    close_failure(tx, "update", f"{thread.key}{_MARK}{thread.cursor}")
