"""Pieces of a long text: the ones to embed, and the one to show."""

import re
from collections.abc import Mapping
from itertools import groupby

from grove.core.terms import index_terms

_PASSAGE = 700  # characters; a small model blurs anything longer
_MOST_PASSAGES = 24
_SENTENCE = 170
# In the units of a term's rarity.
_AFTER, _BEFORE, _OPENING = 2.0, 1.0, 5.0
_SHOWN = 0.5
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\s\d\.)(?<!\s\d\d\.)\s+|(?<=[。！？])|\n+")


def passages(text: str) -> list[str]:
    """Covers the text, or samples it evenly from its start to its end if it is very long."""
    pieces = [text[start:end] for start, end in _spans(text, _PASSAGE)] or [text]
    if len(pieces) <= _MOST_PASSAGES:
        return pieces
    last = _MOST_PASSAGES - 1
    return [pieces[index * (len(pieces) - 1) // last] for index in range(_MOST_PASSAGES)]


def excerpt(text: str, weights: Mapping[str, float], size: int) -> str:
    """About `size` characters of whole sentences, from where the query's terms are thickest.

    A match brings the sentence after it, since a qualification usually follows its claim. A term
    counts for less each time that it is shown, so that the excerpt covers the whole query.
    """
    if len(text) <= size:
        return text
    spans = _spans(text, min(size // 3, _SENTENCE))
    held = [weights.keys() & index_terms(text[start:end]).split() for start, end in spans]
    worth = dict(weights)
    chosen: set[int] = set()
    room = size

    def gain(place: int) -> float:
        """What lies next to a chosen sentence, or opens the text, often explains it."""
        beside = _AFTER * (place - 1 in chosen) + _BEFORE * (place + 1 in chosen)
        return sum(worth[term] for term in held[place]) + beside + _OPENING * (place == 0)

    while fitting := [p for p, (a, b) in enumerate(spans) if p not in chosen and b - a <= room]:
        best = max(fitting, key=gain)
        if chosen and gain(best) == 0:
            break
        is_apart = chosen.isdisjoint((best - 1, best + 1))
        for place in (best, best + 1)[: 1 + (is_apart and best + 1 < len(spans))]:
            chosen.add(place)
            room -= spans[place][1] - spans[place][0]
            worth.update({term: worth[term] * _SHOWN for term in held[place]})
    return _joined(text, spans, chosen)


def _joined(text: str, spans: list[tuple[int, int]], chosen: set[int]) -> str:
    pieces = []
    for is_chosen, run in groupby(range(len(spans)), chosen.__contains__):
        places = list(run)
        start, end = spans[places[0]][0], spans[places[-1]][1]
        pieces.append(text[start:end].strip() if is_chosen else "…")
    return " ".join(pieces)


def _spans(text: str, size: int) -> list[tuple[int, int]]:
    """Stretches of at most `size`, ended at a sentence if one ends there, else at a space."""
    spans = []
    start = 0
    while start < len(text):
        end = start + size
        if end < len(text):
            ends = [match.end() for match in _SENTENCE_END.finditer(text, start + size // 4, end)]
            end = ends[-1] if ends else text.rfind(" ", start + 1, end) + 1 or end
        spans.append((start, min(end, len(text))))
        start = end
    return spans
