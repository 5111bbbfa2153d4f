"""The columns of an index: a few numbers and labels for each entry."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain, count
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import orjson
from numpy.typing import ArrayLike, NDArray

from grove.core.ranges import Range
from grove.store.search import Columns, Members, Search
from grove.store.segments import Kind

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]
Scores = NDArray[np.float32]
Label = TypeVar("Label", bound=Hashable)

NO_ROWS: Rows = np.empty(0, np.intp)
_PAGE = 5_000
_HEADER = 4  # bytes, which give the size of the labels
# The fields of each label. Those that vary together share one, so that there are few of each.
_LABELS: dict[Kind, dict[str, tuple[str, ...]]] = {
    "record": {"sight": ("project", "id")},
    "turn": {
        "sight": ("project", "audience"),
        "talk": ("thread", "conversation"),
        "voice": ("role", "speaker"),
    },
}
_MEASURES: dict[Kind, dict[str, str]] = {
    "record": {"key": "<i8", "length": "<f4"},
    "turn": {"key": "<i8", "length": "<f4", "at": "<i8", "recorded_at": "<i8", "asks": "?"},
}
_NUMBERS: dict[Kind, np.dtype[np.void]] = {
    kind: np.dtype([*_MEASURES[kind].items(), *((label, "<i4") for label in _LABELS[kind])])
    for kind in _LABELS
}


class Entries(NamedTuple):
    """Some entries in key order. Many share a label, so each has only the places of its own."""

    numbers: NDArray[np.void]
    labels: dict[str, list[str]]  # by field

    @classmethod
    def read(cls, search: Search, kind: Kind, projects: Members, keys: Range) -> "Entries":
        """From the turns or records themselves, which is slow."""
        pages, after = [], keys.after
        while True:
            columns = search.entries(kind, projects, after, keys.last, _PAGE)
            pages.append(cls._from_columns(kind, columns))
            if len(columns["key"]) < _PAGE:
                return cls.joined(kind, pages)
            after = columns["key"][-1]

    @classmethod
    def _from_columns(cls, kind: Kind, columns: Columns) -> "Entries":
        numbers = np.empty(len(columns["key"]), _NUMBERS[kind])
        labels: dict[str, list[str]] = {}
        for name in _MEASURES[kind]:
            numbers[name] = columns[name]
        for label, fields in _LABELS[kind].items():
            places: dict[Sequence[str], int] = {}
            values = zip(*(columns[name] for name in fields), strict=True)
            numbers[label] = [places.setdefault(value, len(places)) for value in values]
            labels |= {name: [value[n] for value in places] for n, name in enumerate(fields)}
        return cls(numbers, labels)

    @classmethod
    def joined(cls, kind: Kind, parts: Sequence["Entries"]) -> "Entries":
        if len(parts) == 1:
            return parts[0]
        numbers = np.frombuffer(bytearray().join(p.numbers.data for p in parts), _NUMBERS[kind])
        labels: dict[str, list[str]] = {name: [] for name in chain(*_LABELS[kind].values())}
        start = 0
        for part in parts:
            end = start + len(part.numbers)
            for label, fields in _LABELS[kind].items():
                numbers[label][start:end] += len(labels[fields[0]])
            for name, values in part.labels.items():
                labels[name] += values
            start = end
        keys = numbers["key"]
        if (keys[1:] < keys[:-1]).any():
            numbers = numbers.take(np.argsort(keys, kind="stable"))
        return cls(numbers, labels)

    def within(self, keys: Range) -> "Entries":
        start, end = np.searchsorted(self.numbers["key"], keys, side="right")
        return Entries(self.numbers[start:end], self.labels)

    def by_project(self, kind: Kind) -> dict[str, "Entries"]:
        projects = Labels[str]()
        projects.extend(self.labels["project"], self.numbers["sight"])
        parts = {}
        for project, code in projects.codes.items():
            numbers = self.numbers[projects.column == code]
            labels: dict[str, list[str]] = {}
            for label, fields in _LABELS[kind].items():
                used, numbers[label] = np.unique(numbers[label], return_inverse=True)
                labels |= {name: [self.labels[name][place] for place in used] for name in fields}
            parts[project] = Entries(numbers, labels)
        return parts

    def to_bytes(self) -> bytes:
        labels = orjson.dumps(self.labels)
        return len(labels).to_bytes(_HEADER, "little") + labels + self.numbers.tobytes()

    @classmethod
    def from_bytes(cls, kind: Kind, data: bytes) -> "Entries":
        end = _HEADER + int.from_bytes(data[:_HEADER], "little")
        return cls(np.frombuffer(data, _NUMBERS[kind], offset=end), orjson.loads(data[_HEADER:end]))


class Labels(Generic[Label]):
    """A column with few distinct values."""

    def __init__(self) -> None:
        self.codes: defaultdict[Label, int] = defaultdict(count().__next__)
        self.column: NDArray[np.int32] = np.empty(0, np.int32)

    def extend(self, labels: Iterable[Label], places: NDArray[np.integer]) -> None:
        """Adds a row for each of the places among the labels."""
        table = np.fromiter(map(self.codes.__getitem__, labels), np.int32)
        self.column = extended(self.column, table.take(places))

    def where(self, wanted: Callable[[Label], bool]) -> Mask:
        table = np.array([wanted(label) for label in self.codes], dtype=np.bool_)
        return np.ones(len(self.column), np.bool_) if table.all() else table.take(self.column)

    def equal_to(self, label: Label) -> Mask:
        return np.asarray(self.column == self.codes.get(label, -1))


def extended(column: NDArray[Any], values: ArrayLike) -> NDArray[Any]:
    """The column with more rows. It keeps room to spare, so that one more turn copies nothing.

    The room takes no memory until it is written to.
    """
    values = np.asarray(values)
    size = len(column) + len(values)
    room = column.base
    if room is None or len(room) < size:
        room = np.empty(4 * size, column.dtype)
        room[: len(column)] = column
    room[len(column) : size] = values
    return room[:size]
