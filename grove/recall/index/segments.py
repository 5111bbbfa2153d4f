"""The three layers of an index's segments: how each is laid out, and how it is read.

Entries and vectors have a part for each project. Words have a part for each bucket of terms, so a
query reads only the few that it needs. Any segment may be missing, so each read also says which
keys it has covered. A change to a layout needs a new number in its layer's name.
"""

import struct
import zlib
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from hashlib import blake2b
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from grove.core.ranges import Range
from grove.recall.embedding.embedder import Vectors
from grove.recall.index.columns import Entries
from grove.store.search import Members, Search, with_shared
from grove.store.segments import SIZES, Kind, Segment

Keys = NDArray[np.int64]

ENTRIES = "entries 3"
WORDS = "words 1"
_KEYS_A_BUCKET = 32
_CHECKSUM = 4  # bytes, at the end of each part
_COUNT = struct.Struct("<I")
_TERM = struct.Struct("<8sII")  # its hash, and where its keys begin and end in the bucket


def vectors_of(model: str) -> str:
    return f"vectors 2 {model}"


def with_checksum(part: bytes) -> bytes:
    return part + zlib.crc32(part).to_bytes(_CHECKSUM, "little")


def vectors_part(keys: Keys, vectors: Vectors) -> bytes:
    return _COUNT.pack(len(keys)) + keys.astype("<i8").tobytes() + vectors.tobytes()


def words_parts(keys: Range, holders: Mapping[str, "array[int]"]) -> dict[str, bytes]:
    """`holders` counts the keys from the segment's first, so that each fits two bytes."""
    buckets: dict[str, dict[bytes, array[int]]] = {
        str(bucket): {} for bucket in range(keys.size // _KEYS_A_BUCKET)
    }
    for term, offsets in holders.items():
        hashed = _hashed(term)
        buckets[_bucket(hashed, keys)][hashed] = offsets
    return {name: _bucket_part(terms) for name, terms in buckets.items()}


def _bucket_part(terms: Mapping[bytes, "array[int]"]) -> bytes:
    directory, start = [], _COUNT.size + _TERM.size * len(terms)
    for hashed, offsets in terms.items():
        directory.append(_TERM.pack(hashed, start, start := start + 2 * len(offsets)))
    keys = np.frombuffer(b"".join(terms.values()), np.uint16).astype("<u2")
    return b"".join([_COUNT.pack(len(terms)), *directory, keys.tobytes()])


def _hashed(term: str) -> bytes:
    return blake2b(term.encode(errors="surrogatepass"), digest_size=8).digest()


def _bucket(hashed: bytes, keys: Range) -> str:
    return str(int.from_bytes(hashed, "little") % (keys.size // _KEYS_A_BUCKET))


def _offsets_in(bucket: bytes, hashed: bytes) -> bytes:
    [count] = _COUNT.unpack_from(bucket)
    place = bucket.find(hashed, _COUNT.size, _COUNT.size + _TERM.size * count)
    if place < 0:
        return b""
    _, start, end = _TERM.unpack_from(bucket, place)
    return bucket[start:end]


class SegmentReader:
    """Reads the segments of one kind. It adds to `damaged` those that must be made again."""

    def __init__(self, kind: Kind, projects: Members, damaged: set[Segment]) -> None:
        self._kind = kind
        self._projects = with_shared(projects, kind)
        self._damaged = damaged

    def entries(self, search: Search, keys: Range) -> Iterator[tuple[Range, Entries]]:
        for segment, parts in self._by_project(search, ENTRIES, [keys]):
            each = [Entries.from_bytes(self._kind, part[:-_CHECKSUM]) for part in parts]
            yield segment.keys, Entries.joined(self._kind, each).within(keys)

    def vectors(
        self, search: Search, model: str, ranges: Sequence[Range]
    ) -> Iterator[tuple[Range, list[tuple[Keys, Vectors]]]]:
        """Each vector comes with its entry's key."""
        for segment, parts in self._by_project(search, vectors_of(model), ranges):
            yield segment.keys, [self._vectors_in(part) for part in parts]

    def postings(
        self, search: Search, terms: Sequence[str], keys: Range
    ) -> tuple[list[Range], dict[str, list[Keys]]]:
        """By term, the keys that hold it, in order. They are of every project."""
        hashes = {term: _hashed(term) for term in terms}
        names = {
            segment: {term: _bucket(hashed, segment.keys) for term, hashed in hashes.items()}
            for segment in self._listed(search, WORDS, [keys])
        }
        whole = self._whole(search, {each: set(names[each].values()) for each in names})
        found = defaultdict(list)
        for segment, buckets in whole.items():
            first = np.int64(segment.keys.after + 1)
            for term, name in names[segment].items():
                if offsets := _offsets_in(buckets[name], hashes[term]):
                    found[term].append(np.frombuffer(offsets, "<u2") + first)
        return [segment.keys for segment in whole], found

    @staticmethod
    def _vectors_in(part: bytes) -> tuple[Keys, Vectors]:
        [count] = _COUNT.unpack_from(part)
        keys = np.frombuffer(part, "<i8", count, _COUNT.size)
        vectors = np.frombuffer(part, np.int8)[_COUNT.size + keys.nbytes : -_CHECKSUM]
        return keys, vectors.reshape(count, -1)

    def _by_project(
        self, search: Search, layer: str, ranges: Sequence[Range]
    ) -> Iterator[tuple[Segment, list[bytes]]]:
        listed, ours = self._listed(search, layer, ranges), self._projects
        # Each read is of one large segment, or of the small ones that will become one.
        for _, group in groupby(listed, lambda segment: segment.keys.after // SIZES[-1]):
            wanted = {
                each: [p for p in listed[each] if ours is None or p in ours] for each in group
            }
            for segment, parts in self._whole(search, wanted).items():
                yield segment, list(parts.values())

    def _listed(
        self, search: Search, layer: str, ranges: Sequence[Range]
    ) -> dict[Segment, list[str]]:
        if sum(keys.size for keys in ranges) < SIZES[0]:
            return {}  # so few are as quick to read one by one
        return {
            segment: projects
            for segment, projects in search.segments.listed(self._kind, layer).items()
            if any(map(segment.keys.overlaps, ranges))
        }

    def _whole(
        self, search: Search, wanted: Mapping[Segment, Collection[str]]
    ) -> dict[Segment, dict[str, bytes]]:
        """The named parts, of the segments that have them all unharmed."""
        whole = {
            segment: parts
            for segment, parts in search.segments.parts(wanted).items()
            if len(parts) == len(wanted[segment]) and all(map(_is_whole, parts.values()))
        }
        self._damaged |= wanted.keys() - whole.keys()
        return whole


def _is_whole(part: bytes) -> bool:
    checksum = zlib.crc32(memoryview(part)[:-_CHECKSUM])
    return part[-_CHECKSUM:] == checksum.to_bytes(_CHECKSUM, "little")
