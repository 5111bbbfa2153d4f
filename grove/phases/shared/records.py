"""Which records upkeep may build on, and how it finds and cites them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from grove.core.changes import Citation
from grove.core.ids import project_of
from grove.core.records import Record
from grove.core.rendering import clipped
from grove.core.revisions import Revision
from grove.core.terms import query_terms
from grove.core.values import Basis, Flag, Standing, digest
from grove.graph import Graph
from grove.graph.lookups import records_with

T = TypeVar("T")
SEARCH_TERMS = 12
_SEARCH_HITS = 20
_QUOTED_CHARACTERS = 600


def by_upkeep(revision: Revision) -> bool:
    """Such a write is never a change to respond to, which is why the loop settles."""
    return revision.run is not None and revision.author in ("cleanup", "consolidate")


def stands(record: Record) -> bool:
    return (
        record.standing in (Standing.CURRENT, Standing.DISPUTED) and Flag.ENDED not in record.flags
    )


def is_established(record: Record) -> bool:
    """A project's own record only names the scope, so nothing is concluded about it.

    Nor from what extraction made, until somebody keeps it: it may be a guess, or private.
    """
    if record.extracted:
        return False
    return stands(record) and record.basis is not Basis.DERIVED and record.type != "project"


def has_persons_word(graph: Graph, record: Record) -> bool:
    return graph.timelines.timeline(record.id).persons_word is not None


def fingerprint(record: Record) -> str:
    """Changes with what a record claims, and not with its flags, checks or proposals."""
    return digest(record.id, record.created_at, record.title, record.body, record.status)


def similar(graph: Graph, text: str) -> list[Record]:
    """Established records that share words with the text, best first."""
    found = records_with(graph, query_terms(text)[:SEARCH_TERMS], _SEARCH_HITS)
    return list(filter(is_established, found))


def pointing_to(record: Record) -> Citation:
    return Citation(source=f"revision {record.revision}", locator=record.id)


def quoting(record: Record) -> Citation:
    claim = clipped(": ".join(filter(None, (record.title, record.body))), _QUOTED_CHARACTERS)
    return Citation(source=f"{record.basis} {record.type}", locator=record.id, quote=claim)


def by_project(ids: Iterable[str], size: int) -> Iterator[tuple[str, Sequence[str]]]:
    grouped = defaultdict(list)
    for record in ids:
        grouped[project_of(record)].append(record)
    for project, members in sorted(grouped.items()):
        for step in steps(members, size):
            yield project, step


def steps(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
