"""Synthetic vectors: a respelt text gets its original's real vector, with a little noise."""

import zlib
from collections.abc import Sequence

import numpy as np

from bench.driver import Driver, Unmeasurable
from bench.year.material import VOWELS
from grove.recall.embedding.embedder import Embedder, Vectors

_ONE_VOWEL = bytes.maketrans(VOWELS.encode(), b"a" * len(VOWELS))
_NOISES = 1_024
_SPREAD = 12  # of 127; two spellings then have a cosine of about 0.9


class CopyingEmbedder:
    """Runs the real model once for all the spellings of a text."""

    def __init__(self, real: Embedder) -> None:
        self.unrelated = real.unrelated
        self._real = real
        self._known: dict[bytes, Vectors] = {}
        size = (_NOISES, real.embed(["size"]).shape[1])
        self._noises = np.random.default_rng(0).normal(0, _SPREAD, size).astype(np.int16)

    def embed(self, texts: Sequence[str]) -> Vectors:
        return np.array([self._vector(text) for text in texts], dtype=np.int8)

    def understands(self, text: str) -> bool:
        return self._real.understands(text)

    def _vector(self, text: str) -> Vectors:
        spelt = text.encode()
        key = spelt.translate(_ONE_VOWEL)
        if key not in self._known:
            self._known[key] = self._real.embed([text])[0]
            return self._known[key]
        noisy = self._known[key] + self._noises[zlib.crc32(spelt) % _NOISES]
        return noisy.clip(-127, 127).astype(np.int8)


def copy_vectors(grove: Driver, embedder: CopyingEmbedder | None = None) -> CopyingEmbedder:
    """Puts the embedder in the real model's place. One that is given keeps what it has learnt."""
    loader = grove.memory.recaller._model
    if (real := loader.obtain()) is None:
        problem = loader.problem()
        raise Unmeasurable(f"It needs vectors, but {problem.detail if problem else 'has none'}.")
    loader._embedder = embedder = embedder or CopyingEmbedder(real)
    return embedder
