"""Ranks the sentences that a person typed, by their bearing on a prompt and how they last."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from grove.core.turns import Turn
from grove.graph import Graph
from grove.graph.lookups import turns_by_seq
from grove.recall.embedding.backfill import for_sentences
from grove.recall.embedding.matrix import unpacked
from grove.recall.index.columns import Mask
from grove.recall.index.indexes import EmbeddedQuery
from grove.recall.index.turns import TurnIndex
from grove.recall.ranking.signals import Signals, best_first
from grove.recall.statements import scorer
from grove.recall.text.sentences import in_context, statements_in
from grove.recall.text.wording import is_permission, subject_terms

# Scores are in units of cosine similarity.
_WORD = 0.015  # for each unit of a shared word's rarity
_MOST_FOR_WORDS = 0.18
_LIKE_A_COSINE = 0.8  # of the overlap of words, where there is no vector
_LASTING = 0.13  # for each unit of log odds
_MORE_FOR_LASTING = 0.07
_LEAST_CLOSE = 0.1
_WORDS_OF_A_TURN = 0.05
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
    graph: Graph,
    index: TurnIndex,
    embedded: EmbeddedQuery,
    signals: Signals,
    wanted: Mask,
    turns_read: int,
) -> list[Statement]:
    """Best first."""
    match = signals.meaning() + _WORDS_OF_A_TURN * signals.words()
    rows = np.flatnonzero(wanted & index.is_human & (match > 0))
    threads = index.threads.column
    of_thread = np.zeros(len(index.threads.codes), np.float32)
    np.maximum.at(of_thread, threads[rows], match[rows])
    context = _TURN * match[rows] + _CONVERSATION * of_thread[threads[rows]]
    best = {int(index.keys[row]): score for row, score in best_first(rows, context, turns_read)}

    model, seqs = embedded.position.model, [] if embedded.vector is None else list(best)
    of_sentences = graph.tx.search.vectors("turn", for_sentences(model), seqs)
    of_turns = graph.tx.search.vectors("turn", model, [s for s in seqs if s not in of_sentences])
    statements: list[Statement] = []
    for seq, turn in turns_by_seq(graph, best).items():
        stored = of_sentences.get(seq) or of_turns.get(seq)
        statements += _in_turn(turn, stored, embedded, signals, best[seq])
    return sorted(statements, key=lambda each: (each.score, each.turn.at), reverse=True)


def _in_turn(
    turn: Turn, stored: bytes | None, embedded: EmbeddedQuery, signals: Signals, context: float
) -> Iterator[Statement]:
    sentences = statements_in(turn)
    vectors = scorer.unit_vectors(unpacked(stored)) if stored else None
    # An earlier release made no vector for each sentence, and then the turn's stands in.
    are_their_own = vectors is not None and len(vectors) == len(sentences)
    are_scored = are_their_own and scorer.trained_on(embedded.position.model)
    asked, forms = set(embedded.query.subject), embedded.query.any_form
    for place, sentence in enumerate(sentences):
        terms = set(subject_terms(sentence.text))
        if not terms:
            continue
        shared = terms & forms
        vector = None if vectors is None else vectors[place if are_their_own else 0]
        if vector is None:
            closeness = _LIKE_A_COSINE * len(shared) / math.sqrt(len(terms) * len(asked))
        else:
            closeness = float(vector @ embedded.unit_vector) - embedded.unrelated
        rarity = sum(signals.weights.get(term, 0) for term in shared)
        closeness += min(_WORD * rarity, _MOST_FOR_WORDS)
        if closeness < _LEAST_CLOSE or is_permission(sentence.text):
            continue
        chance = scorer.lasting_chance(
            sentence.text, len(sentences), vector if are_scored else None
        )
        odds = min(math.log(chance / (1 - chance)), 0)  # lasting is no reason to be off topic
        bearing = closeness + _LASTING * odds
        yield Statement(
            turn,
            sentence.text,
            said=in_context(turn.text, sentences, place).text,
            bearing=bearing,
            urgency=bearing + _MORE_FOR_LASTING * odds,
            score=bearing + context,
            is_a_repeat=terms <= asked,
        )
