"""Brings the stored turns of a conversation in line with a better reading, under the same ids."""

from collections import defaultdict
from collections.abc import Sequence

from grove.capture.reading import Message
from grove.capture.relaying import as_relayed
from grove.core.turn_details import TurnKind
from grove.core.turns import Turn
from grove.graph.conversation_projection import pages_of
from grove.store import Tx

# These say something of the whole conversation, so their place in it does not matter.
UNORDERED = (TurnKind.TITLE, TurnKind.SUMMARY)


def corrected(turn: Turn, message: Message) -> Turn:
    # That an agent gave this prompt is known from another log, and not from this one.
    if turn.detail.kind is TurnKind.RELAYED and message.role == "human":
        return as_relayed(turn.model_copy(update={"detail": message.detail}))
    fields = ("role", "speaker", "text", "detail")
    return turn.model_copy(update={field: getattr(message, field) for field in fields})


def with_role_corrected(turn: Turn, message: Message) -> Turn:
    """Takes from the person what was not theirs, and takes no new text from the log."""
    if turn.role != "human" or message.role == "human":
        return turn
    shown = {"kind": message.detail.kind, "approved": message.detail.approved}
    detail = turn.detail.model_copy(update=shown)
    text = message.text if detail.approved and message.text in turn.text else turn.text
    update = {"role": message.role, "speaker": message.speaker, "text": text, "detail": detail}
    return turn.model_copy(update=update)


def replace_turns(tx: Tx, turns: Sequence[Turn]) -> None:
    """Each keeps its place and its vector."""
    tx.turns.replace(turns)
    tx.search.index_turns_again(turns)


def insert_turns(
    tx: Tx, thread: str, gained: Sequence[tuple[str | None, Turn]], *, to_interpret: bool = False
) -> list[Turn]:
    """Stores each turn after the one whose id comes with it. Returns those with a new seq.

    Order is by seq, so what follows is numbered again. The update cursor keeps its place in the
    conversation: a turn gained in a part that was interpreted counts as interpreted. With
    `to_interpret`, the cursor goes back to that turn instead.
    """
    following: defaultdict[str | None, list[Turn]] = defaultdict(list)
    for previous, turn in gained:
        following[previous].append(turn)
    held = [turn for page in pages_of(tx, thread) for turn in page]
    state = tx.threads.get(thread)
    cursor = state.cursor if state else 0
    ordered = list(following[None])
    read_count = 0
    for turn in held:
        ordered += [turn, *following[turn.id]]
        if turn.seq <= cursor:
            read_count = len(ordered)
    gained_ids = {turn.id for _, turn in gained}
    first = next(place for place, turn in enumerate(ordered) if turn.id in gained_ids)
    tx.search.drop_turns([turn.seq for turn in ordered[first:] if turn.id not in gained_ids])
    for place, seq in enumerate(tx.take_seqs(len(ordered) - first), first):
        ordered[place] = ordered[place].model_copy(update={"seq": seq})
    moved = ordered[first:]
    renumbered = [turn for turn in moved if turn.id not in gained_ids]
    tx.turns.replace(renumbered)
    tx.search.index_turns(renumbered)
    tx.turns.add([turn for turn in moved if turn.id in gained_ids])
    if state:
        if to_interpret and not state.off_the_record:
            read_count = min(read_count, first)
        cursor = max(cursor, ordered[read_count - 1].seq) if read_count > first else cursor
        update = {"cursor": cursor, "pending": len(ordered) - read_count}
        tx.threads.put(thread, state.model_copy(update=update))
    return moved
