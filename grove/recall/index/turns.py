"""The turns of a project: who said each, when, and next to which."""

from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from grove.core.times import micros
from grove.graph import Graph
from grove.recall.index.base import NO_ROWS, Index, Labels, Mask, extended
from grove.store.search import Columns, Members

NOBODY = -1  # in `before` and `after`


class TurnIndex(Index):
    kind = "turn"

    def __init__(self, projects: Members, epoch: int) -> None:
        super().__init__(projects, epoch)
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
        self._sights = Labels[tuple[str, str]]()  # project and audience
        self._recorded_at: NDArray[np.int64] = np.empty(0, np.int64)
        self._last_speech: dict[str, int] = {}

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

    def _describe(self, entries: Columns, first: int) -> None:
        roles = entries["role"]
        self.threads.extend(entries["thread"])
        self.conversations.extend(entries["conversation"])
        self.speakers.extend(zip(roles, entries["speaker"], strict=True))
        self._sights.extend(zip(entries["project"], entries["audience"], strict=True))
        self.at = extended(self.at, entries["at"])
        self._recorded_at = extended(self._recorded_at, entries["recorded_at"])
        self.asks = extended(self.asks, entries["asks"])
        self.is_tool = extended(self.is_tool, [role == "tool" for role in roles])
        self.is_human = extended(self.is_human, [role == "human" for role in roles])
        self.before = extended(self.before, [NOBODY] * len(roles))
        self.after = extended(self.after, [NOBODY] * len(roles))
        for row, (role, thread) in enumerate(zip(roles, entries["thread"], strict=True), first):
            if role != "tool":
                if (previous := self._last_speech.get(thread)) is not None:
                    self.before[row], self.after[previous] = previous, row
                self._last_speech[thread] = row
