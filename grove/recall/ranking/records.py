"""Ranks records: by words, meaning and name, then along their links."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from grove.core.records import Record
from grove.core.schemas.recollection import at_its_revision
from grove.core.terms import index_terms
from grove.core.values import Flag, Standing
from grove.graph import Graph
from grove.recall.index.columns import Mask, Scores
from grove.recall.index.records import RecordIndex
from grove.recall.ranking.expansion import expand
from grove.recall.ranking.signals import MEANING, WORDS, Signals, best_first
from grove.recall.text.query import Query

_NAMED = 3.0
_IN_TITLE = 0.5
_LITERAL = 3.0
_INACTIVE = 0.9
_SPARE = 10  # candidates beyond the limit, which their titles may lift
_MOST_CANDIDATES = 2_000


@dataclass(frozen=True, slots=True)
class RankOptions:
    """Which records a ranking may return, and how many."""

    limit: int
    retracted: bool = False
    strict: bool = False
    follow_links: bool = True
    exclude: Collection[str] = ()

    def admits(self, record: Record) -> bool:
        # What extraction made repeats its turns, which are judged more warily than records.
        if self.strict and record.extracted:
            return False
        return self.retracted or record.standing is not Standing.RETRACTED

    def is_new(self, record: Record) -> bool:
        return record.id not in self.exclude and at_its_revision(record) not in self.exclude


class RecordRanking:
    """For one query. It needs no lock: the index may grow, but its rows keep their ids."""

    def __init__(self, graph: Graph, query: Query, signals: Signals, index: RecordIndex) -> None:
        self._graph = graph
        self._query = query
        self._signals = signals
        self._index = index
        self._words = signals.words()
        self._match: Scores = WORDS * self._words + MEANING * signals.meaning()

    def best(self, named: Collection[str], wanted: RankOptions) -> list[Record]:
        graph = self._graph.abridged()
        scores = self._matches(named, wanted)
        if wanted.follow_links:
            for key, score in expand(graph, scores, self._own_match, strict=wanted.strict).items():
                scores[key] = max(score, scores.get(key, 0))
        ranked = graph.records(sorted(scores, key=lambda key: (-scores[key], key)))
        chosen: dict[str, None] = {}
        for record in ranked.values():
            for each in self._with_successor(record, wanted):
                if wanted.admits(each) and wanted.is_new(each):
                    chosen[each.id] = None
            if len(chosen) >= wanted.limit:
                break
        return list(graph.detailed(list(chosen)[: wanted.limit]).values())

    def _matches(self, named: Collection[str], wanted: RankOptions) -> dict[str, float]:
        found = self._graph.records(named)
        for page in self._candidates(wanted):
            found |= self._graph.records(page)
            usable = [r for r in found.values() if wanted.admits(r) and wanted.is_new(r)]
            if len(usable) >= wanted.limit:
                break
        scores: dict[str, float] = {}
        for key, record in found.items():
            if wanted.admits(record):
                survivor = self._graph.survivor(key)
                score = self._score(record) + _NAMED * (key in named)
                scores[survivor] = max(score, scores.get(survivor, 0))
        return scores

    def _candidates(self, wanted: RankOptions) -> Iterator[list[str]]:
        """In pages, since some turn out to be retracted, or not to exist at the times asked."""
        signals = self._signals
        matching = signals.clearly_relevant() if wanted.strict else self._loosely_matching()
        rows = np.flatnonzero(matching & signals.visible)
        start, end = 0, wanted.limit + _SPARE
        while start < min(len(rows), _MOST_CANDIDATES):
            yield [
                self._index.ids[row] for row, _ in best_first(rows, self._match[rows], end)[start:]
            ]
            start, end = end, end * 4

    def _loosely_matching(self) -> Mask:
        """One match shows that the query is on topic, and lets fainter paraphrases in."""
        signals = self._signals
        matching = ((self._words > 0) | signals.close_in_meaning()) & signals.visible
        if matching.any() and not self._query.is_lookup:
            matching[signals.likely_paraphrases()] = True
        return matching

    def _own_match(self, record: str) -> float:
        row = self._index.rows.get(record, len(self._match))
        return float(self._match[row]) if row < len(self._match) else 0

    def _score(self, record: Record) -> float:
        signals = self._signals
        title = set(index_terms(" ".join([record.title, *record.aliases])).split())
        in_title = sum(weight for term, weight in signals.weights.items() if term in title)
        text = f"{record.title} {record.body}".casefold()
        score = (
            self._own_match(record.id)
            + _IN_TITLE * in_title * signals.scale
            + _LITERAL * any(literal in text for literal in self._query.literals)
        )
        return score if record.active else score * _INACTIVE

    def _with_successor(self, record: Record, wanted: RankOptions) -> list[Record]:
        """What holds now comes before what it replaced. A merged duplicate gives way."""
        chain = {record.id: record}
        latest = record
        while latest.replaced_by and latest.replaced_by not in chain:
            successor = self._graph.records([latest.replaced_by]).get(latest.replaced_by)
            if successor is None:
                break
            chain[successor.id] = latest = successor
        if Flag.MERGED in record.flags and latest is not record:
            return [latest]
        return [latest, record] if wanted.follow_links else [record]
