"""Ranks the sentences that a person typed, by their bearing on a prompt and how they last."""

import math
from typing import NamedTuple

import numpy as np

from grove.core.turns import Turn
from grove.graph import Graph
from grove.graph.lookups import turns_by_seq
from grove.recall.embedding.matrix import unpacked
from grove.recall.index.base import Mask
from grove.recall.index.indexes import EmbeddedQuery
from grove.recall.index.turns import TurnIndex
from grove.recall.ranking.signals import Signals, best_first
from grove.recall.statements import scorer
from grove.recall.text.passages import passages
from grove.recall.text.sentences import in_context, separate_sentences, statements_in
from grove.recall.text.wording import is_permission, subject_terms

_TURNS_READ = 40
# Scores are in units of cosine similarity.
_WORD = 0.015  # for each unit of a shared word's rarity
_MOST_FOR_WORDS = 0.18
_LIKE_A_COSINE = 0.8  # of the overlap of words, where there is no vector
_LASTING = 0.13  # for each unit of log odds
_MORE_FOR_LASTING = 0.07
_TURN = 0.4
_CONVERSATION = 0.4


class Statement(NamedTuple):
    turn: Turn
    sentence: str
    said: str  # with the sentence that it leans on
    bearing: float  # by the sentence alone
    urgency: float  # the same, with more weight on its lasting: it decides whether to speak
    score: float  # with the help of its turn and its conversation
    is_a_repeat: bool  # of the prompt


def rank_statements(
    graph: Graph, index: TurnIndex, embedded: EmbeddedQuery, signals: Signals, wanted: Mask
) -> list[Statement]:
    """Best first."""
    match = signals.meaning() + 0.05 * signals.words()
    rows = np.flatnonzero(wanted & index.is_human & (match > 0))
    threads = index.threads.column
    of_thread = np.zeros(len(index.threads.codes), np.float32)
    np.maximum.at(of_thread, threads[rows], match[rows])
    context = _TURN * match[rows] + _CONVERSATION * of_thread[threads[rows]]
    best = {int(index.keys[row]): score for row, score in best_first(rows, context, _TURNS_READ)}

    has_vector = embedded.vector is not None
    stored = graph.tx.search.vectors("turn", embedded.position.model, list(best) * has_vector)
    statements = []
    for seq, turn in turns_by_seq(graph, best).items():
        statements += _in_turn(turn, stored.get(seq), embedded, signals, best[seq])
    return sorted(statements, key=lambda each: (each.score, each.turn.at), reverse=True)


def _in_turn(
    turn: Turn, stored: bytes | None, embedded: EmbeddedQuery, signals: Signals, context: float
) -> list[Statement]:
    sentences = statements_in(turn)
    texts = [sentence.text for sentence in sentences]
    if not texts:
        return []
    cosines, scored_vectors = np.zeros(len(texts)), None
    if stored and embedded.vector is not None:
        vectors, whole = unpacked(stored), len(passages(turn.text))
        # An older store has no vector for each sentence, and the turn's first stands in.
        is_complete = len(vectors) == whole + len(separate_sentences(turn.text))
        vectors = vectors[-len(texts) :] if is_complete else vectors[[0] * len(texts)]
        cosines = scorer.unit_vectors(vectors) @ scorer.unit_vectors(embedded.vector)[0]
        if is_complete and scorer.trained_on(embedded.position.model):
            scored_vectors = vectors
    chances = scorer.lasting_chances(texts, scored_vectors)

    asked = set(embedded.query.subject)
    statements = []
    for place, (text, cosine, chance) in enumerate(zip(texts, cosines, chances, strict=True)):
        terms = set(subject_terms(text))
        if not terms or is_permission(text):
            continue
        shared = terms & embedded.query.any_form
        overlap = _LIKE_A_COSINE * len(shared) / math.sqrt(len(terms) * len(asked))
        rarity = sum(signals.weights.get(term, 0) for term in shared)
        odds = min(math.log(chance / (1 - chance)), 0)  # lasting is no reason to be off topic
        bearing = (
            (max(float(cosine) - embedded.unrelated, 0) if cosines.any() else overlap)
            + min(_WORD * rarity, _MOST_FOR_WORDS)
            + _LASTING * odds
        )
        said = in_context(turn.text, sentences, place).text
        urgency = bearing + _MORE_FOR_LASTING * odds
        statements.append(
            Statement(turn, text, said, bearing, urgency, bearing + context, terms <= asked)
        )
    return statements
