"""The two searches behind a recall: each ranks in its index, then reads the winners."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import tzinfo
from typing import Generic, TypeVar

from grove.core.records import Record
from grove.core.schemas.recollection import RecallRequest
from grove.core.terms import query_terms
from grove.core.turns import Turn
from grove.graph import Graph
from grove.recall.index.base import Mask
from grove.recall.index.indexes import EmbeddedQuery, Indexes
from grove.recall.index.records import RecordIndex
from grove.recall.index.turns import TurnIndex
from grove.recall.ranking.mentions import mentioned
from grove.recall.ranking.records import RankOptions, RecordRanking
from grove.recall.ranking.signals import Signals
from grove.recall.ranking.turns import named_speakers, rank_turns
from grove.recall.text.limits import Knows, known_to
from grove.recall.text.query import Query

T = TypeVar("T")
_SPARE = 40  # turns read beyond the limit, when their text decides
_FEWEST_NEW_TERMS = 2


@dataclass(frozen=True, slots=True)
class Found(Generic[T]):
    items: list[T]
    knows: Knows
    weights: Mapping[str, float]


def find_records(
    graph: Graph, indexes: Indexes[RecordIndex], embedded: EmbeddedQuery, wanted: RankOptions
) -> Found[Record]:
    query = embedded.query
    with indexes.searched(graph, embedded) as (index, postings, similarity):
        signals = Signals.gather(postings, similarity, index.visible(graph.caller), index.lengths)
    if not signals.visible.any():
        return Found([], known_to([]), {})
    named = mentioned(graph, query)
    records = RecordRanking(graph, query, signals, index).best(named, wanted)
    by_name = known_to(" ".join(words) for key, words in named.items() if graph.records([key]))
    # The index holds all that a record ever said, including what it had not said yet.
    by_words = signals.knows if graph.is_present else known_to(map(_own_words, records))
    return Found(records, lambda terms: by_name(terms) or by_words(terms), signals.weights)


def find_turns(
    graph: Graph,
    indexes: Indexes[TurnIndex],
    embedded: EmbeddedQuery,
    request: RecallRequest,
    zone: tzinfo,
) -> Found[Turn]:
    query = embedded.query
    excluded = graph.tx.turns.by_id(request.exclude).values()
    spare = _SPARE if request.strict or query.literals else 0
    with indexes.searched(graph, embedded) as (index, postings, similarity):
        visible = index.visible(graph)
        speakers = named_speakers(index, query, visible)
        names = set[str]().union(*speakers.values())
        hints = names | query.date_terms
        signals = Signals.gather(postings, similarity, visible, index.lengths, hints)
        wanted = _wanted(index, signals, request, [turn.seq for turn in excluded])
        seqs = rank_turns(index, query, signals, speakers, zone, wanted, request.limit + spare)
    read = graph.tx.turns.by_seq(seqs)
    turns = _by_their_text([read[seq] for seq in seqs if seq in read], query, strict=request.strict)
    return Found(
        turns[: request.limit],
        lambda terms: names.issuperset(terms) or signals.knows(terms),
        signals.weights,
    )


def _wanted(
    index: TurnIndex, signals: Signals, request: RecallRequest, excluded: list[int]
) -> Mask:
    wanted = signals.visible & ~index.among(excluded) if excluded else signals.visible
    if request.exclude_conversation is not None:
        wanted = wanted & index.conversations.where(request.exclude_conversation.__ne__)
    if request.strict:
        wanted = wanted & signals.clearly_relevant(warily=True) & ~index.is_tool
    return wanted


def _by_their_text(turns: list[Turn], query: Query, *, strict: bool) -> list[Turn]:
    if strict:
        # "Go ahead" resembles every earlier "go ahead", and a repeat of the prompt tells nothing.
        asked = set(query.terms)
        has_a_subject = len(asked) > 2 or query.literals
        turns = [
            turn
            for turn in turns
            if has_a_subject and len(set(query_terms(turn.text)) - asked) >= _FEWEST_NEW_TERMS
        ]
    return _with_literals_first(turns, query.literals) if query.literals else turns


def _with_literals_first(turns: list[Turn], literals: list[str]) -> list[Turn]:
    """A turn that spells a path or an identifier exactly moves most of the way up."""

    def place(ranked: tuple[int, Turn]) -> float:
        text = ranked[1].text.casefold()
        return float((ranked[0] + 1) / 8 ** sum(literal in text for literal in literals))

    return [turn for _, turn in sorted(enumerate(turns), key=place)]


def _own_words(record: Record) -> str:
    fields = (record.id, record.title, record.body, record.status, record.reason, record.attributes)
    return " ".join([*map(str, filter(None, fields)), *record.aliases])
