"""Ranks turns. A turn is read in its conversation: an answer seldom repeats its question."""

from collections.abc import Collection
from datetime import timedelta, tzinfo
from functools import lru_cache

import numpy as np

from grove.core.terms import query_terms
from grove.core.times import micros, start_of
from grove.recall.index.columns import Mask, Rows, Scores
from grove.recall.index.turns import NOBODY, TurnIndex
from grove.recall.ranking.exchanges import are_narration, are_outcomes, outcome_of
from grove.recall.ranking.signals import MEANING, WORDS, Signals, best_first
from grove.recall.text.query import Query

# What a word counts for in the turns around the one that holds it, by distance; weakest first.
_SHARES = ((-2, 0.4), (-1, 0.5), (2, 0.6), (1, 0.8))
_CONVERSATION = 0.5  # of the best match in the turn's conversation
_ANSWER = 0.25  # of the match of a question that the turn follows
_OPENING = 0.75  # the first turn says what a conversation is for
_SPEAKER = 2.5
_IN_PERIOD = 3.5
_AFTER_PERIOD = 1.0  # people tell of a day in the days that follow
_SUBSTANCE = 0.75  # for each factor of e in length, from 20 to 400 characters
_TOOL = -2.0
_PERSON = 0.5
_OUTCOME = 1.0
_NARRATION = -0.5
_FOLLOWED = 3  # of the best turns, which bring the outcome of their exchange
_FOLLOWS = 0.4  # of the gap between them
_MOST_BEHIND = 1.5
_LOOKED_UP = 5.0
_WEEK = timedelta(days=7) // timedelta(microseconds=1)
_NOT_NAMES = frozenset(query_terms("user human assistant agent subagent model system tool owner"))


def named_speakers(
    index: TurnIndex, query: Query, visible: Mask
) -> dict[tuple[str, str], set[str]]:
    """The speakers whom the query names, each with the terms that name them."""
    asked = set(query.terms)
    named = {}
    for (role, speaker), code in index.speakers.codes.items():
        terms = _name_terms(speaker)
        # A person goes by their first name, but `code` does not name `code-reviewer`.
        needed = terms[:1] if role == "human" else terms
        is_named = role != "tool" and terms and asked.issuperset(needed)
        if is_named and (visible & (index.speakers.column == code)).any():
            named[role, speaker] = asked.intersection(terms)
    return named


@lru_cache(maxsize=4_096)
def _name_terms(speaker: str) -> list[str]:
    return [term for term in query_terms(speaker) if term not in _NOT_NAMES]


def rank_turns(
    index: TurnIndex,
    query: Query,
    signals: Signals,
    speakers: Collection[tuple[str, str]],
    zone: tzinfo,
    wanted: Mask,
    count: int,
) -> list[int]:
    """The seqs of the best of the `wanted` turns."""
    own = signals.words()
    words = own if query.is_lookup else _words_in_context(index, signals)
    timely = _timeliness(index, query, zone)
    spoke = index.speakers.where(speakers.__contains__) if speakers else np.zeros_like(wanted)
    matches = (words > 0) | signals.close_in_meaning() | (timely >= _IN_PERIOD)
    if query.periods and not query.subject:  # or "18 March" would find every line 18
        matches = timely >= _IN_PERIOD
    rows = np.flatnonzero((matches | spoke if query.is_lookup else matches) & wanted)

    match = (own + MEANING * signals.meaning()) * signals.visible
    scores = (
        WORDS * words[rows]
        + MEANING * signals.meaning()[rows]
        + _support(index, rows, match)
        + _OPENING * ((index.before[rows] == NOBODY) & ~index.is_tool[rows])
        + _SPEAKER * spoke[rows]
        + timely[rows]
        + _SUBSTANCE * np.log(index.lengths[rows].clip(20, 400))
        + _TOOL * index.is_tool[rows]
        + _PERSON * index.is_human[rows]
        + _OUTCOME * are_outcomes(index, rows)
        + _NARRATION * are_narration(index, rows)
    )
    if query.is_lookup and query.terms:
        scores += _LOOKED_UP * np.isin(rows, signals.holding_all(query.terms))
    best = dict(best_first(rows, scores, count))
    if not query.is_lookup:
        best = _with_outcomes(index, best, rows, scores, wanted)
    return [
        int(index.keys[row]) for row in sorted(best, key=best.__getitem__, reverse=True)[:count]
    ]


def _with_outcomes(
    index: TurnIndex, best: dict[int, float], rows: Rows, own: Scores, wanted: Mask
) -> dict[int, float]:
    """A question brings its answer and an error its fix, which may share no word with them."""
    scores = dict(best)
    for row in list(best)[:_FOLLOWED]:
        outcome = outcome_of(index, row)
        if outcome is not None and wanted[outcome]:
            lift = _FOLLOWS * (best[row] - own[rows == outcome].sum())
            scores[outcome] = max(scores.get(outcome, 0), best[row] - min(lift, _MOST_BEHIND))
    return scores


def _words_in_context(index: TurnIndex, signals: Signals) -> Scores:
    """Each term counts once for a turn, where it is nearest."""
    total = np.zeros(len(index), np.float32)
    for term, weight in signals.weights.items():
        holders = signals.hits[term]
        strength = weight * signals.scale * signals.strength(holders)
        nearest = np.zeros(len(index) + 1, np.float32)  # the extra one is NOBODY's
        for distance, share in _SHARES:
            nearest[_neighbours(index, holders, distance)] = share * strength
        nearest[holders] = strength
        total += nearest[:-1]
    return total


def _neighbours(index: TurnIndex, rows: Rows, distance: int) -> Rows:
    step = index.after if distance > 0 else index.before
    near = step[rows]
    return near if abs(distance) == 1 else np.where(near == NOBODY, NOBODY, step[near])


def _support(index: TurnIndex, rows: Rows, match: Scores) -> Scores:
    """What a turn gains from its conversation, and from the question that it answers."""
    threads = index.threads.column[rows]
    best = np.zeros(len(index.threads.codes), np.float32)
    np.maximum.at(best, threads, match[rows])
    previous = index.before[rows]
    answers = (previous != NOBODY) & index.asks[previous]
    return np.asarray(_CONVERSATION * best[threads] + _ANSWER * match[previous] * answers)


def _timeliness(index: TurnIndex, query: Query, zone: tzinfo) -> Scores:
    scores = np.zeros(len(index), np.float32)
    for period in query.periods:
        start = micros(start_of(period.first, zone))
        end = micros(start_of(period.first + timedelta(days=period.days), zone))
        rows = np.flatnonzero((index.at >= start) & (index.at < end + 4 * _WEEK))
        late = (index.at[rows] - end) / _WEEK
        gain = np.where(late < 0, _IN_PERIOD, _AFTER_PERIOD * np.exp(-late.clip(min=0)))
        scores[rows] = np.maximum(scores[rows], gain)
    return scores
