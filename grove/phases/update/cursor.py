"""Moves a conversation's update cursor."""

from collections.abc import Sequence
from typing import Any

from grove.core.turns import UNTRIED, ConversationState, Turn
from grove.store import Tx
from grove.store.kinds import ALL


def advance(tx: Tx, thread: ConversationState, turns: Sequence[Turn], usual_turns: int) -> None:
    """Moves past these turns, which are the next ones."""
    # After a split, batches grow back by steps, in case the bad turn is still ahead.
    grown = thread.batch_turns and thread.batch_turns * 2
    following = tx.turns.after(thread.key, turns[-1].seq, 1)
    update: dict[str, Any] = {
        "cursor": turns[-1].seq,
        "pending": max(thread.pending - len(turns), 0),
        "waiting_from": max(following[0].at, thread.oldest_waiting) if following else None,
        "batch_turns": grown if grown and grown < usual_turns else None,
        **UNTRIED,
    }
    tx.threads.put(thread.key, thread.model_copy(update=update))


def rewind(tx: Tx, thread: ConversationState, cursor: int, last: int | None = None) -> None:
    """Has the turns after `cursor` read again, up to the seq `last` if one is given."""
    ahead = tx.turns.after(thread.key, min(cursor, thread.cursor), ALL)
    if not ahead:
        return
    read_to = max(thread.read_to, thread.cursor)
    update = {
        "cursor": min(cursor, thread.cursor),
        "pending": len(ahead),
        "waiting_from": ahead[0].at,
        "waiting_since": thread.waiting_since if thread.pending else tx.now,
        "read_to": read_to,
        "read_again_to": max(last or read_to, _still_wanted(thread)),
        **UNTRIED,
    }
    tx.threads.put(thread.key, thread.model_copy(update=update))


def _still_wanted(thread: ConversationState) -> int:
    """The end of an earlier request to read again, unless that one is done."""
    return thread.read_again_to if thread.cursor < thread.read_again_to else 0


def amend(tx: Tx, seen: ConversationState, update: dict[str, Any]) -> bool:
    """Capture may have added turns since; a cursor that moved means the batch is gone."""
    thread = tx.threads.get(seen.key)
    if thread is None or thread.cursor != seen.cursor:
        return False
    tx.threads.put(thread.key, thread.model_copy(update=update))
    return True
