"""A query, taken apart once for every ranking that needs it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from grove.core.terms import DOT, query_terms
from grove.recall.text.inflections import other_forms
from grove.recall.text.periods import Period, find_periods
from grove.recall.text.wording import is_subject

_MOST_TERMS = 5_000
_MOST_WORDS = 200
_EDGES = re.compile(r"^[\W_]+|(?:['’]s)?[^\w+#]*$")
_JOINED = re.compile(r"\w[^\w\s'’-]+\w|\d-|-\d|[^\W_]_+[^\W_]|[a-z][A-Z]")
_LONGEST_WORD = 300


@dataclass(frozen=True, slots=True)
class Query:
    """The words, phrases and dates of one question."""

    text: str
    terms: list[str]
    words: list[str]  # as written, without the punctuation around them
    periods: list[Period]
    date_terms: frozenset[str]  # those that only served to name a period
    subject: list[str]  # the terms that say what it is about
    other_forms: dict[str, list[str]]  # by term, those of its word's inflections

    @classmethod
    def parse(cls, text: str, today: date) -> "Query":
        periods, undated = find_periods(text, today)
        terms = _bounded(query_terms(text))
        chunks = text.split()
        if len(chunks) > _MOST_WORDS:  # around a pasted text, the request is at either end
            chunks = chunks[: _MOST_WORDS // 2] + chunks[-_MOST_WORDS // 2 :]
        words = [word for chunk in chunks if (word := _EDGES.sub("", chunk[:_LONGEST_WORD]))]
        dated = frozenset(terms) - set(query_terms(undated)) if periods else frozenset()
        subject = [term for term in terms if is_subject(term) and term not in dated]
        return cls(text, terms, words, periods, dated, subject, other_forms(words))

    @property
    def any_form(self) -> set[str]:
        """Its subject terms, and those of their inflections."""
        return {form for term in self.subject for form in (term, *self.other_forms.get(term, ()))}

    def with_other_forms(self, weights: Mapping[str, float]) -> dict[str, float]:
        spread = {form: weights[t] for t in weights for form in self.other_forms.get(t, ())}
        return spread | dict(weights)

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
