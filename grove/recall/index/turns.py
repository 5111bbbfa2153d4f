"""The turns of a project: who said each, when, and next to which."""

from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from grove.core.times import micros
from grove.graph import Graph
from grove.recall.index.base import Index
from grove.recall.index.columns import NO_ROWS, Entries, Labels, Mask, Rows, extended
from grove.store.search import Members
from grove.store.segments import Segment

NOBODY = -1  # in `before` and `after`


class TurnIndex(Index):
    """An index of turns, which knows each one's speaker, time and neighbours."""

    kind = "turn"

    def __init__(self, projects: Members, epoch: int, damaged: set[Segment]) -> None:
        super().__init__(projects, epoch, damaged)
        self.threads = Labels[str]()
        self.conversations = Labels[str]()
        self.speakers = Labels[tuple[str, str]]()  # role and name
        self.at: NDArray[np.int64] = np.empty(0, np.int64)
        self.asks: Mask = np.empty(0, np.bool_)
        self.is_tool: Mask = np.empty(0, np.bool_)
        self.is_human: Mask = np.empty(0, np.bool_)
        # The neighbouring speech. An answer follows its question, whatever tools ran between.
        self.before = NO_ROWS
        self.after = NO_ROWS
        self.topics: set[str] = set()  # terms that were found in many conversations
        self._sights = Labels[tuple[str, str]]()  # project and audience
        self._recorded_at: NDArray[np.int64] = np.empty(0, np.int64)
        self._last_speech = NO_ROWS  # by thread

    def visible(self, graph: Graph) -> Mask:
        visible = self._sights.where(lambda sight: graph.caller.sees_turn(*sight))
        if graph.known_at:
            visible &= self._recorded_at <= micros(graph.known_at)
        if not graph.is_present:
            visible &= self.at <= micros(graph.valid_at)
        return visible

    def said_since(self, moment: datetime | None) -> Mask:
        return np.ones(len(self), np.bool_) if moment is None else self.at >= micros(moment)

    def among(self, seqs: list[int]) -> Mask:
        return np.isin(self.keys, seqs)

    def _describe(self, entries: Entries, first: int) -> None:
        numbers, labels = entries
        sights, talks, voices = (numbers[label] for label in ("sight", "talk", "voice"))
        self.threads.extend(labels["thread"], talks)
        self.conversations.extend(labels["conversation"], talks)
        self.speakers.extend(zip(labels["role"], labels["speaker"], strict=True), voices)
        self._sights.extend(zip(labels["project"], labels["audience"], strict=True), sights)
        roles = np.array(labels["role"])
        self.at = extended(self.at, numbers["at"])
        self._recorded_at = extended(self._recorded_at, numbers["recorded_at"])
        self.asks = extended(self.asks, numbers["asks"])
        self.is_tool = extended(self.is_tool, (roles == "tool")[voices])
        self.is_human = extended(self.is_human, (roles == "human")[voices])
        self.before = extended(self.before, np.full(len(numbers), NOBODY))
        self.after = extended(self.after, np.full(len(numbers), NOBODY))
        self._link(first + np.flatnonzero(~self.is_tool[first:]))

    def _link(self, speech: Rows) -> None:
        """Joins each of the new rows to the speech before it in its thread."""
        new_threads = len(self.threads.codes) - len(self._last_speech)
        self._last_speech = extended(self._last_speech, np.full(new_threads, NOBODY))
        speech = speech[np.argsort(self.threads.column[speech], kind="stable")]
        threads = self.threads.column[speech]
        opens = np.diff(threads, prepend=-1) != 0
        previous = np.where(opens, self._last_speech[threads], np.roll(speech, 1))
        self.before[speech] = previous
        self.after[previous[previous != NOBODY]] = speech[previous != NOBODY]
        np.maximum.at(self._last_speech, threads, speech)
