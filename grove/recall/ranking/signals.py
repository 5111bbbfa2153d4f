"""How well each entry of an index matches a query, by its words and by its meaning."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import reduce

import numpy as np

from grove.recall.index.columns import Mask, Rows, Scores

# Scores are roughly log odds of relevance, so weights add.
WORDS = 1.25
MEANING = 6.0
_TERMS_SCORED = 48  # the rarest
_HINT = 0.2  # the weight left to a term that names a speaker or a date
_UNSEEN_ENTRIES = 50  # in a small memory, even a word that every entry holds is telling
_WARINESS = 0.15
_PARAPHRASE = 0.2  # nonsense often comes as close, so it is never enough alone
_MOST_PARAPHRASES = 3
_USUAL_LENGTH = 400  # characters


@dataclass(frozen=True, slots=True)
class Signals:
    """One query's scores by words and by meaning, for the entries of an index."""

    hits: Mapping[str, Rows]  # for every term of the query, the visible rows that hold it
    weights: dict[str, float]  # of the terms that count
    similarity: Scores | None  # 0 is unrelated and 1 the same; None without vectors
    visible: Mask
    lengths: Scores

    @classmethod
    def gather(
        cls,
        postings: Mapping[str, Rows],
        similarity: Scores | None,
        visible: Mask,
        lengths: Scores,
        hints: Collection[str] = (),
    ) -> "Signals":
        count = int(np.count_nonzero(visible))
        hits = postings
        if count < len(visible):
            hits = {term: rows[visible[rows]] for term, rows in postings.items()}
        weights = {term: _rarity(len(rows), count) for term, rows in hits.items() if len(rows)}
        if weights.keys() - hints:
            weights.update({term: weights[term] * _HINT for term in hints if term in weights})
        rarest = sorted(weights, key=weights.__getitem__, reverse=True)[:_TERMS_SCORED]
        return cls(hits, {term: weights[term] for term in rarest}, similarity, visible, lengths)

    @property
    def scale(self) -> float:
        """Makes the sums of long queries and of short ones comparable."""
        return 1 / math.sqrt(sum(self.weights.values()) or 1)

    def strength(self, rows: Rows) -> Scores:
        """A long text holds many words by chance, so each says less about it."""
        return np.asarray((_USUAL_LENGTH / self.lengths[rows].clip(min=_USUAL_LENGTH)) ** 0.2)

    def words(self) -> Scores:
        scores = np.zeros(len(self.visible), np.float32)
        for term, weight in self.weights.items():
            scores[self.hits[term]] += weight * self.scale * self.strength(self.hits[term])
        return scores

    def meaning(self) -> Scores:
        if self.similarity is None:
            return np.zeros(len(self.visible), np.float32)
        return self.similarity

    def close_in_meaning(self) -> Mask:
        """Closer than chance, which comes closer the more entries there are."""
        return self.meaning() >= 0.28 + 0.035 * math.log10(np.count_nonzero(self.visible) + 1)

    def likely_paraphrases(self) -> list[int]:
        """The few closest rows, for a query that is already known to be about this memory."""
        rows = np.flatnonzero((self.meaning() >= _PARAPHRASE) & self.visible)
        return [row for row, _ in best_first(rows, self.meaning()[rows], _MOST_PARAPHRASES)]

    def clearly_relevant(self, *, warily: bool = False) -> Mask:
        """Words and meaning agree, or one of them leaves no doubt.

        Wariness suits turns, which are many, and often alike in form alone.
        """
        held = np.zeros(len(self.visible), np.float32)
        for term in self.weights:
            held[self.hits[term]] += self.strength(self.hits[term])
        most_words = (held > 1 + warily) & (held >= min(len(self.hits), 12) / 2)
        meaning = self.meaning() - _WARINESS * warily
        agree = (held > 0) & (meaning >= 0.45) | (held > 1) & (meaning >= 0.35)
        return most_words | agree | (meaning >= 0.6)

    def knows(self, terms: Collection[str]) -> bool:
        return len(self.holding_all(terms)) > 0

    def holding_all(self, terms: Collection[str]) -> Rows:
        return reduce(
            lambda one, other: np.intersect1d(one, other, assume_unique=True),
            sorted((self.hits[term] for term in terms), key=len),
        )


def best_first(rows: Rows, scores: Scores, count: int) -> list[tuple[int, float]]:
    """Of equals, the later comes first."""
    if len(rows) > count:
        good = scores >= np.partition(scores, -count)[-count]
        rows, scores = rows[good], scores[good]
    order = np.lexsort((rows, scores))[::-1][:count]
    return list(zip(rows[order].tolist(), scores[order].tolist(), strict=True))


def _rarity(holders: int, count: int) -> float:
    """BM25's inverse document frequency, within what the caller can see."""
    return math.log(1 + (count + _UNSEEN_ENTRIES - holders + 0.5) / (holders + 0.5))
