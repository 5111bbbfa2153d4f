import zlib

import numpy as np
import pytest

from grove.recall.embedding import loading


class WordHashes:
    """Named `SEED-WIDTH`. Two of them agree on nothing."""

    unrelated = 0.0
    asked = []

    def __init__(self, name):
        self._name = name
        self._width = int(name.partition("-")[2])

    def embed(self, texts):
        self.asked += texts
        return np.array([sum(map(self._word, text.split())) for text in texts], dtype=np.int8)

    def understands(self, text):
        return True

    def _word(self, word):
        seed = zlib.crc32(f"{self._name}{word.replace('automobiles', 'cars')}".encode())
        return np.random.default_rng(seed).integers(-9, 10, self._width)


@pytest.fixture
def stand_ins(monkeypatch):
    """Gives the list of the texts that they embed."""
    monkeypatch.setattr(WordHashes, "asked", [])
    monkeypatch.setattr(loading, "fetch_model", lambda name, cache, download: name)
    monkeypatch.setattr(loading, "LocalEmbedder", WordHashes)
    return WordHashes.asked
