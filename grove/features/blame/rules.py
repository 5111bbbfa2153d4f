"""The decisions and conventions that name a file."""

from grove.core.file_mentions import mentions_file, search_words
from grove.core.records import Record
from grove.core.terms import query_terms
from grove.core.values import Flag, Standing
from grove.graph import Graph
from grove.graph.lookups import records_of_types_with
from grove.graph.volunteering import showable
from grove.phases.extract.excerpt import SOURCE

RULE_TYPES = ("decision", "convention")
_IN_AN_AGENTS_WORDS = ("approved plan", "answered question")
_CANDIDATES = 25  # for each search


def rules_about(graph: Graph, path: str) -> list[Record]:
    """Those that stand, newest first."""
    candidates: dict[str, Record] = {}
    for words in search_words(path):
        found = records_of_types_with(graph, RULE_TYPES, query_terms(words), _CANDIDATES)
        candidates |= {record.id: record for record in found}
    rules = [r for r in candidates.values() if _is_a_standing_rule(r) and is_about(r, path)]
    return sorted(showable(graph.tx, rules), key=lambda record: record.state_from, reverse=True)


def is_about(record: Record, path: str) -> bool:
    """An agent's plan or question names many files in passing, so only its title counts."""
    if record.extracted and record.attributes.get(SOURCE) in _IN_AN_AGENTS_WORDS:
        return mentions_file(record.title, path)
    quotes = [] if record.extracted else [item.quote for item in record.evidence]
    texts = [record.title, record.body, *quotes, record.verify and record.verify.locator]
    return any(mentions_file(text, path) for text in texts if text)


def _is_a_standing_rule(record: Record) -> bool:
    has_ended = record.status == "retired" or Flag.ENDED in record.flags
    stands = record.standing not in (Standing.RETRACTED, Standing.SUPERSEDED)
    return stands and not has_ended
