"""Chooses the words of past conversations that are worth offering unasked, beside a prompt.

Most prompts need none. So it first decides whether to speak at all, and only then what to say.
"""

import math
import re
from collections.abc import Collection, Iterator

import numpy as np

from grove.core.terms import query_terms
from grove.core.turn_details import TurnKind
from grove.core.turns import Turn
from grove.graph import Graph
from grove.graph.lookups import turns_by_seq
from grove.graph.volunteering import on_the_record
from grove.recall.index.columns import Mask
from grove.recall.index.indexes import EmbeddedQuery
from grove.recall.index.turns import TurnIndex
from grove.recall.ranking.exchanges import are_narration, are_outcomes, outcome_of, reply_to, row_of
from grove.recall.ranking.signals import MEANING, WORDS, Signals, best_first
from grove.recall.ranking.statements import Statement, rank_statements
from grove.recall.statements.pastes import own_sentences
from grove.recall.statements.standing import (
    is_withheld,
    may_be_repeated,
    quoting,
    records_resting_on,
)
from grove.recall.text.query import Query
from grove.recall.text.wording import (
    asks_for_a_fact,
    asks_why,
    is_of_the_moment,
    is_only_a_question,
    subject_terms,
)

_TO_SPEAK = 0.53  # what the best sentence must score for anything to be said
_LARGE_MEMORY = 200  # turns of people; in a smaller one, chance comes less close
_EASED = 0.11  # for each factor of ten below that
_FOR_EACH_TERM = 0.035
_MOST_TERMS = 8
_OF_THE_MOMENT = 0.2
_TO_BE_SHOWN = 0.02  # of a further sentence
_TURNS_READ = 40
_MOST_OUTCOMES = 2
_MOST_OF_AN_ERROR = 0.7  # of its words
_ERROR = re.compile(
    r"\b(?:\w*(?:error|exception)|fail(?:s|ed|ure|ing)?|traceback|panic|fatal|denied|refused"
    r"|not found|cannot|can't|timed out|crash\w*|(?-i:E[A-Z]{4,})\b)",
    re.IGNORECASE,
)


