"""The full-text indexes of turns and records."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from grove.domain.callers import Caller
from grove.domain.ids import SHARED, project_of
from grove.domain.records import Record
from grove.domain.terms import index_terms
from grove.domain.turns import Role, Turn
from grove.domain.values import digest
from grove.store.protocol import Session


class Searchable(NamedTuple):
    id: str
    record: Record | None  # its present state; None while it has not begun
    text: str  # all that it ever said, so that a read of the past finds it too


class Search:
    def __init__(self, session: Session) -> None:
        self._session = session

    def index_turns(self, turns: Sequence[Turn]) -> None:
        rows = [
            {"seq": turn.seq, "scope": _scope(turn.project), "terms": index_terms(turn.text)}
            for turn in turns
        ]
        self._session.run_each("index_turn", rows)

    def index_records(self, records: Sequence[Searchable]) -> None:
        rows = [
            {"id": item.id, "scope": _scope(project_of(item.id)), "terms": index_terms(item.text)}
            for item in records
        ]
        self._session.run_each("index_record", rows)

    def drop_turns(self, seqs: Collection[int]) -> None:
        """Removes their index entries and vectors. Call it before the turns are deleted."""
        self._session.run_each("drop_turn_index", [{"seq": seq} for seq in seqs])

    def drop_records(self, ids: Collection[str]) -> None:
        """Removes their index entries and vectors. Call it before the records are deleted."""
        self._session.run_each("drop_record_index", [{"id": record} for record in ids])

    def turns(
        self,
        terms: Sequence[str],
        caller: Caller,
        limit: int,
        *,
        every: bool = False,
        role: Role | None = None,
    ) -> list[tuple[int, float]]:
        """The seqs of the turns with any of the terms, or with `every` one, best first."""
        if not terms or caller.project_list == []:
            return []
        rows = self._session.run(
            "search_turns",
            match=_match(terms, caller.project_list, every),
            audiences=caller.audiences,
            role=role,
            limit=limit,
        )
        return [(row["seq"], row["score"]) for row in rows]

    def records(self, terms: Sequence[str], caller: Caller, limit: int) -> list[tuple[str, float]]:
        if not terms:
            return []
        projects = None if caller.project_list is None else [SHARED, *caller.project_list]
        rows = self._session.run("search_records", match=_match(terms, projects), limit=limit)
        return [(row["id"], row["score"]) for row in rows]


def _scope(project: str) -> str:
    return digest(project)


def _match(terms: Sequence[str], projects: list[str] | None, every: bool = False) -> str:
    """FTS5 and Lucene both read this. The project is a term, so it filters before the limit."""
    words = (" AND " if every else " OR ").join(f'"{term}"' for term in terms)
    if projects is None:
        return f"terms:({words})"
    return f"terms:({words}) AND scope:({' OR '.join(map(_scope, projects))})"
