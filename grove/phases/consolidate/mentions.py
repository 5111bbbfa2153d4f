"""Links from names: a record that names a thing, and two things that are named together."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from grove.core.ids import SHARED, RecordId, canonical
from grove.core.records import Record
from grove.core.terms import query_terms
from grove.core.turns import Turn
from grove.graph import Graph
from grove.graph.lookups import named, turns_with
from grove.graph.volunteering import on_the_record
from grove.phases.shared.plans import Plan, missing_link
from grove.phases.shared.provenance import citing_turn
from grove.phases.shared.records import SEARCH_TERMS, is_established, pointing_to, similar

_THINGS = ("system", "person", "organization")
_WORD = re.compile(r"\w+(?:[-./]\w+)*[+#]*")
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|\n")
_LONGEST_NAME = 4  # words
_WORDS_READ = 300
_LINKS_A_RECORD = 8
_TURNS_READ = 20
_SENTENCES_READ = 3  # of a turn
_CONVERSATIONS_NEEDED = 2


def co_mentions(graph: Graph, record: Record) -> Iterator[Plan]:
    if not is_established(record):
        return
    named = _things_named(graph, _phrases(_text(record)))
    yield from (_about(graph, record, thing) for thing in named if thing.type != record.type)
    if record.type not in _THINGS:
        return
    # The thing may be newer than the records that name it.
    for other in similar(graph, " ".join(_names(record))):
        same_scope = other.project == record.project and other.type != record.type
        if same_scope and record in _things_named(graph, _phrases(_text(other))):
            yield _about(graph, other, record)
    yield from _named_together(graph, record)


def _about(graph: Graph, record: Record, thing: Record) -> Plan:
    return missing_link(graph, "co_mentions", record, "about", thing, [pointing_to(record)])


def _named_together(graph: Graph, thing: Record) -> Iterator[Plan]:
    """In one sentence, in more than one conversation."""
    company: dict[str, dict[str, Turn]] = defaultdict(dict)
    wanted = set(query_terms(thing.title)[:SEARCH_TERMS])
    for turn in _turns_with(graph, sorted(wanted)):
        sentences = (s for s in _SENTENCE_END.split(turn.text) if wanted <= set(query_terms(s)))
        for sentence in islice(sentences, _SENTENCES_READ):
            phrases = _phrases(sentence)
            for other in _things_named(graph, phrases) if _is_named(thing, phrases) else []:
                company[other.id].setdefault(turn.thread, turn)
    for other in graph.records(sorted(company.keys() - {thing.id})).values():
        turns = list(company[other.id].values())[:_CONVERSATIONS_NEEDED]
        if len(turns) == _CONVERSATIONS_NEEDED:
            evidence = [citing_turn(turn) for turn in turns]
            yield missing_link(graph, "co_mentions", thing, "related_to", other, evidence)


def _turns_with(graph: Graph, terms: list[str]) -> list[Turn]:
    if graph.project == SHARED:
        return []
    turns = sorted(turns_with(graph, terms, _TURNS_READ, every=True), key=lambda turn: turn.seq)
    return on_the_record(graph.tx, [turn for turn in turns if turn.role != "tool"])


def _things_named(graph: Graph, phrases: set[str]) -> list[Record]:
    """A name that two things answer to names neither."""
    bearers = defaultdict(set)
    for name in named(graph, {canonical(phrase) for phrase in phrases}):
        if RecordId.split(name.record).type in _THINGS:
            bearers[name.name].add(name.record)
    records = graph.records(sorted({record for found in bearers.values() for record in found}))
    standing = {key for key, record in records.items() if is_established(record)}
    sole = {min(found & standing) for found in bearers.values() if len(found & standing) == 1}
    things = [records[key] for key in sorted(sole)]
    return [thing for thing in things if _is_named(thing, phrases)][:_LINKS_A_RECORD]


def _is_named(thing: Record, phrases: Iterable[str]) -> bool:
    """A one-word name must be spelt as it is, so that "search" is not the system Search."""
    names = _names(thing)
    longer = {canonical(name) for name in names if not name.isalpha()}
    return any(p in names or (bool(longer) and canonical(p) in longer) for p in phrases)


def _names(thing: Record) -> list[str]:
    return [name for name in (thing.title, *thing.aliases) if len(name) > 1]


def _text(record: Record) -> str:
    return f"{record.title}\n{record.body}"


def _phrases(text: str) -> set[str]:
    """Runs of words. One that a number follows is not a whole name: Node 1 is not Node."""
    words = [*_WORD.findall(text)[:_WORDS_READ], ""]
    return {
        " ".join(words[start:end])
        for end in range(1, len(words))
        for start in range(max(end - _LONGEST_NAME, 0), end)
        if not words[end].isdigit()
    }
