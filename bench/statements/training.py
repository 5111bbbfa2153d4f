"""Fits the scorer's two regressions."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from bench.histories.labels import labelled_histories
from bench.histories.logs import captured_turns, unpack
from bench.statements import examples
from bench.statements.examples import Example
from grove.core.settings import load_settings
from grove.recall.embedding.embedder import LocalEmbedder, fetch_model
from grove.recall.statements.cues import cues_of
from grove.recall.statements.scorer import Regression, Weights, unit_vectors

# Scaling a feature up loosens the penalty on its weight.
_CUE_SCALE, _VECTOR_SCALE = 0.7, 1.3


class Trainer:
    """Reads and embeds the examples once, and trains with any one history left out."""

    def __init__(self, histories: Path, more_logs: Sequence[Path], scratch: Path) -> None:
        self._sources = {"invented": list(examples.invented())}
        for name, labels in labelled_histories(histories).items():
            folder = scratch / name
            logs = unpack(histories / f"{name}.tar.xz", folder / "logs", folder / "checkout")
            turns = captured_turns(logs, folder / "home", "human")
            self._sources[name] = list(examples.from_history(turns, labels))
        turns = []
        for place, logs in enumerate(more_logs):
            turns += captured_turns(logs, scratch / f"more-{place}", "human")
        self._sources["hashed"] = list(examples.from_hashes(turns))

        embedding = load_settings().embedding
        assert embedding.cache
        self._model = embedding.model
        embedder = LocalEmbedder(fetch_model(self._model, embedding.cache, download=True))
        texts = list({each.text: None for group in self._sources.values() for each in group})
        self._vectors = dict(zip(texts, unit_vectors(embedder.embed(texts)), strict=True))

    def counts(self) -> dict[str, int]:
        return {name: len(group) for name, group in self._sources.items()}

    def train(self, without: str | None = None) -> Weights:
        chosen = [
            each for name, group in self._sources.items() if name != without for each in group
        ]
        vectors = np.array([self._vectors[each.text] for each in chosen])
        return Weights(
            model=self._model,
            with_meaning=_fit(chosen, vectors),
            words_only=_fit(chosen, np.empty((len(chosen), 0))),
        )


def _fit(chosen: list[Example], vectors: np.ndarray) -> Regression:
    names = DictVectorizer(sparse=False)
    cues = names.fit_transform([cues_of(each.text, each.in_turn) for each in chosen])
    features = np.hstack([cues * _CUE_SCALE, vectors * _VECTOR_SCALE])
    # A chance is learned as one lasting and one passing copy, each with its share of the weight.
    lasting = [each.weight * each.chance for each in chosen]
    passing = [each.weight * (1 - each.chance) for each in chosen]
    fitted = LogisticRegression(max_iter=1_000).fit(
        np.vstack([features, features]),
        [1] * len(chosen) + [0] * len(chosen),
        sample_weight=lasting + passing,
    )
    of_cues, of_vector = np.split(fitted.coef_[0], [cues.shape[1]])
    return Regression(
        bias=round(fitted.intercept_[0], 3),
        cues=dict(zip(names.feature_names_, (of_cues * _CUE_SCALE).round(3), strict=True)),
        vector=list((of_vector * _VECTOR_SCALE).round(3)),
    )
