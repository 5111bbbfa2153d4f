"""Fills one batch with the digests of conversations, in the order in which things were said."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import chain, pairwise

from grove.core.turns import ConversationState, Turn, prompt_size
from grove.phases.update.digest import digest_of, news_of
from grove.store import Tx

LONGEST_SPAN = 2_000  # turns of one conversation, behind a digest
_CONTEXT_TURNS = 4
_CONTEXT_REACH = 40
_RESUMED_AFTER = timedelta(hours=6)


@dataclass(frozen=True, slots=True)
class Limits:
    """What one reader takes at a time."""

    characters: int
    conversations: int
    turns: int = LONGEST_SPAN
    earlier_turns: int = 1  # of each conversation, as context
    with_work: bool = False  # see `digest_of`


@dataclass(frozen=True, slots=True)
class BatchPart:
    """One conversation's share of a batch."""

    thread: ConversationState
    span: list[Turn]  # that the cursor moves past
    shown: list[Turn]  # its digest; empty if it holds nothing new
    context: list[Turn]

    @property
    def name(self) -> str:
        return f"{self.thread.key}.{self.thread.cursor}.{self.span[-1].seq}"


def pack(tx: Tx, threads: Iterable[ConversationState], limits: Limits) -> list[BatchPart]:
    """The conversations have the same project and readers, and come oldest first."""
    parts: list[BatchPart] = []
    room, turns_left = limits.characters, limits.turns
    left_from: datetime | None = None  # the earliest turn that this batch leaves for a later one
    for thread, following in pairwise(chain(threads, [None])):
        if thread is None or (left_from and left_from < thread.oldest_waiting):
            break
        waiting = tx.turns.after(thread.key, thread.cursor, LONGEST_SPAN)
        if not waiting:
            continue
        span = _until_resumed(waiting, following)
        wanted = [turn for turn in span if not thread.read_again_to < turn.seq <= thread.read_to]
        whole = news_of(wanted, with_work=limits.with_work)
        shown = fitting(whole[: min(turns_left, thread.batch_turns or turns_left)], room)
        is_cut = len(shown) < len(whole)
        if parts and (is_cut or (shown and size(shown) > room)):
            break
        if is_cut:
            span = [turn for turn in span if turn.seq <= shown[-1].seq]
        earlier = digest_of(earlier_speech(tx, thread)) if shown else []
        parts.append(BatchPart(thread, span, shown, earlier[-limits.earlier_turns :]))
        room, turns_left = room - size(shown), turns_left - len(shown)
        if is_cut or len(parts) == limits.conversations or len(waiting) == LONGEST_SPAN:
            break
        if len(span) < len(waiting):
            resumed = waiting[len(span)].at
            left_from = min(resumed, left_from or resumed)
    return parts


def _until_resumed(turns: list[Turn], following: ConversationState | None) -> list[Turn]:
    """What was said in another conversation, while this one lay idle, is read in between."""
    for count, (before, turn) in enumerate(pairwise(turns), start=1):
        if resumes(turn, before) and following and following.oldest_waiting < turn.at:
            return turns[:count]
    return turns


def resumes(turn: Turn, before: Turn) -> bool:
    return turn.role == "human" and turn.at - before.at > _RESUMED_AFTER


def size(turns: Sequence[Turn]) -> int:
    return sum(prompt_size(turn.role, turn.text, turn.source.locator) for turn in turns)


def fitting(turns: list[Turn], room: int) -> list[Turn]:
    """The first turns that fit, and the very first even if it does not."""
    for count, turn in enumerate(turns):
        room -= size([turn])
        if count and room < 0:
            return turns[:count]
    return turns


def earlier_speech(tx: Tx, thread: ConversationState) -> list[Turn]:
    earlier = (
        tx.turns.before(thread.key, thread.cursor + 1, _CONTEXT_REACH) if thread.cursor else []
    )
    return [turn for turn in earlier if turn.role != "tool"][-_CONTEXT_TURNS:]
