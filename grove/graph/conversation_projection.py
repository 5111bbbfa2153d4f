"""Keeps the conversations' summaries in step with their turns, in the same transaction."""

from collections.abc import Collection, Iterator, Sequence

from grove.core.conversation_summary import ConversationSummary, main_thread
from grove.core.turns import Turn
from grove.store import Tx

_PAGE = 2_000


def add_to_conversations(tx: Tx, turns: Sequence[Turn]) -> None:
    """For turns that were just stored. A conversation that is off the record has no summary."""
    keys = {main_thread(turn) for turn in turns}
    private = {key for key, state in tx.threads.get_many(keys).items() if state.off_the_record}
    summaries = tx.conversations.by_thread(keys - private)
    for turn in turns:
        key = main_thread(turn)
        is_document = turn.role == "tool" and turn.source.locator is not None
        if key in private or is_document:
            continue
        if key not in summaries:
            summaries[key] = ConversationSummary.starting_with(turn)
        summaries[key].take(turn)
    tx.conversations.put(summaries.values())
    tx.conversations.delete(private)


def summarise_again(tx: Tx, changed: Collection[Turn]) -> None:
    """For turns that were just erased or corrected."""
    summaries = tx.conversations.by_thread({main_thread(turn) for turn in changed})
    tx.conversations.delete(summaries)
    for summary in summaries.values():
        for thread in summary.threads:
            for page in pages_of(tx, thread):
                add_to_conversations(tx, page)


def pages_of(tx: Tx, thread: str, after: int = 0) -> Iterator[list[Turn]]:
    while page := tx.turns.after(thread, after, _PAGE):
        yield page
        after = page[-1].seq
