"""A query, taken apart once for every ranking that needs it."""

import re
from dataclasses import dataclass
from datetime import date

from grove.core.terms import DOT, query_terms
from grove.recall.text.periods import Period, find_periods

_MOST_TERMS = 5_000
_MOST_WORDS = 200
_EDGES = re.compile(r"^[\W_]+|(?:['’]s)?[^\w+#]*$")
_JOINED = re.compile(r"\w[^\w\s'’-]+\w|\d-|-\d|[^\W_]_+[^\W_]|[a-z][A-Z]")
_LONGEST_WORD = 300


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    terms: list[str]
    words: list[str]  # as written, without the punctuation around them
    periods: list[Period]
    date_terms: frozenset[str]  # those that only served to name a period

    @classmethod
    def parse(cls, text: str, today: date) -> "Query":
        periods, undated = find_periods(text, today)
        terms = _bounded(query_terms(text))
        chunks = text.split()
        if len(chunks) > _MOST_WORDS:  # around a pasted text, the request is at either end
            chunks = chunks[: _MOST_WORDS // 2] + chunks[-_MOST_WORDS // 2 :]
        words = [word for chunk in chunks if (word := _EDGES.sub("", chunk[:_LONGEST_WORD]))]
        dated = frozenset(terms) - set(query_terms(undated)) if periods else frozenset()
        return cls(text, terms, words, periods, dated)

    @property
    def is_lookup(self) -> bool:
        """One word, path or identifier."""
        return len(self.words) == 1

    @property
    def literals(self) -> list[str]:
        """Paths, identifiers and versions, whose parts matter only together and in order."""
        return [word.casefold() for word in self.words if _JOINED.search(word)]


def telling_terms(word: str) -> list[str]:
    """The terms that a text must hold to be about this word. `v2.4` and `2.4` are the same."""
    terms = query_terms(word)
    return [term for term in terms if DOT in term] or terms


def _bounded(terms: list[str]) -> list[str]:
    """Keeps both ends, and of the middle the longest terms, which are likeliest to be rare."""
    if len(terms) <= _MOST_TERMS:
        return terms
    end = _MOST_TERMS // 4
    middle = sorted(terms[end:-end], key=len, reverse=True)
    return [*terms[:end], *middle[: 2 * end], *terms[-end:]]
