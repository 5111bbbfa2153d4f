"""Searches of the store's tables, each cut down to what the graph's caller may see."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime

from grove.core.ids import RecordId, is_link
from grove.core.records import Record
from grove.core.revisions import Revision
from grove.core.terms import index_terms
from grove.core.turns import Role, Turn
from grove.graph.turns import sees_turn
from grove.graph.view import Graph
from grove.store.projections import Name

_HITS_A_RECORD = 10
_TERMS_IN_A_PHRASE = 24


def named(graph: Graph, names: Collection[str]) -> list[Name]:
    """The records that answer to these canonical names."""
    found = graph.tx.projections.named(names)
    return [name for name in found if graph.caller.sees_record(name.record)]


def records_of_type(graph: Graph, project: str, type: str, limit: int) -> list[Record]:
    """The first few of one project's own, by id."""
    prefix = f"{project}/{type}:"
    ids = graph.tx.projections.record_ids(None, after=prefix, limit=limit)
    return list(graph.records(found for found in ids if found.startswith(prefix)).values())


def records_with(graph: Graph, terms: Sequence[str], limit: int) -> list[Record]:
    """The records that ever held any of the terms, best first."""
    hits = graph.tx.search.records(terms, graph.caller, limit)
    return list(graph.records(record for record, _ in hits).values())


def records_of_types_with(
    graph: Graph, types: Collection[str], terms: Sequence[str], limit: int
) -> list[Record]:
    """The same, among some types. The others are passed over unread."""
    hits = graph.tx.search.records(terms, graph.caller, limit * _HITS_A_RECORD)
    ids = [record for record, _ in hits if RecordId.split(record).type in types]
    return list(graph.records(ids[:limit]).values())


def turns_with(
    graph: Graph, terms: Sequence[str], limit: int, *, every: bool = False, role: Role | None = None
) -> list[Turn]:
    """The turns with any of the terms, or with `every` one, best first."""
    hits = graph.tx.search.turns(terms, graph.caller, limit, every=every, role=role)
    return list(turns_by_seq(graph, [seq for seq, _ in hits]).values())


def first_turns_saying(
    graph: Graph, text: str, among: range, limit: int, role: Role | None = None
) -> list[Turn]:
    """Among some seqs, the earliest turns that hold the opening words of the text, in its order."""
    terms = index_terms(text).split()[:_TERMS_IN_A_PHRASE]
    seqs = (
        graph.tx.turns.first_with_phrase(graph.caller, terms, among, limit, role) if terms else []
    )
    return list(turns_by_seq(graph, seqs).values())


def turns_by_seq(graph: Graph, seqs: Collection[int]) -> dict[int, Turn]:
    """In the order asked."""
    found = graph.tx.turns.by_seq(seqs)
    return {seq: found[seq] for seq in seqs if seq in found and sees_turn(graph, found[seq])}


def records_citing(graph: Graph, turns: Collection[str]) -> list[Record]:
    """Those that cite any of the turns, in any revision."""
    return list(graph.records(graph.tx.projections.citing(turns)).values())


def turns_by_id(graph: Graph, ids: Collection[str]) -> dict[str, Turn]:
    found = graph.tx.turns.by_id(ids)
    return {key: turn for key, turn in found.items() if sees_turn(graph, turn)}


def revisions_since(graph: Graph, after: datetime) -> Iterator[Revision]:
    """Those of visible records, and of links between them, in recorded order."""

    def is_visible(revision: Revision) -> bool:
        if is_link(revision.subject):
            ends = [revision.fields[end] for end in ("from", "to") if end in revision.fields]
            return all(map(graph.caller.sees_record, ends))
        return graph.caller.sees_record(revision.subject)

    return filter(is_visible, graph.tx.revisions.scan(after))
