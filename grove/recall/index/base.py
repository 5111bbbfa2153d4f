"""What this process remembers of the store's search tables, for one project or for all.

Entries are only ever added, under rising keys, so catching up costs as much as what is new. It
holds no text. Forgetting changes the store's epoch, and the index is then made afresh.
"""

import threading
import time
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from grove.recall.embedding.matrix import Matrix
from grove.store.search import Columns, IndexPosition, Kind, Members, Search

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]
Scores = NDArray[np.float32]
Label = TypeVar("Label", bound=Hashable)

NO_ROWS: Rows = np.empty(0, np.intp)
_PAGE = 5_000
_MOST_POSTINGS = 3_000_000
_COST_OF_A_TERM = 50  # in postings
# Neo4j shows a commit's head a moment before its indexes, so recent keys are asked for again.
_SETTLING_SECONDS = 2.0


class Labels(Generic[Label]):
    """A column with few distinct values."""

    def __init__(self) -> None:
        self.codes: dict[Label, int] = {}
        self.column: Rows = NO_ROWS

    def extend(self, labels: Iterable[Label]) -> None:
        codes = self.codes
        self.column = extended(self.column, [codes.setdefault(each, len(codes)) for each in labels])

    def where(self, wanted: Callable[[Label], bool]) -> Mask:
        table = np.array([wanted(label) for label in self.codes], dtype=np.bool_)
        return np.ones(len(self.column), np.bool_) if table.all() else table[self.column]


class Index:
    kind: ClassVar[Kind]

    def __init__(self, projects: Members, epoch: int) -> None:
        self.projects = projects
        self.epoch = epoch
        self.lock = threading.Lock()
        self.has_gaps = False  # it missed an entry, and must be made afresh
        self.keys: NDArray[np.int64] = np.empty(0, np.int64)
        self.lengths: Scores = np.empty(0, np.float32)
        self.matrix = Matrix()
        self._without_vector = NO_ROWS
        self._postings: dict[str, tuple[int, Rows]] = {}  # each with the key it is complete to
        self._postings_size = 0
        self._settled = 0
        self._settling = (0, time.monotonic())

    def __len__(self) -> int:
        return len(self.keys)

    def catch_up(self, search: Search, position: IndexPosition) -> None:
        last = position.last[self.kind]
        key, since = self._settling
        has_settled = time.monotonic() - since > _SETTLING_SECONDS
        while (after := max([self._settled, *self.keys[-1:].tolist()])) < last:
            entries = search.entries(self.kind, self.projects, after, last, _PAGE)
            self._append(entries)
            if len(entries["key"]) < _PAGE:
                break
        if has_settled:
            self._settled = max(self._settled, min(key, last))
        if has_settled or key == self._settled:
            self._settling = (last, time.monotonic())

    def load_vectors(self, search: Search, position: IndexPosition) -> None:
        waiting = self._without_vector
        due = waiting[: np.searchsorted(waiting, self._rows_up_to(position.embedded[self.kind]))]
        missed = []
        for start in range(0, len(due), _PAGE):
            rows = self._current(due[start : start + _PAGE])
            found = search.vectors(self.kind, position.model, self.keys[rows].tolist())
            loaded = np.searchsorted(self.keys, list(found))
            self.matrix.add(loaded, list(found.values()))
            missed.append(np.setdiff1d(rows, loaded))
        if missed:
            self._without_vector = np.concatenate([*missed, waiting[len(due) :]])

    def postings(
        self, search: Search, position: IndexPosition, terms: Sequence[str]
    ) -> dict[str, Rows]:
        """The rows that hold each term, from the store's full-text index."""
        if not len(self):
            return dict.fromkeys(terms, NO_ROWS)
        if self._postings_size > _MOST_POSTINGS:
            self._postings, self._postings_size = {}, 0
        last = position.last[self.kind]
        known = self._postings
        cold = [term for term in terms if term not in known]
        behind = [term for term in terms if term in known and known[term][0] < last]
        self._fetch_postings(search, cold, 0, last)
        self._fetch_postings(search, behind, min((known[t][0] for t in behind), default=0), last)
        return {term: known[term][1] for term in terms}

    def _fetch_postings(self, search: Search, terms: list[str], after: int, last: int) -> None:
        kept = self._rows_up_to(after)
        for term, found in search.postings(self.kind, self.projects, terms, after, last):
            keys = np.sort(np.array(found, dtype=np.int64))
            rows = np.searchsorted(self.keys, keys).clip(max=len(self) - 1)
            present = self.keys[rows] == keys
            self.has_gaps |= not present.all()
            _, before = self._postings.get(term, (0, NO_ROWS))
            rows = np.concatenate([before[: np.searchsorted(before, kept)], rows[present]])
            self._postings[term] = (min(self._settled, last), rows)
            self._postings_size += len(rows) - len(before) + (0 if after else _COST_OF_A_TERM)

    def _rows_up_to(self, key: int) -> int:
        return int(np.searchsorted(self.keys, key, side="right"))

    def _append(self, entries: Columns) -> None:
        if entries["key"]:
            first = len(self)
            self.keys = extended(self.keys, entries["key"])
            self.lengths = extended(self.lengths, entries["length"])
            self._without_vector = extended(self._without_vector, range(first, len(self)))
            self._describe(entries, first)

    def _describe(self, entries: Columns, first: int) -> None:
        """Keeps the columns that are special to this kind of entry."""
        raise NotImplementedError

    def _current(self, rows: Rows) -> Rows:
        """Those that no later entry has replaced."""
        return rows


def extended(column: NDArray[Any], values: Sequence[object]) -> NDArray[Any]:
    return np.concatenate([column, np.array(values, dtype=column.dtype)])
