"""Guesses the chance that a typed sentence will matter in a later conversation.

`python -m bench.statements` trains the weights.
"""

import math
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from grove.core.values import Value
from grove.recall.embedding.embedder import Vectors
from grove.recall.statements.cues import cues_of

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


class Regression(Value):
    """A logistic regression over a sentence's cues and, if it has weights for one, its vector."""

    bias: float
    cues: dict[str, float]
    vector: list[float] = []

    def chance(self, sentence: str, in_turn: int, vector: np.ndarray | None = None) -> float:
        cues = cues_of(sentence, in_turn)
        odds = self.bias + sum(self.cues.get(name, 0) * value for name, value in cues.items())
        if vector is not None:
            odds += float(vector @ self._for_meaning)
        return 1 / (1 + math.exp(-odds))

    @cached_property
    def _for_meaning(self) -> np.ndarray:
        return np.array(self.vector, np.float32)


class Weights(Value):
    model: str  # the embedding that `with_meaning` was trained on
    with_meaning: Regression
    words_only: Regression


@cache
def _weights() -> Weights:
    return Weights.model_validate_json(WEIGHTS_FILE.read_bytes())


def trained_on(model: str) -> bool:
    """Another model's vectors mean something else, so they cannot be scored."""
    return model == _weights().model


def lasting_chance(sentence: str, in_turn: int, vector: np.ndarray | None = None) -> float:
    """`in_turn` counts its turn's sentences. `vector` is a unit vector of the trained model."""
    # The embedding reads only English, and its vector of another script is noise.
    if vector is not None and _is_latin(sentence):
        return _weights().with_meaning.chance(sentence, in_turn, vector)
    return _weights().words_only.chance(sentence, in_turn)


def lasting_chances(sentences: Sequence[str], vectors: Vectors | None = None) -> list[float]:
    """For all the typed sentences of one turn."""
    units = [None] * len(sentences) if vectors is None else unit_vectors(vectors)
    return [
        lasting_chance(sentence, len(sentences), unit)
        for sentence, unit in zip(sentences, units, strict=True)
    ]


def unit_vectors(vectors: Vectors) -> np.ndarray:
    exact = vectors.astype(np.float32)
    return np.asarray(exact / np.linalg.norm(exact, axis=1, keepdims=True).clip(min=1))


def _is_latin(sentence: str) -> bool:
    return sum(map(str.isascii, sentence)) * 2 > len(sentence)
