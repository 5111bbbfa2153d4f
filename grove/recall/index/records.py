"""The records of a project, and the shared ones. A record that changes gets a new entry."""

from functools import lru_cache

import numpy as np

from grove.core.callers import Caller
from grove.core.extracted import private_mark
from grove.core.ids import RecordId
from grove.recall.index.base import Index
from grove.recall.index.columns import Entries, Labels, Mask, extended
from grove.store.search import Members
from grove.store.segments import Segment


class RecordIndex(Index):
    """An index of records, which knows the latest entry of each and who may see it."""

    kind = "record"

    def __init__(self, projects: Members, epoch: int, damaged: set[Segment]) -> None:
        super().__init__(projects, epoch, damaged)
        self.ids: list[str] = []
        self.rows: dict[str, int] = {}  # each record's latest
        self._is_latest: Mask = np.empty(0, np.bool_)
        self._sights = Labels[str]()

    def visible(self, caller: Caller) -> Mask:
        seen = self._sights.where(caller.sees_record)
        if not seen.all():
            kept = (record for record in caller.kept if caller.sees_record(record))
            seen[[self.rows[record] for record in kept if record in self.rows]] = True
        return seen & self._is_latest

    def _describe(self, entries: Entries, first: int) -> None:
        ids = [entries.labels["id"][place] for place in entries.numbers["sight"].tolist()]
        self.ids += ids
        sights = map(_seen_like, entries.labels["project"], entries.labels["id"])
        self._sights.extend(sights, entries.numbers["sight"])
        self._is_latest = extended(self._is_latest, [True] * len(ids))
        for row, record in enumerate(ids, start=first):
            if record in self.rows:
                self._is_latest[self.rows[record]] = False
            self.rows[record] = row


def _seen_like(project: str, record: str) -> str:
    """One id to stand for all the records that exactly the same callers may see."""
    return record if "project:" in record else _any_record(project, private_mark(record))


@lru_cache(maxsize=1_024)
def _any_record(project: str, mark: str | None) -> str:
    return str(RecordId(project, "any", f"{'0' * 12}~{mark}" if mark else "any"))
