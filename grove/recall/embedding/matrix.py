"""Vectors in memory, a byte a dimension, and exact search over them."""

from collections.abc import Sequence

import numpy as np
import simsimd
from numpy.typing import NDArray

from grove.recall.embedding.embedder import Vectors
from grove.store.search import StoredVectors

_BLOCK = 1_024  # vectors; smaller blocks are joined
_HEADER = 2  # bytes, which give the number of dimensions


def packed(vectors: Vectors) -> bytes:
    """The vectors of one entry's passages, as they are stored."""
    return int(vectors.shape[1]).to_bytes(_HEADER, "little") + vectors.tobytes()


def unpacked(stored: bytes) -> Vectors:
    width = int.from_bytes(stored[:_HEADER], "little")
    return np.frombuffer(stored[_HEADER:], np.int8).reshape(-1, width)


def stacked(stored: Sequence[StoredVectors]) -> tuple[NDArray[np.int64], Vectors]:
    """The vectors of some entries, each with its entry's key."""
    width = int.from_bytes(stored[0].data[:_HEADER], "little")
    vectors = np.frombuffer(b"".join(each.data[_HEADER:] for each in stored), np.int8)
    counts = [(len(each.data) - _HEADER) // width for each in stored]
    return np.repeat([each.key for each in stored], counts), vectors.reshape(-1, width)


class Matrix:
    """The vectors of one index, in blocks, each with the row that it belongs to."""

    def __init__(self) -> None:
        self.size = 0  # in bytes
        self._blocks: list[tuple[NDArray[np.intp], Vectors]] = []

    def add(self, rows: NDArray[np.intp], vectors: Vectors) -> None:
        """`rows` holds the row of each vector."""
        if not len(rows):
            return
        self.size += rows.nbytes + vectors.nbytes
        if self._blocks and len(self._blocks[-1][0]) + len(rows) <= _BLOCK:
            last_rows, last_vectors = self._blocks.pop()
            rows = np.concatenate([last_rows, rows])
            vectors = np.concatenate([last_vectors, vectors])
        self._blocks.append((rows, vectors))

    def cosines(self, query: Vectors, count: int) -> NDArray[np.float32]:
        """For each of `count` rows, that of its nearest passage; 0 if it has no vector."""
        best = np.zeros(count, np.float32)
        for owners, vectors in self._blocks:
            distances = np.empty((1, len(vectors)), np.float32)
            simsimd.cdist(query, vectors, metric="cosine", out=distances)
            np.maximum.at(best, owners, 1 - distances[0])
        return best
