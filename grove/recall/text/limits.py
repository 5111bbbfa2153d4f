"""Where memory stops: what it holds nothing on, and what may have changed since."""

from collections.abc import Callable, Collection, Iterable
from datetime import datetime

from grove.core.records import Record
from grove.core.terms import index_terms, query_terms
from grove.core.values import DOUBTS, Standing
from grove.recall.text.query import Query, telling_terms

Knows = Callable[[list[str]], bool]  # does one turn or record hold all these terms?

# Such words frame a question. Memory need not hold them to hold its answer.
_ASKING_WORDS = """
choose chose chosen pick decide decision settle agree happen reason remember recall remind discuss
mention explain find found learn leave left touch current latest last recent suppose
"""
_ASKING = frozenset(query_terms(_ASKING_WORDS))
_BEFORE_A_VERB = frozenset({"i", "we", "you", "they"})
_MOST_UNKNOWN = 20
_LONGEST_SHOWN = 100
_PASSING_STATUSES = frozenset({"open", "in_progress", "blocked", "degraded", "down"})


def unknown_words(query: Query, sources: Collection[Knows]) -> list[str]:
    looked_for = set(query.terms if query.is_lookup else query.subject) - _ASKING
    unknown: dict[str, str] = {}
    for before, word in zip(["", *query.words], query.words, strict=False):
        if before.casefold() in _BEFORE_A_VERB and not query.is_lookup:
            continue
        terms = [term for term in telling_terms(word) if term in looked_for]
        if terms and not any(knows(terms) for knows in sources):
            unknown.setdefault(word.casefold(), word[:_LONGEST_SHOWN])
    return list(unknown.values())[:_MOST_UNKNOWN]


def known_to(texts: Iterable[str]) -> Knows:
    held = [set(index_terms(text).split()) for text in texts]
    return lambda terms: any(each.issuperset(terms) for each in held)


def may_be_out_of_date(record: Record, stale_before: datetime) -> bool:
    if record.standing in (Standing.SUPERSEDED, Standing.RETRACTED):
        return False
    if record.standing is Standing.DISPUTED or DOUBTS.intersection(record.flags):
        return True
    is_passing = record.active and record.status in _PASSING_STATUSES
    has_own_schedule = record.verify is not None and record.verify.due is not None
    return is_passing and not has_own_schedule and record.reviewed_at < stale_before
