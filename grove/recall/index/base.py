"""What this process remembers of the store's search tables, for one project or for all.

It is opened from the store's segments, and reads entries one by one only where there is none.
Entries are only ever added, under rising keys, so catching up costs as much as what is new. It
holds no text. Forgetting changes the store's epoch, and the index is then opened afresh.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from typing import ClassVar

import numpy as np

from grove.core.ranges import Range, without
from grove.recall.embedding.embedder import Vectors
from grove.recall.embedding.matrix import Matrix, stacked
from grove.recall.index.columns import NO_ROWS, Entries, Mask, Rows, Scores, extended
from grove.recall.index.segments import Keys, SegmentReader
from grove.store.embedding import NO_PROGRESS
from grove.store.search import IndexPosition, Members, Search
from grove.store.segments import Kind, Segment

_VECTORS_A_READ = 8_192  # keys
_TERMS_A_READ = 64
_MOST_POSTINGS = 3_000_000
_COST_OF_A_TERM = 50  # in postings
_BYTES_A_POSTING = 8
_BYTES_A_ROW = 80
# Neo4j shows a commit's head a moment before its indexes, so recent keys are asked for again.
_SETTLING_SECONDS = 2.0


class Index:
    """The searchable entries of some projects, a row each, with their terms and vectors."""

    kind: ClassVar[Kind]

    def __init__(self, projects: Members, epoch: int, damaged: set[Segment]) -> None:
        self.projects = projects
        self.epoch = epoch
        self.lock = threading.Lock()
        self.has_gaps = False  # it missed an entry, and must be made afresh
        self.keys: Keys = np.empty(0, np.int64)
        self.lengths: Scores = np.empty(0, np.float32)
        self.matrix = Matrix()
        self._segments = SegmentReader(self.kind, projects, damaged)
        self._has_vector: Mask = np.empty(0, np.bool_)
        self._embedded = NO_PROGRESS  # when vectors were last loaded
        # Each with the key that it is complete to; the latest asked for comes last.
        self._postings: OrderedDict[str, tuple[int, Rows]] = OrderedDict()
        self._postings_size = 0
        self._settled = 0
        self._settling = (0, time.monotonic())

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def size(self) -> int:
        """About how many bytes it holds."""
        return self.matrix.size + _BYTES_A_ROW * len(self) + _BYTES_A_POSTING * self._postings_size

    def catch_up(self, search: Search, position: IndexPosition) -> None:
        last = position.last[self.kind]
        key, since = self._settling
        has_settled = time.monotonic() - since > _SETTLING_SECONDS
        if (after := max([self._settled, *self.keys[-1:].tolist()])) < last:
            for entries in self._entries(search, Range(after, last)):
                self._append(entries)
        if has_settled:
            self._settled = max(self._settled, min(key, last))
        if has_settled or key == self._settled:
            self._settling = (last, time.monotonic())

    def load_vectors(self, search: Search, position: IndexPosition) -> None:
        due = position.embedded.since(self._embedded, self.kind)
        for covered, parts in self._segments.vectors(search, position.model, due):
            due = without(due, [covered])
            for keys, vectors in parts:
                self._add_vectors(keys, vectors)
        for page in (page for keys in due for page in keys.pieces(_VECTORS_A_READ)):
            if stored := search.vectors_in(self.kind, position.model, self.projects, page):
                self._add_vectors(*stacked(stored))
        self._embedded = position.embedded

    def postings(
        self, search: Search, position: IndexPosition, terms: Sequence[str]
    ) -> dict[str, Rows]:
        """The rows that hold each term, in order."""
        if not len(self):
            return dict.fromkeys(terms, NO_ROWS)
        last = position.last[self.kind]
        known = self._postings
        cold = [term for term in terms if term not in known]
        behind = [term for term in terms if term in known and known[term][0] < last]
        for start in range(0, len(cold), _TERMS_A_READ):
            self._fetch_postings(search, cold[start : start + _TERMS_A_READ], Range(0, last))
        if behind:
            self._fetch_postings(search, behind, Range(min(known[t][0] for t in behind), last))
        found = {term: known[term][1] for term in terms}
        for term in terms:
            known.move_to_end(term)
        while self._postings_size > _MOST_POSTINGS:
            _, (_, rows) = known.popitem(last=False)
            self._postings_size -= len(rows) + _COST_OF_A_TERM
        return found

    def _entries(self, search: Search, keys: Range) -> Iterator[Entries]:
        """In key order."""
        reached = keys.after
        for covered, entries in self._segments.entries(search, keys):
            if reached < covered.after:
                yield Entries.read(search, self.kind, self.projects, Range(reached, covered.after))
            yield entries
            reached = covered.last
        if reached < keys.last:
            yield Entries.read(search, self.kind, self.projects, Range(reached, keys.last))

    def _add_vectors(self, keys: Keys, vectors: Vectors) -> None:
        if not len(self):
            return
        rows, present = self._rows_of(keys)
        new = present & ~self._has_vector[rows]
        if not new.all():
            rows, vectors = rows[new], vectors[new]
        self.matrix.add(rows, vectors)
        self._has_vector[rows] = True

    def _fetch_postings(self, search: Search, terms: list[str], keys: Range) -> None:
        covered, in_segments = self._segments.postings(search, terms, keys)
        found: dict[str, list[Rows]] = {term: [] for term in terms}
        if in_segments:
            row_by_key = self._row_by_key(keys)
            for term, holders in in_segments.items():
                rows = row_by_key.take(np.concatenate(holders), mode="clip")
                found[term].append(rows.compress(rows >= 0))
        holes = without([keys], covered)
        for hole in holes:
            for term, listed in search.postings(self.kind, self.projects, terms, *hole):
                if listed:
                    rows, present = self._rows_of(np.sort(np.array(listed, dtype=np.int64)))
                    self.has_gaps |= not present.all()
                    found[term].append(rows[present])

        kept = self._rows_up_to(keys.after)
        is_in_order = not covered or all(hole.after >= covered[-1].last for hole in holes)
        for term, parts in found.items():
            _, before = self._postings.get(term, (0, NO_ROWS))
            rows = before[: np.searchsorted(before, kept)]
            rows = np.concatenate([rows, *parts]) if parts else rows
            if not is_in_order:
                rows.sort(kind="stable")
            self._postings_size += len(rows) - len(before)
            self._postings_size += _COST_OF_A_TERM * (term not in self._postings)
            self._postings[term] = (min(self._settled, keys.last), rows)

    def _row_by_key(self, keys: Range) -> np.ndarray:
        """-1 for a key that is another project's, or is outside the range."""
        start, end = map(self._rows_up_to, keys)
        rows = np.full(keys.last + 2, -1, np.int32)
        rows[self.keys[start:end]] = np.arange(start, end, dtype=np.int32)
        return rows

    def _rows_of(self, keys: Keys) -> tuple[Rows, Mask]:
        """A row for each key, and whether it is truly that key's."""
        rows = np.searchsorted(self.keys, keys).clip(max=len(self) - 1)
        return rows, self.keys[rows] == keys

    def _rows_up_to(self, key: int) -> int:
        return int(np.searchsorted(self.keys, key, side="right"))

    def _append(self, entries: Entries) -> None:
        if count := len(entries.numbers):
            first = len(self)
            self.keys = extended(self.keys, entries.numbers["key"])
            self.lengths = extended(self.lengths, entries.numbers["length"])
            self._has_vector = extended(self._has_vector, np.zeros(count, np.bool_))
            self._describe(entries, first)

    def _describe(self, entries: Entries, first: int) -> None:
        """Keeps the columns that are special to this kind of entry."""
        raise NotImplementedError
