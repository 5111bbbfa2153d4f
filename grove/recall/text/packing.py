"""The answer as text, within a budget. A record goes in whole or not at all."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from itertools import chain, repeat

from grove.core.records import Record
from grove.core.rendering import FRAME_SIZE, size_of, wrapped
from grove.core.schemas.conversations import Conversation
from grove.core.token_sizes import BYTES_PER_TOKEN
from grove.core.turns import Turn, normalise_quote
from grove.recall.text.items import conversation_item, record_item, turn_item
from grove.recall.text.passages import excerpt
from grove.recall.text.repeats import without_repeats

_RECORDS_FIRST_SHARE = 0.65
_EXTRACTED_SHARE = 0.12  # such records repeat turns, which rank better
_MOST_EXTRACTED = 3
_CONVERSATIONS_SHARE = 0.7
_SHORTEST_EXCERPT = 350  # characters
_FOR_THE_BEST = (1.8, 1.5, 1.3)  # times that length

_UNKNOWN = "Memory holds nothing on:"
_RECORDS = "Records:"
_CONVERSATIONS = "Conversations:"
_TURNS = "Said at the time (a record above may have corrected it):"
_TURNS_ALONE = "Said at the time:"
_LEFT_OUT = "Did not fit; read by id:"


@dataclass(frozen=True, slots=True)
class Findings:
    records: Sequence[Record]
    turns: Sequence[Turn]
    to_verify: Sequence[str]
    unknown: Sequence[str]
    weights: Mapping[str, float]  # of the query's terms, to choose the part of a long turn
    parts: Mapping[str, str] = field(default_factory=dict)  # by turn, where that part is known
    conversations: Sequence[Conversation] = ()
    moved: Mapping[str, str] = field(default_factory=dict)  # by record, what became of its files


class _Budget:
    def __init__(self, size: int) -> None:
        self.left = size

    def take(
        self, heading: str, items: Mapping[str, str], into: dict[str, str], keep: float = 0
    ) -> None:
        """Moves each item that fits, in order, and leaves `keep` bytes unspent."""
        for key, text in items.items():
            if key not in into:
                cost = size_of(text) + (0 if into else size_of(heading))
                if cost <= self.left - keep:
                    into[key] = text
                    self.left -= cost

    def line(self, heading: str, words: Iterable[str], keep: float = 0) -> list[str]:
        taken: dict[str, str] = {}
        self.take(heading, {word: f"{word}," for word in words}, taken, keep)
        return [f"{heading} {', '.join(taken)}"] if taken else []


def pack(findings: Findings, max_tokens: int, zone: tzinfo) -> tuple[str, list[str]]:
    """The text, and the ids of what it shows."""
    if not (findings.records or findings.turns or findings.conversations):
        return "", []
    size = max_tokens * BYTES_PER_TOKEN - FRAME_SIZE
    budget = _Budget(size)
    length = max(_SHORTEST_EXCERPT, size // (len(findings.turns) + 2))
    surplus = [r.id for r in findings.records if r.extracted][_MOST_EXTRACTED:]
    records = {
        r.id: record_item(r, findings.weights, length, zone, doubtful=r.id in findings.to_verify)
        for r in findings.records
        if r.id not in surplus
    }
    for record in findings.records:
        moves = findings.moved.get(record.id)
        if moves and record.id in records and moves not in records[record.id]:
            records[record.id] += f"\n  {moves}"
    written = {r.id: records[r.id] for r in findings.records if not r.extracted}
    each = int(size * _CONVERSATIONS_SHARE) // (3 * len(findings.conversations) or 1)
    work = {c.id: conversation_item(c, each, zone) for c in findings.conversations}
    shown_work: dict[str, str] = {}
    shown_records: dict[str, str] = {}
    shown_turns: dict[str, str] = {}

    unknown = budget.line(_UNKNOWN, findings.unknown, keep=size * 0.8)
    budget.take(_CONVERSATIONS, work, shown_work, keep=size * (1 - _CONVERSATIONS_SHARE))
    for_turns = size * bool(findings.turns)
    budget.take(_RECORDS, dict(list(written.items())[:1]), shown_records)
    budget.take(_RECORDS, written, shown_records, keep=for_turns * (1 - _RECORDS_FIRST_SHARE))
    budget.take(_RECORDS, records, shown_records, keep=for_turns * (1 - _EXTRACTED_SHARE))
    turns = _turn_items(findings, list(shown_records.values()), length, budget.left, zone)
    more_to_name = not written.keys() <= shown_records.keys()
    budget.take(_TURNS, turns, shown_turns, keep=size * 0.05 * more_to_name)
    budget.take(_RECORDS, records, shown_records)
    # A title alone would be a conclusion without its qualification, so only the id is given.
    left_out = budget.line(_LEFT_OUT, (key for key in written if key not in shown_records))

    kept = [key for key in records if key in shown_records]
    lines = [
        *([_CONVERSATIONS, *shown_work.values()] if shown_work else []),
        *([_RECORDS, *(records[key] for key in kept)] if kept else []),
        *([_TURNS if kept else _TURNS_ALONE, *shown_turns.values()] if shown_turns else []),
        *left_out,
        *unknown,
    ]
    return wrapped("\n".join(lines)) if lines else "", [*kept, *shown_turns]


def _turn_items(
    findings: Findings, shown: Sequence[str], length: int, left: int, zone: tzinfo
) -> dict[str, str]:
    """Leaves out a turn whose words are in one of the `shown` records."""
    in_records = normalise_quote(" ".join(shown))
    said = {}
    for turn, share in zip(findings.turns, chain(_FOR_THE_BEST, repeat(1.0)), strict=False):
        room = min(int(length * share), max(length, left // 3))
        part = findings.parts.get(turn.id) or excerpt(turn.text, findings.weights, room)
        if normalise_quote(part.strip("… ")) not in in_records:
            said[turn.id] = part
    turns = [turn for turn in findings.turns if turn.id in said]
    return {
        turn.id: turn_item(turn, said[turn.id], zone)
        for turn in without_repeats(turns, said, findings.weights.keys())
    }
