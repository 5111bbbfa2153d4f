"""Routine work says nearly the same thing many times, and one telling is enough."""

from collections.abc import Mapping, Sequence, Set

from grove.core.terms import index_terms
from grove.core.turns import Turn

_FEWEST_WORDS = 6  # in common; in a shorter text, every word matters
_SHARED = 0.7  # of the words of the longer text


def without_repeats(turns: Sequence[Turn], said: Mapping[str, str], asked: Set[str]) -> list[Turn]:
    """Of near-duplicates, the first. The latest stays too if it differs: it may be a correction."""
    words = {turn.id: frozenset(said[turn.id].casefold().split()) for turn in turns}
    groups: dict[str, list[Turn]] = {}
    for turn in turns:
        alike = (
            key
            for key, group in groups.items()
            if group[0].role == turn.role and _repeats(words[turn.id], words[key], asked)
        )
        groups.setdefault(next(alike, turn.id), []).append(turn)
    kept = set(groups)
    for first, group in groups.items():
        latest = max(group, key=lambda turn: (turn.at, turn.seq))
        if (latest.speaker, said[latest.id]) != (group[0].speaker, said[first]):
            kept.add(latest.id)
    return [turn for turn in turns if turn.id in kept]


def _repeats(words: Set[str], first: Set[str], asked: Set[str]) -> bool:
    """A text that adds a term of the query is no repeat."""
    if words == first:
        return True
    needed = max(_FEWEST_WORDS, _SHARED * max(len(words), len(first)))
    if len(words & first) < needed:
        return False
    return asked.isdisjoint(index_terms(" ".join(words - first)).split())
