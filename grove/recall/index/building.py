"""Makes the segments that the store lacks, in the background."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from grove.core.pacing import BackgroundThrottle
from grove.core.ranges import Range, without
from grove.recall.embedding.matrix import stacked
from grove.recall.index.columns import Entries
from grove.recall.index.segments import (
    ENTRIES,
    WORDS,
    vectors_of,
    vectors_part,
    with_checksum,
    words_parts,
)
from grove.store import Store, Tx
from grove.store.embedding import STAGES
from grove.store.search import IndexPosition, Search, StoredVectors
from grove.store.segments import SIZES, Segment

Reads = Iterator[tuple[Search, Range]]

# Steps are short, so that neither a question nor a write waits long for one.
_KEYS_A_READ = 1_024
_BYTES_A_WRITE = 250_000


class _Interrupted(Exception):
    """The daemon is stopping, or what was read is out of date."""


class SegmentBuilder:
    """Keeps the store's segments up with its turns, records and vectors. One thread calls it."""

    def __init__(self, store: Store, model: str, throttle: BackgroundThrottle) -> None:
        self.damaged: set[Segment] = set()
        self._store = store
        self._model = model
        self._throttle = throttle
        self._built_for: IndexPosition | None = None

    def build_missing(self, until: Callable[[], bool] = lambda: False) -> int:
        """Returns how many it made."""
        with self._store.read() as tx:
            position = tx.search.position(self._model)
            if position == self._built_for and not self.damaged:
                return 0
            self._built_for = None
            missing = list(self._missing(tx, position))
        for made, segment in enumerate(missing):
            try:
                self._build(segment, position.epoch, until)
            except _Interrupted:
                return made
        self._built_for = position
        return len(missing)

    def _missing(self, tx: Tx, position: IndexPosition) -> Iterator[Segment]:
        damaged = {self.damaged.pop() for _ in range(len(self.damaged))}
        for kind in STAGES:
            everything = Range(0, position.last[kind])
            embedded = without([everything], position.embedded.waiting(STAGES[kind], everything))
            ready = {ENTRIES: [everything], WORDS: [everything], vectors_of(self._model): embedded}
            for layer, ranges in ready.items():
                listed = tx.search.segments.listed(kind, layer).keys() - damaged
                due = [Segment(kind, layer, keys) for each in ranges for keys in _cover(each)]
                yield from (segment for segment in reversed(due) if segment not in listed)

    def _build(self, segment: Segment, epoch: int, until: Callable[[], bool]) -> None:
        with self._writing(epoch):
            pass  # Neo4j shows a commit's head before its indexes, but holds the lock until then
        reads = self._reads(segment.keys, until)
        if segment.layer == WORDS:
            parts = _words(segment, reads)
        elif segment.layer == ENTRIES:
            parts = _entries(segment, reads)
        else:
            parts = _vectors(segment, self._model, reads)
        for step in _in_steps(parts):
            with self._writing(epoch) as tx:
                tx.search.segments.add_parts(segment, step)
            self._give_way(until)
        with self._writing(epoch) as tx:
            tx.search.segments.finish(segment, [] if segment.layer == WORDS else parts)

    def _reads(self, keys: Range, until: Callable[[], bool]) -> Reads:
        for page in keys.pieces(_KEYS_A_READ):
            self._give_way(until)
            with self._store.read() as tx:
                yield tx.search, page

    def _give_way(self, until: Callable[[], bool]) -> None:
        if not self._throttle.carry_on() or until():
            raise _Interrupted

    @contextmanager
    def _writing(self, epoch: int) -> Iterator[Tx]:
        with self._store.write() as tx:
            if tx.head.epoch != epoch:  # what was read may now be forgotten
                raise _Interrupted
            yield tx


def _cover(keys: Range) -> Iterator[Range]:
    """The largest segments that fit. The few keys at either end are left out."""
    after = keys.after + -keys.after % SIZES[0]
    while sizes := [size for size in SIZES if after % size == 0 and after + size <= keys.last]:
        yield Range(after, after := after + sizes[-1])


def _entries(segment: Segment, reads: Reads) -> dict[str, bytes]:
    pages = [Entries.read(search, segment.kind, None, page) for search, page in reads]
    by_project = Entries.joined(segment.kind, pages).by_project(segment.kind)
    return {project: part.to_bytes() for project, part in by_project.items()}


def _words(segment: Segment, reads: Reads) -> dict[str, bytes]:
    holders: defaultdict[str, array[int]] = defaultdict(lambda: array("H"))
    for search, page in reads:
        for key, terms in sorted(search.terms(segment.kind, page).items()):
            offset = key - segment.keys.after - 1
            for term in set(terms.split()):
                holders[term].append(offset)
    return words_parts(segment.keys, holders)


def _vectors(segment: Segment, model: str, reads: Reads) -> dict[str, bytes]:
    by_project: defaultdict[str, list[StoredVectors]] = defaultdict(list)
    for search, page in reads:
        for stored in search.vectors_in(segment.kind, model, None, page):
            by_project[stored.project].append(stored)
    return {project: vectors_part(*stacked(each)) for project, each in by_project.items()}


def _in_steps(parts: Mapping[str, bytes]) -> Iterator[dict[str, bytes]]:
    step: dict[str, bytes] = {}
    size = 0
    for name, part in parts.items():
        step[name] = with_checksum(part)
        size += len(part)
        if size >= _BYTES_A_WRITE:
            yield step
            step, size = {}, 0
    if step:
        yield step
