"""Guesses the chance that a typed sentence will matter in a later conversation.

`python -m bench.statements` trains the weights.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from grove.core.values import Value
from grove.recall.embedding.embedder import Vectors
from grove.recall.statements.cues import cues_of

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
LASTING = 0.38  # the chance from which a sentence is noted


class Regression(Value):
    """A logistic regression over a sentence's cues and, if it has weights for one, its vector."""

    bias: float
    cues: dict[str, float]
    vector: list[float] = []

    def chances(self, sentences: Sequence[str], vectors: Vectors | None = None) -> list[float]:
        odds = np.full(len(sentences), self.bias)
        for place, sentence in enumerate(sentences):
            cues = cues_of(sentence, len(sentences))
            odds[place] += sum(self.cues.get(name, 0) * value for name, value in cues.items())
        if vectors is not None:
            odds += unit_vectors(vectors) @ self.vector
        return [float(chance) for chance in 1 / (1 + np.exp(-odds))]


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


def lasting_chances(sentences: Sequence[str], vectors: Vectors | None = None) -> list[float]:
    """For all the typed sentences of one turn. `vectors` are of the model in the weights."""
    chances = _weights().words_only.chances(sentences)
    if vectors is None:
        return chances
    with_meaning = _weights().with_meaning.chances(sentences, vectors)
    # The embedding reads only English, and its vector of another script is noise.
    return [
        informed if _is_latin(sentence) else plain
        for sentence, informed, plain in zip(sentences, with_meaning, chances, strict=True)
    ]


def unit_vectors(vectors: Vectors) -> np.ndarray:
    exact = vectors.astype(np.float32)
    return np.asarray(exact / np.linalg.norm(exact, axis=1, keepdims=True).clip(min=1))


def _is_latin(sentence: str) -> bool:
    return sum(map(str.isascii, sentence)) * 2 > len(sentence)
