"""The full-text indexes of turns and records, and the cache of their vectors.

Each turn or record has an entry under a rising key: a turn's seq, or a number that a record gets
anew whenever it is indexed.
"""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from grove.core.callers import Caller
from grove.core.ids import SHARED, RecordId
from grove.core.ranges import Range
from grove.core.records import Record
from grove.core.terms import index_terms
from grove.core.turns import Role, Turn
from grove.core.values import digest
from grove.store.embedding import NO_PROGRESS, PROGRESS, STAGES, Progress, Stage
from grove.store.protocol import Row, Session
from grove.store.segments import Kind, Segments

Columns = Mapping[str, list[Any]]
Members = tuple[str, ...] | None  # of one merged project; None for all projects
LONGEST_NARRATION = 300  # characters
_TERMS_AT_ONCE = 500
_MANY_TURNS = 5_000


class Searchable(NamedTuple):
    id: str
    record: Record | None  # its present state; None while it has not begun
    text: str  # all that it ever said, so that a read of the past finds it too


class IndexPosition(NamedTuple):
    model: str
    epoch: int
    last: Mapping[Kind, int]  # the highest key given out
    embedded: Progress


class Unembedded(NamedTuple):
    key: int
    text: str


class StoredVectors(NamedTuple):
    key: int
    project: str
    data: bytes


class Search:
    """The search tables, in one transaction."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.segments = Segments(session)

    def index_turns(self, turns: Sequence[Turn]) -> None:
        self._session.run_each("index_turn", [search_row(turn) for turn in turns])

    def index_turns_again(self, turns: Sequence[Turn]) -> None:
        """For turns that have changed. Each keeps its vector, and may now be due for one."""
        self.index_turns(turns)
        if seqs := [turn.seq for turn in turns]:
            self.segments.drop("turn", seqs)
            for model, progress in PROGRESS.on(self._session).items().items():
                self.set_progress(model, progress.reopened("turn", seqs))

    def index_records(self, records: Sequence[Searchable]) -> None:
        """A segment may keep a record's earlier entry, which the new one then outranks."""
        self._session.run_each("drop_record_index", [{"id": item.id} for item in records])
        self._session.run_each("index_record", [_record_row(item) for item in records])

    def drop_turns(self, seqs: Collection[int]) -> None:
        """Removes their index entries and vectors. Call it before the turns are deleted."""
        self._session.run_each("drop_turn_index", [{"seq": seq} for seq in seqs])
        self.segments.drop("turn", seqs)

    def drop_records(self, ids: Collection[str]) -> None:
        """Removes their index entries and vectors. Call it before the records are deleted."""
        self._session.run_each("drop_record_index", [{"id": record} for record in ids])
        if ids:  # any segment may hold an earlier entry of theirs
            self.segments.drop_all("record")

    def turns(
        self,
        terms: Sequence[str],
        caller: Caller,
        limit: int,
        *,
        every: bool = False,
        role: Role | None = None,
    ) -> list[tuple[int, float]]:
        """The seqs of the turns with any of the terms, or with `every` one, best first.

        Its cost is bounded. Any term means any that is not common, and if all are common, it
        means every one. Of the turns with every term, SQLite weighs only the latest.
        """
        if not terms or caller.project_list == []:
            return []
        within = _within(caller.project_list)
        telling = [] if every else [term for term in terms if not self._is_common(term, within)]
        wanted = {"audiences": caller.audiences, "role": role, "limit": limit}
        rows = []
        if telling:
            rows = self._session.run("search_turns", match=_match(telling, within), **wanted)
        if not rows and (common := [term for term in terms if term not in telling]):
            match = _match(common, within, every=True)
            rows = self._session.run("turns_with_every", match=match, most=_MANY_TURNS, **wanted)
        return [(row["seq"], row["score"]) for row in rows]

    def _is_common(self, term: str, within: str) -> bool:
        [row] = self._session.run("count_holders", match=_match([term], within), most=_MANY_TURNS)
        return bool(row["count"] == _MANY_TURNS)

    def records(self, terms: Sequence[str], caller: Caller, limit: int) -> list[tuple[str, float]]:
        """The ids of the records that ever held any of the terms, best first."""
        if not terms:
            return []
        projects = None if caller.project_list is None else [SHARED, *caller.project_list]
        match = _match(terms, _within(projects))
        rows = self._session.run("search_records", match=match, limit=limit)
        return [(row["id"], row["score"]) for row in rows]

    def position(self, model: str) -> IndexPosition:
        [row] = self._session.run("search_marks", model=model)
        stored = row["progress"]
        return IndexPosition(
            model,
            row["epoch"],
            last={"turn": row["last_turn"], "record": row["last_record"] or 0},
            embedded=Progress.model_validate_json(stored) if stored else self._as_released(model),
        )

    def _as_released(self, model: str) -> Progress:
        """An earlier release embedded everything in key order, and kept no note of it."""
        progress = NO_PROGRESS
        for kind, stages in STAGES.items():
            [row] = self._session.run("last_vector", model=model, kind=kind)
            for stage in stages:
                progress = progress.through(stage, Range(0, row["key"] or 0))
        return progress

    def set_progress(self, model: str, progress: Progress) -> None:
        PROGRESS.on(self._session).put(model, progress)

    def entries(self, kind: Kind, projects: Members, after: int, last: int, limit: int) -> Columns:
        """What ranking needs to know of each, in key order. Records include the shared ones."""
        span = {"after": after, "last": last, "limit": limit}
        if kind == "record":
            return self._columns("record_entries", projects=with_shared(projects, kind), **span)
        # One query a project, so that each reads its index in order and stops at the limit.
        pages = [self._columns("turn_entries", project=each, **span) for each in projects or [None]]
        if len(pages) == 1:
            return pages[0]
        joined = {name: [value for page in pages for value in page[name]] for name in pages[0]}
        order = sorted(range(len(joined["key"])), key=joined["key"].__getitem__)[:limit]
        return {name: [values[row] for row in order] for name, values in joined.items()}

    def _columns(self, query: str, **parameters: object) -> Columns:
        [row] = self._session.run(query, **parameters)
        return {name: _as_list(values) for name, values in dict(row).items()}

    def postings(
        self, kind: Kind, projects: Members, terms: Sequence[str], after: int, last: int
    ) -> Iterator[tuple[str, list[int]]]:
        """Each term, with the keys of all those entries that hold it, in any order."""
        listed = with_shared(projects, kind)
        within = _within(listed) if terms else ""
        for start in range(0, len(terms), _TERMS_AT_ONCE):
            lookups = [
                {"term": term, "match": _match([term], within)}
                for term in terms[start : start + _TERMS_AT_ONCE]
            ]
            for row in self._session.run(
                f"{kind}_postings", projects=listed, lookups=lookups, after=after, last=last
            ):
                yield row["term"], _as_list(row["keys"])

    def terms(self, kind: Kind, keys: Range) -> dict[int, str]:
        """Those of each entry, as they were indexed."""
        rows = self._session.run(f"{kind}_terms", **keys._asdict())
        return {row["key"]: row["terms"] for row in rows}

    def unembedded(
        self, kind: Kind, stage: Stage, model: str, keys: Range, limit: int
    ) -> list[Unembedded]:
        """The stage's entries that lack a vector, newest first."""
        rows = self._session.run(
            f"unembedded_{kind}s",
            stage=stage,
            model=model,
            narration=LONGEST_NARRATION,
            limit=limit,
            **keys._asdict(),
        )
        return [Unembedded(row["key"], row["text"]) for row in rows]

    def count_records(self, keys: Range) -> int:
        return int(self._session.run("count_record_entries", **keys._asdict())[0]["count"])

    def add_vectors(self, kind: Kind, model: str, vectors: Mapping[int, bytes]) -> None:
        rows = [{"model": model, "key": key, "data": data} for key, data in vectors.items()]
        self._session.run_each(f"add_{kind}_vector", rows)

    def vectors(self, kind: Kind, model: str, keys: list[int]) -> dict[int, bytes]:
        rows = self._session.run("vectors", kind=kind, model=model, keys=keys) if keys else []
        return {row["key"]: row["data"] for row in rows}

    def vectors_in(
        self, kind: Kind, model: str, projects: Members, keys: Range
    ) -> list[StoredVectors]:
        rows = self._session.run(
            f"{kind}_vectors",
            model=model,
            projects=with_shared(projects, kind),
            narration=LONGEST_NARRATION,
            **keys._asdict(),
        )
        return [StoredVectors(row["key"], row["project"], row["data"]) for row in rows]


