"""A model's claims that the rules declined. The cursor moves on, so the ledger tells."""

from grove.core.changes import Receipt
from grove.core.failures import Failure, NewFailure
from grove.core.turns import UNTRIED, ConversationState, Turn
from grove.core.values import Outcome
from grove.store import Tx
from grove.store.failures import abandon_failure, close_failure, record_failure
from grove.store.kinds import ALL

_MARK = "/declined/"  # between the conversation's key and its cursor before the batch
_REASONS_SHOWN = 3


def note_declined(tx: Tx, thread: ConversationState, first: Turn, receipt: Receipt) -> None:
    """A conversation has one such failure, which goes back to the first batch that lost a claim."""
    reasons = [item.reason or "" for item in receipt.items if item.outcome is Outcome.DECLINED]
    if not reasons:
        return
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
    earlier = min(int(cursor), thread.cursor)
    update = {"cursor": earlier, "pending": len(tx.turns.after(key, earlier, ALL)), **UNTRIED}
    tx.threads.put(key, thread.model_copy(update=update))


def close_if_retried(tx: Tx, thread: ConversationState) -> None:
    """Call it with a batch's result, and the conversation as it was before that batch."""
    close_failure(tx, "update", f"{thread.key}{_MARK}{thread.cursor}")