class Volunteer:
    """For one prompt. `wanted` marks the turns that the caller may see and does not have."""

    def __init__(
        self,
        graph: Graph,
        index: TurnIndex,
        embedded: EmbeddedQuery,
        signals: Signals,
        wanted: Mask,
    ) -> None:
        self._graph = graph
        self._index = index
        self._embedded = embedded
        self._query: Query = embedded.query
        self._signals = signals
        self._wanted = wanted
        self._match = WORDS * signals.words() + MEANING * signals.meaning()
        self._of_the_moment = is_of_the_moment(self._query.text)

    def choose(
        self, limit: int, had: Collection[str], *, curated: bool
    ) -> tuple[list[Turn], dict[str, str]]:
        """The turns, best first, and for a person's turn the part of it to show.

        `had` holds the records that the caller has already, or is about to be shown.
        """
        if len(self._query.subject) < 2 and not self._query.literals:
            return [], {}
        answers = self._turns([*self._fixes(), *self._answers()])
        statements = rank_statements(
            self._graph, self._index, self._embedded, self._signals, self._wanted, _TURNS_READ
        )
        # A request that is sent again is a retry, and its last outcome is what was not wanted.
        is_a_retry = any(each.sentence in self._query.text for each in statements)
        statements = [each for each in statements if not each.is_a_repeat]
        outcomes = [] if answers or is_a_retry else self._turns(self._outcomes())
        is_due = bool(answers or outcomes)
        if not (is_due or self._is_worth_speaking(statements)):
            return [], {}
        allowed = list(self._allowed(statements, limit, had, curated=curated))
        if not (is_due or self._is_worth_speaking(allowed)):  # the caller may have the best already
            return [], {}
        said: dict[str, list[str]] = {}
        turns = {turn.id: turn for turn in answers}
        for statement in allowed:
            turns.setdefault(statement.turn.id, statement.turn)
            pieces = said.setdefault(statement.turn.id, [])
            if not any(statement.sentence in piece for piece in pieces):
                pieces.append(statement.said)
        chosen = list(turns.values())
        chosen[3:3] = outcomes
        if not (is_due or is_a_retry):
            chosen += self._turns(self._reply_wanted_for(allowed[0]))
        shown = {key: " … ".join(sorted(said[key], key=turns[key].text.find)) for key in said}
        return chosen[:limit], shown

    def _is_worth_speaking(self, statements: list[Statement]) -> bool:
        spoken = int(np.count_nonzero(self._signals.visible & self._index.is_human))
        needed = _TO_SPEAK - _EASED * max(math.log10(_LARGE_MEMORY / max(spoken, 1)), 0)
        needed -= _FOR_EACH_TERM * min(len(self._query.subject), _MOST_TERMS)
        needed += _OF_THE_MOMENT * self._of_the_moment
        return any(statement.urgency >= needed for statement in statements)

    def _allowed(
        self, statements: list[Statement], limit: int, had: Collection[str], *, curated: bool
    ) -> Iterator[Statement]:
        graph = self._graph
        likely = [each for each in statements if each.bearing >= _TO_BE_SHOWN][: 2 * limit]
        turns = {turn.id: turn for turn in on_the_record(graph.tx, (s.turn for s in likely))}
        records = records_resting_on(graph, turns.values())
        own: dict[str, list[str]] = {}
        seen = set()
        for statement in likely:
            turn, words = statement.turn, tuple(query_terms(statement.sentence))
            if turn.id not in turns or words in seen:
                continue
            seen.add(words)
            resting = quoting(records, turn, statement.sentence)
            if any(record.id in had or is_withheld(record, curated=curated) for record in resting):
                continue
            if turn.id not in own and len(own) < limit:
                own[turn.id] = [sentence.text for sentence in own_sentences(graph, turn)]
            if statement.sentence not in own.get(turn.id, ()):
                continue
            yield statement
            # A reason tends to follow its choice, and to share no word with it.
            following = own[turn.id][own[turn.id].index(statement.sentence) + 1 :]
            for reason in following[:1] if asks_why(self._query.text) else []:
                if may_be_repeated(records, turn, reason, curated=curated):
                    yield statement._replace(sentence=reason, said=reason)

    def _reply_wanted_for(self, statement: Statement) -> list[int]:
        """An earlier question is of little use alone, and so is a request to one who asks."""
        asks = asks_for_a_fact(self._query.text)
        if self._of_the_moment or not (asks or is_only_a_question(statement.sentence)):
            return []
        outcome = outcome_of(self._index, row_of(self._index, statement.turn.seq))
        return [] if outcome is None else [outcome]

    def _answers(self) -> list[int]:
        """For a question: an earlier time that it was asked, then what the agent answered."""
        if self._of_the_moment or not asks_for_a_fact(self._query.text):
            return []
        index = self._index
        asked = self._close() & self._wanted & index.is_human & index.asks
        for row in self._best(asked, 1):
            if (answer := outcome_of(index, row)) is not None:
                return [row, answer]
        return self._best(self._telling(self._signals.clearly_relevant(warily=True)), 2)

    def _fixes(self) -> list[int]:
        """For an error that was met before: what the agent said next, and how the work ended."""
        if not _ERROR.search(self._query.text) or len(self._query.subject) < 3:
            return []
        index = self._index
        met = self._share_held() >= _MOST_OF_AN_ERROR
        candidates = self._best(met & self._wanted, 6)
        turns = turns_by_seq(self._graph, index.keys[candidates].tolist())
        for row in candidates:
            turn = turns.get(int(index.keys[row]))
            if turn and _shows_an_error(turn):
                fixes = [reply_to(index, row), outcome_of(index, row)]
                return [fix for fix in dict.fromkeys(fixes) if fix is not None] or [row]
        return []

    def _outcomes(self) -> list[int]:
        """For a task: how earlier work on the very same thing ended."""
        if self._of_the_moment:
            return []
        rows = np.flatnonzero(self._signals.clearly_relevant(warily=True) & self._wanted)
        rows = rows[are_outcomes(self._index, rows) & self._names_something_rare()[rows]]
        return [row for row, _ in best_first(rows, self._match[rows], _MOST_OUTCOMES)]

    def _names_something_rare(self) -> Mask:
        """Holds a word of the prompt that few conversations hold."""
        holds = np.zeros(len(self._index), np.bool_)
        for term in self._query.subject:
            rows = self._signals.hits.get(term, np.empty(0, np.intp))
            if len(np.unique(self._index.threads.column[rows])) <= 3:
                holds[rows] = True
        return holds

    def _close(self) -> Mask:
        return (self._share_held() >= 0.75) | (self._signals.meaning() >= 0.75)

    def _share_held(self) -> np.ndarray:
        """Of the prompt's subject terms, by rarity. One that memory lacks is the rarest of all."""
        signals = self._signals
        rarest = max(signals.weights.values(), default=1)
        held, total = np.zeros(len(self._index), np.float32), 0.0
        for term in self._query.subject:
            rows = signals.hits.get(term, np.empty(0, np.intp))
            weight = signals.weights.get(term, 0 if len(rows) else rarest)
            held[rows] += weight
            total += weight
        return held / (total or 1)

    def _telling(self, mask: Mask) -> Mask:
        rows = np.flatnonzero(mask & self._wanted & ~self._index.is_tool & ~self._index.is_human)
        telling = np.zeros_like(mask)
        telling[rows[~are_narration(self._index, rows)]] = True
        return telling

    def _best(self, mask: Mask, count: int) -> list[int]:
        rows = np.flatnonzero(mask)
        return [row for row, _ in best_first(rows, self._match[rows], count)]

    def _turns(self, rows: list[int]) -> list[Turn]:
        """Never a tool's output, nor anything that is off the record."""
        index = self._index
        seqs = [
            int(index.keys[row]) for row in rows if self._wanted[row] and not index.is_tool[row]
        ]
        read = turns_by_seq(self._graph, seqs)
        turns = [read[seq] for seq in dict.fromkeys(seqs) if seq in read]
        asked = set(self._query.subject)
        return [
            turn
            for turn in on_the_record(self._graph.tx, turns)
            if turn.detail.kind is not TurnKind.TITLE
            and (turn.role == "human" or set(subject_terms(turn.text)) - asked)
        ]


def _shows_an_error(turn: Turn) -> bool:
    """A file that was read may mention an error, and its command did not fail."""
    if turn.role == "tool" and turn.detail.failed is False:
        return False
    return bool(turn.detail.failed or _ERROR.search(turn.text))
