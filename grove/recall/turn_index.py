"""The turns of a project: who said each, when, and next to which."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from grove.domain.times import micros
from grove.graph import Graph
from grove.recall.index import NO_ROWS, Index, Labels, Mask, extended
from grove.store.protocol import Row

NOBODY = -1  # in `before` and `after`


class TurnIndex(Index):
    kind = "turn"

    def __init__(self, project: str | None, epoch: int) -> None:
        super().__init__(project, epoch)
        self.threads = Labels[str]()
        self.conversations = Labels[str]()
        self.speakers = Labels[tuple[str, str]]()  # role and name
        self.at: NDArray[np.int64] = np.empty(0, np.int64)
        self.asks: Mask = np.empty(0, np.bool_)
        self.is_tool: Mask = np.empty(0, np.bool_)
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

    def among(self, seqs: list[int]) -> Mask:
        return np.isin(self.keys, seqs)

    def _describe(self, entries: Sequence[Row], first: int) -> None:
        self.threads.extend(entry["thread"] for entry in entries)
        self.conversations.extend(entry["conversation"] for entry in entries)
        self.speakers.extend((entry["role"], entry["speaker"]) for entry in entries)
        self._sights.extend((entry["project"], entry["audience"]) for entry in entries)
        self.at = extended(self.at, [entry["at"] for entry in entries])
        self._recorded_at = extended(self._recorded_at, [e["recorded_at"] for e in entries])
        self.asks = extended(self.asks, [entry["asks"] for entry in entries])
        self.is_tool = extended(self.is_tool, [entry["role"] == "tool" for entry in entries])
        self.before = extended(self.before, [NOBODY] * len(entries))
        self.after = extended(self.after, [NOBODY] * len(entries))
        for row, entry in enumerate(entries, start=first):
            if entry["role"] != "tool":
                if (previous := self._last_speech.get(entry["thread"])) is not None:
                    self.before[row], self.after[previous] = previous, row
                self._last_speech[entry["thread"]] = row
