"""Finds the place of a turn that is read late, because its line was broken and is now mended."""

from collections import defaultdict
from collections.abc import Sequence

from grove.capture.corrections import UNORDERED
from grove.capture.reading import Message
from grove.core.times import TICK
from grove.core.turns import Turn
from grove.store import Tx

Insertion = tuple[str | None, Turn]  # the id of the turn to come after, and the new turn


def insertions(
    tx: Tx, messages: Sequence[Message], new: Sequence[Turn]
) -> dict[str, list[Insertion]]:
    """By conversation, the new turns that stand before a stored one in what was read."""
    fresh = {turn.id: turn for turn in new}
    stored = tx.turns.by_id([message.id for message in messages if message.id not in fresh])
    found: defaultdict[str, list[Insertion]] = defaultdict(list)
    waiting: defaultdict[str, list[tuple[Message, Turn]]] = defaultdict(list)
    for message in messages if stored else []:
        if turn := fresh.pop(message.id, None):
            if message.locator is None and message.detail.kind not in UNORDERED:
                waiting[turn.thread].append((message, turn))
        elif (later := stored.get(message.id)) and later.thread in waiting:
            found[later.thread] += _before(tx, later, waiting.pop(later.thread))
    return found


def _before(tx: Tx, later: Turn, late: list[tuple[Message, Turn]]) -> list[Insertion]:
    earlier = next(iter(tx.turns.before(later.thread, later.seq, 1)), None)
    untimed = earlier.at if earlier else later.at - TICK
    return [
        (earlier.id if earlier else None, turn.model_copy(update={"at": message.at or untimed}))
        for message, turn in late
    ]
