"""The two searches behind a recall: each ranks in its index, then reads the winners."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import partial
from typing import Generic, TypeVar

from grove.core.records import Record
from grove.core.schemas.recollection import RecallRequest
from grove.core.turn_details import TurnKind
from grove.core.turns import Turn
from grove.graph import Graph
from grove.graph.lookups import turns_by_id, turns_by_seq
from grove.graph.volunteering import on_the_record
from grove.recall.index.columns import Mask
from grove.recall.index.indexes import EmbeddedQuery, Indexes
from grove.recall.index.records import RecordIndex
from grove.recall.index.turns import TurnIndex
from grove.recall.ranking.corrections import (
    Correctable,
    Correction,
    corrections_of,
    corrections_on_the_spot,
)
from grove.recall.ranking.mentions import mentioned
from grove.recall.ranking.records import RankOptions, RecordRanking
from grove.recall.ranking.signals import Signals
from grove.recall.ranking.statements import Statement, rank_statements
from grove.recall.ranking.turns import named_speakers, rank_turns
from grove.recall.ranking.volunteered import Volunteer
from grove.recall.text.limits import Knows, known_to
from grove.recall.text.passages import excerpt

T = TypeVar("T")
_SPARE = 40  # turns read beyond the limit, when their text decides
_FEW_SPARE = 4
_TYPED_READ = 15
_BEARS_ON_IT = 0.22
_PLACES_FOR_STATEMENTS = (2, 5, 8)
_CHECKED_FOR_CORRECTIONS = 3  # of the best turns, and of the best records
_CLAIM = 300  # characters


@dataclass(frozen=True, slots=True)
class Found(Generic[T]):
    items: list[T]
    knows: Knows
    weights: Mapping[str, float]
    parts: Mapping[str, str] = field(default_factory=dict)  # by turn, if the part to show is known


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
    records: Sequence[Record],
    zone: tzinfo,
    *,
    curated: bool,
) -> Found[Turn]:
    """`records` are those that will be shown beside the turns."""
    query = embedded.query
    with indexes.searched(graph, embedded) as (index, postings, similarity):
        visible = index.visible(graph)
        speakers = named_speakers(index, query, visible)
        names = set[str]().union(*speakers.values())
        hints = names | query.date_terms
        signals = Signals.gather(postings, similarity, visible, index.lengths, hints)
        wanted = _wanted(graph, index, visible, request)
        weights = query.with_other_forms(signals.weights)
        parts: dict[str, str] = {}
        if request.strict:
            had = {*request.excluded_ids(), *(record.id for record in records)}
            volunteer = Volunteer(graph, index, embedded, signals, wanted)
            turns, parts = volunteer.choose(request.limit, had, curated=curated)
        else:
            count = request.limit + (_SPARE if query.literals else _FEW_SPARE)
            seqs = rank_turns(index, query, signals, speakers, zone, wanted, count)
            turns = _with_literals_first(list(turns_by_seq(graph, seqs).values()), query.literals)
            turns = _without_copies(turns)
            is_crowded = any(turn.role != "human" for turn in turns)
            if is_crowded and query.subject and not query.is_lookup:
                statements = rank_statements(graph, index, embedded, signals, wanted, _TYPED_READ)
                turns = _with_statements(turns, statements)
            turns = turns[: request.limit]
        holding = partial(index.postings, graph.tx.search, embedded.position)
        claims = _claims(records, turns, parts, weights)
        speech = [turn for turn in turns[:_CHECKED_FOR_CORRECTIONS] if turn.role != "tool"]
        corrections = corrections_on_the_spot(graph, index, wanted, speech)
        corrections |= corrections_of(graph, index, holding, wanted, claims)
    if request.strict:
        allowed = on_the_record(graph.tx, (each.turn for each in corrections.values()))
        corrections = {key: each for key, each in corrections.items() if each.turn in allowed}
    if parts:
        parts |= {each.turn.id: each.said for each in corrections.values()}
    return Found(
        _with_corrections_first(turns, corrections)[: request.limit],
        lambda terms: names.issuperset(terms) or signals.knows(terms),
        weights,
        parts,
    )


def _wanted(graph: Graph, index: TurnIndex, visible: Mask, request: RecallRequest) -> Mask:
    excluded = [turn.seq for turn in turns_by_id(graph, request.exclude).values()]
    wanted = visible & ~index.among(excluded) if excluded else visible
    if request.exclude_conversation is not None:
        own = index.conversations.equal_to(request.exclude_conversation)
        wanted = wanted & ~(own & index.said_since(request.compacted_at))
    return wanted


def _claims(
    records: Sequence[Record],
    turns: list[Turn],
    parts: Mapping[str, str],
    weights: Mapping[str, float],
) -> list[Correctable]:
    claims = [
        Correctable(record.id, f"{record.title} {record.body}"[:_CLAIM], record.state_from)
        for record in records[:_CHECKED_FOR_CORRECTIONS]
    ]
    for turn in turns[:_CHECKED_FOR_CORRECTIONS]:
        if turn.role != "tool":
            said = parts.get(turn.id) or excerpt(turn.text, weights, _CLAIM)
            claims.append(Correctable(turn.id, said, turn.at))
    return claims


def _without_copies(turns: list[Turn]) -> list[Turn]:
    """A plan comes twice: as it was proposed, and as it was approved."""
    kept: dict[str, Turn] = {}
    for turn in turns:
        key = turn.text.strip() if turn.detail.kind is TurnKind.PLAN else turn.id
        if key not in kept or turn.detail.approved:
            kept[key] = turn
    return list(kept.values())


def _with_statements(turns: list[Turn], statements: list[Statement]) -> list[Turn]:
    """A rule is one short sentence, and an agent's long accounts would crowd it out."""
    ranked = list(turns)
    bearing = [each for each in statements if each.bearing >= _BEARS_ON_IT]
    best = {each.turn.id: each.turn for each in bearing}.values()
    for place, turn in zip(_PLACES_FOR_STATEMENTS, best, strict=False):
        if turn not in ranked[: place + 1]:
            ranked = [each for each in ranked if each != turn]
            ranked.insert(place, turn)
    return ranked


def _with_corrections_first(turns: list[Turn], corrections: Mapping[str, Correction]) -> list[Turn]:
    """Each comes just before the turn that it corrects, and one of a record before them all."""
    of_turns = {turn.id for turn in turns}
    ordered = {c.turn.id: c.turn for key, c in corrections.items() if key not in of_turns}
    for turn in turns:
        if correction := corrections.get(turn.id):
            ordered.setdefault(correction.turn.id, correction.turn)
        ordered.setdefault(turn.id, turn)
    return list(ordered.values())


def _with_literals_first(turns: list[Turn], literals: list[str]) -> list[Turn]:
    """A turn that spells a path or an identifier exactly moves most of the way up."""

    def place(ranked: tuple[int, Turn]) -> float:
        text = ranked[1].text.casefold()
        return float((ranked[0] + 1) / 8 ** sum(literal in text for literal in literals))

    return [turn for _, turn in sorted(enumerate(turns), key=place)]


def _own_words(record: Record) -> str:
    fields = (record.id, record.title, record.body, record.status, record.reason, record.attributes)
    return " ".join([*map(str, filter(None, fields)), *record.aliases])