def with_shared(projects: Members, kind: Kind) -> list[str] | None:
    if projects is None:
        return None
    return [SHARED, *projects] if kind == "record" else list(projects)


def _as_list(values: str | list[Any]) -> list[Any]:
    """SQLite has no lists, and gives JSON."""
    return list(json.loads(values)) if isinstance(values, str) else values


def _record_row(item: Searchable) -> Row:
    parts, record = RecordId.split(item.id), item.record
    texts = [item.text, parts.type]
    if record:
        texts.append(record.status or "")
        # The reason that one project gave about a shared record is not for the others to find.
        if record.reason and record.reason_project == parts.project:
            texts.append(record.reason)
    return {
        "id": item.id,
        "project": parts.project,
        "scope": _scope(parts.project),
        "terms": index_terms("\n".join(texts)),
        "length": len(record.body if record else item.text),
    }


def search_row(turn: Turn) -> Row:
    terms = index_terms(turn.searchable_text)
    return {"seq": turn.seq, "scope": _scope(turn.project), "terms": terms}


@lru_cache(maxsize=1_024)
def _scope(project: str) -> str:
    return digest(project)


def _within(projects: list[str] | None) -> str:
    """The project is a term, so it filters before any limit."""
    return "" if projects is None else f" AND scope:({' OR '.join(map(_scope, projects))})"


def _match(terms: Sequence[str], within: str, *, every: bool = False) -> str:
    """FTS5 and Lucene both read this."""
    words = (" AND " if every else " OR ").join(f'"{term}"' for term in terms)
    return f"terms:({words}){within}"
