"""Pieces of a long text: the ones to embed, and the one to show."""

import re
from collections.abc import Mapping

from grove.core.terms import index_terms

_PASSAGE = 700  # characters; a small model blurs anything longer
_MOST_PASSAGES = 24
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\s\d\.)(?<!\s\d\d\.)\s+|(?<=[。！？])|\n+")


def passages(text: str, most: int = _MOST_PASSAGES) -> list[str]:
    """Covers the text, or samples it evenly from its start to its end if it is very long."""
    pieces = [text[start:end] for start, end in _spans(text, _PASSAGE)] or [text]
    if len(pieces) <= most or most == 1:
        return pieces[:most]
    return [pieces[index * (len(pieces) - 1) // (most - 1)] for index in range(most)]


def excerpt(text: str, weights: Mapping[str, float], size: int) -> str:
    """The stretch of about `size` characters that holds the most of a query's terms.

    It is made of whole sentences, and takes those that follow the match before those that
    precede it, since a qualification usually comes after its claim.
    """
    if len(text) <= size:
        return text
    spans = _spans(text, size // 3)
    if not spans:
        return ""
    worth = [
        sum(weights.get(term, 0) for term in set(index_terms(text[start:end]).split()))
        for start, end in spans
    ]
    first = last = worth.index(max(worth))
    while last + 1 < len(spans) and spans[last + 1][1] - spans[first][0] <= size:
        last += 1
    while first > 0 and spans[last][1] - spans[first - 1][0] <= size:
        first -= 1
    shown = text[spans[first][0] : spans[last][1]].strip()
    return ("… " if first else "") + shown + (" …" if last + 1 < len(spans) else "")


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
