"""Vectors in memory, a byte a dimension, and exact search over them."""

from collections.abc import Sequence

import numpy as np
import simsimd
from numpy.typing import NDArray

from grove.recall.embedding.embedder import Vectors

_BLOCK = 8_192  # vectors; adding one copies a block at most
_HEADER = 2  # bytes, which give the number of dimensions


def packed(vectors: Vectors) -> bytes:
    """The vectors of one entry's passages, as they are stored."""
    return int(vectors.shape[1]).to_bytes(_HEADER, "little") + vectors.tobytes()


def unpacked(stored: bytes) -> Vectors:
    width = int.from_bytes(stored[:_HEADER], "little")
    return np.frombuffer(stored[_HEADER:], np.int8).reshape(-1, width)


class Matrix:
    def __init__(self) -> None:
        self._blocks: list[tuple[NDArray[np.intp], Vectors]] = []

    def add(self, rows: NDArray[np.intp], stored: Sequence[bytes]) -> None:
        if not stored:
            return
        width = int.from_bytes(stored[0][:_HEADER], "little")
        data = b"".join(each[_HEADER:] for each in stored)
        vectors = np.frombuffer(data, np.int8).reshape(-1, width)
        owners = np.repeat(rows, [(len(each) - _HEADER) // width for each in stored])
        if self._blocks and len(self._blocks[-1][0]) < _BLOCK:
            last_owners, last_vectors = self._blocks.pop()
            owners = np.concatenate([last_owners, owners])
            vectors = np.concatenate([last_vectors, vectors])
        self._blocks.append((owners, vectors))

    def cosines(self, query: Vectors, count: int) -> NDArray[np.float32]:
        """For each of `count` rows, that of its nearest passage; 0 if it has no vector."""
        best = np.zeros(count, np.float32)
        for owners, vectors in self._blocks:
            distances = np.empty((1, len(vectors)), np.float32)
            simsimd.cdist(query, vectors, metric="cosine", out=distances)
            np.maximum.at(best, owners, 1 - distances[0])
        return best
