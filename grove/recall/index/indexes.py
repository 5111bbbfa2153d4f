"""Keeps the indexes of the projects that were asked about lately, and reads signals from them."""

import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np

from grove.core.rendering import clipped
from grove.graph import Graph
from grove.recall.embedding.embedder import Embedder, Vectors
from grove.recall.index.base import Index
from grove.recall.index.columns import Rows, Scores
from grove.recall.text.query import Query
from grove.store.search import IndexPosition, Members, Search
from grove.store.segments import Segment

T = TypeVar("T", bound=Index)
_KEPT = 32
_BYTES_KEPT = 200_000_000  # but the latest index stays, whatever its size
_LONGEST_EMBEDDED = 900  # characters of a query


@dataclass(frozen=True)
class EmbeddedQuery:
    """A query, ready to be put to the indexes as they stand at `position`."""

    query: Query
    position: IndexPosition
    vector: Vectors | None = None
    unrelated: float = 0

    @classmethod
    def make(
        cls, query: Query, position: IndexPosition, embedder: Embedder | None
    ) -> "EmbeddedQuery":
        text = clipped(query.text, _LONGEST_EMBEDDED)
        if embedder is None or not query.terms or not embedder.understands(text):
            return cls(query, position)
        return cls(query, position, embedder.embed([text]), embedder.unrelated)

    @cached_property
    def unit_vector(self) -> Scores:
        assert self.vector is not None
        exact = self.vector[0].astype(np.float32)
        return np.asarray(exact / np.linalg.norm(exact))


class Indexes(Generic[T]):
    """The open indexes of one kind. The one least recently used is closed first."""

    def __init__(self, kind: type[T], damaged: set[Segment]) -> None:
        self._damaged = damaged
        self._kind = kind
        self._kept: OrderedDict[Members, T] = OrderedDict()
        self._lock = threading.RLock()

    @contextmanager
    def searched(
        self, graph: Graph, embedded: EmbeddedQuery
    ) -> Iterator[tuple[T, dict[str, Rows], Scores | None]]:
        """The index, the rows that hold each term, and each row's similarity. It holds still."""
        search, position = graph.tx.search, embedded.position
        for is_last_try in (False, True):
            index = self._index(_only_project(graph), position.epoch)
            with index.lock:
                index.catch_up(search, position)
                postings = _in_any_form(index, search, embedded)
                if index.has_gaps and not is_last_try:
                    continue
                similarity = None
                if embedded.vector is not None:
                    index.load_vectors(search, position)
                    cosines = index.matrix.cosines(embedded.vector, len(index))
                    similarity = (cosines - embedded.unrelated).clip(min=0) / (
                        1 - embedded.unrelated
                    )
                self._make_room(_BYTES_KEPT, spared=1)
                yield index, postings, similarity
                return

    def _index(self, projects: Members, epoch: int) -> T:
        with self._lock:
            if any(index.epoch != epoch for index in self._kept.values()):
                self._kept.clear()
            index = self._kept.pop(projects, None)
            # The index of all projects holds what each other does, so large ones take turns.
            if index is None and None in (projects, *self._kept):
                self._make_room(_BYTES_KEPT // 4, spared=0)
            if index is None or index.has_gaps:
                index = self._kind(projects, epoch, self._damaged)
            self._kept[projects] = index
            return index

    def _make_room(self, most_bytes: int, *, spared: int) -> None:
        """Closes the indexes that were asked about least lately."""
        with self._lock:
            kept = self._kept
            while len(kept) > spared and (
                len(kept) > _KEPT or sum(index.size for index in kept.values()) > most_bytes
            ):
                kept.popitem(last=False)


def _in_any_form(index: Index, search: Search, embedded: EmbeddedQuery) -> dict[str, Rows]:
    terms, forms = embedded.query.terms, embedded.query.other_forms
    others = [form for each in forms.values() for form in each]
    found = index.postings(search, embedded.position, list(dict.fromkeys([*terms, *others])))
    postings = {term: found[term] for term in terms}
    for term in forms.keys() & postings.keys():
        if more := [found[form] for form in forms[term] if len(found[form])]:
            postings[term] = np.unique(np.concatenate([found[term], *more]))
    return postings


def _only_project(graph: Graph) -> Members:
    projects = graph.caller.project_list or []
    heads = set(map(graph.tx.merges.head, projects))
    return tuple(projects) if len(heads) == 1 else None
