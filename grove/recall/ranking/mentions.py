"""The records that a query names outright, by the cascade: id, key, alias, title."""

from collections import defaultdict
from contextlib import suppress

from grove.core.errors import InvalidInput
from grove.core.ids import RecordId, canonical
from grove.core.terms import query_terms
from grove.graph import Graph
from grove.graph.lookups import named
from grove.graph.names import CASCADE, Names
from grove.recall.text.query import Query
from grove.store.projections import Name

_LONGEST_NAME = 5  # words
_MOST_PER_NAME = 10


def mentioned(graph: Graph, query: Query) -> dict[str, list[str]]:
    """Each record that is named, with the words that name it. The longest name wins."""
    words = query.words
    spans = {
        (start, start + size): canonical(" ".join(words[start : start + size]))
        for size in dict.fromkeys([len(words), *range(_LONGEST_NAME, 0, -1)])
        for start in range(len(words) - size + 1)
        if size > 1 or (size == 1 and query_terms(words[start]))
    }
    names = defaultdict(list)
    for name in named(graph, set(spans.values())):
        names[name.name].append(name)
    found = _by_id(graph, words)
    taken: set[int] = set()
    for (start, end), spelling in spans.items():
        if spelling in names and taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            for record in _first_step(names[spelling]):
                found.setdefault(record, []).extend(words[start:end])
    return found


def _first_step(names: list[Name]) -> list[str]:
    kind = min((name.kind for name in names), key=CASCADE.index)
    return sorted(name.record for name in names if name.kind == kind)[:_MOST_PER_NAME]


def _by_id(graph: Graph, words: list[str]) -> dict[str, list[str]]:
    names = Names(graph.tx, graph.ontology, graph.caller)
    found: dict[str, list[str]] = {}
    for word in words:
        if ":" in word and RecordId.split(word.casefold()).type in graph.ontology.types:
            with suppress(InvalidInput):
                matches = names.matches(RecordId.parse(word), graph.project)
                found.update({record: [word] for record in matches[:_MOST_PER_NAME]})
    return found
