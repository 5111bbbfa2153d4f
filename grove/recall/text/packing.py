"""The answer as text, within a budget. A record goes in whole or not at all."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import tzinfo
from pathlib import PurePath

from grove.core.records import Record
from grove.core.rendering import day, one_line, record_text, wrapped
from grove.core.turns import BASIS_OF_ROLE, Turn
from grove.recall.text.passages import excerpt
from grove.recall.text.repeats import without_repeats

# Prose takes about four bytes a token; ids, dates and other scripts take fewer.
BYTES_PER_TOKEN = 3
_RECORDS_FIRST_SHARE = 0.65
_SHORTEST_EXCERPT = 450  # characters
_FRAME = len(wrapped(""))

_UNKNOWN = "Memory holds nothing on:"
_RECORDS = "Records:"
_TO_VERIFY = "  may be out of date: check it before relying on it"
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


class _Budget:
    def __init__(self, size: int) -> None:
        self.left = size

    def take(
        self, heading: str, items: Mapping[str, str], into: dict[str, str], keep: float = 0
    ) -> None:
        """Moves each item that fits, in order, and leaves `keep` bytes unspent."""
        for key, text in items.items():
            if key not in into:
                cost = _size(text) + (0 if into else _size(heading))
                if cost <= self.left - keep:
                    into[key] = text
                    self.left -= cost

    def line(self, heading: str, words: Iterable[str], keep: float = 0) -> list[str]:
        taken: dict[str, str] = {}
        self.take(heading, {word: f"{word}," for word in words}, taken, keep)
        return [f"{heading} {', '.join(taken)}"] if taken else []


def pack(findings: Findings, max_tokens: int, zone: tzinfo) -> tuple[str, list[str]]:
    """The text, and the ids of what it shows."""
    if not findings.records and not findings.turns:
        return "", []
    size = max_tokens * BYTES_PER_TOKEN - _FRAME
    budget = _Budget(size)
    records = {r.id: _record_item(r, r.id in findings.to_verify, zone) for r in findings.records}
    turns = _turn_items(findings, size, zone)
    shown_records: dict[str, str] = {}
    shown_turns: dict[str, str] = {}

    unknown = budget.line(_UNKNOWN, findings.unknown, keep=size * 0.8)
    budget.take(_RECORDS, dict(list(records.items())[:1]), shown_records)
    budget.take(_RECORDS, records, shown_records, size * (1 - _RECORDS_FIRST_SHARE) * bool(turns))
    budget.take(_TURNS, turns, shown_turns, keep=size * 0.05 * (len(shown_records) < len(records)))
    budget.take(_RECORDS, records, shown_records)
    # A title alone would be a conclusion without its qualification, so only the id is given.
    left_out = budget.line(_LEFT_OUT, (key for key in records if key not in shown_records))

    kept = [key for key in records if key in shown_records]
    lines = [
        *([_RECORDS, *(records[key] for key in kept)] if kept else []),
        *([_TURNS if kept else _TURNS_ALONE, *shown_turns.values()] if shown_turns else []),
        *left_out,
        *unknown,
    ]
    return wrapped("\n".join(lines)) if lines else "", [*kept, *shown_turns]


def _size(line: str) -> int:
    """In bytes, once escaped, with its line break."""
    return len(wrapped(line).encode(errors="replace")) - _FRAME + 1


def _record_item(record: Record, doubtful: bool, zone: tzinfo) -> str:
    lines = [record_text(record, zone)]
    if not record.evidence:
        lines.append("  source: none given")
    if doubtful:
        lines.append(_TO_VERIFY)
    return "\n".join(lines)


def _turn_items(findings: Findings, size: int, zone: tzinfo) -> dict[str, str]:
    length = max(_SHORTEST_EXCERPT, size // (len(findings.turns) + len(findings.records) + 2))
    said = {turn.id: excerpt(turn.text, findings.weights, length) for turn in findings.turns}
    return {
        turn.id: _turn_item(turn, said[turn.id], zone)
        for turn in without_repeats(findings.turns, said, findings.weights.keys())
    }


def _turn_item(turn: Turn, said: str, zone: tzinfo) -> str:
    source = turn.source
    file = PurePath(source.path).name
    place = f"{file} {source.locator}" if source.locator else f"{file}:{source.line}"
    facts = [turn.speaker, BASIS_OF_ROLE[turn.role], day(turn.at, zone), place]
    return one_line(f"- [{turn.id}] ({', '.join(facts)}) {said}")
