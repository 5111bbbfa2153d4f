"""The records that a brief chooses from: the first of each shelf, however many there are."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable
from datetime import datetime
from itertools import islice

from grove.core import shelves
from grove.core.records import Record
from grove.core.schemas.briefs import CheckedBriefRequest
from grove.features.brief.confirmed import MOST_FINDINGS
from grove.features.brief.extracted import DECISIONS_COMPARED
from grove.features.brief.handoff import OTHER_HANDOFFS
from grove.graph import Graph
from grove.graph.shelves import from_shelf, shelf_sizes
from grove.store.kinds import ALL

_OBSERVED = (shelves.FINDINGS, shelves.LEARNED, shelves.ACCOUNTS)
_COUNTED = (*shelves.LISTED_TYPES, *_OBSERVED, shelves.DOUBTFUL, shelves.HELD_BACK)
_PAGE = 500
_TO_VERIFY = 100  # whose ids a brief returns, even if it has no room for them
_HELD_BACK_READ = 50  # so that a small count leaves out what the repository's files say


class Candidates:
    """`most` is the number of items that could fit. `is_known` records take up no room."""

    def __init__(
        self,
        graph: Graph,
        request: CheckedBriefRequest,
        most: int,
        latest: datetime,
        is_known: Callable[[Record], bool],
    ) -> None:
        self._graph = graph
        self._is_known = is_known
        self._found: dict[str, Record] = {}
        self._known: dict[str, Record] = {}
        sizes = shelf_sizes(graph, _COUNTED)

        share = _fair_share([sizes[shelf] for shelf in shelves.LISTED_TYPES], most)
        counts = dict.fromkeys(shelves.LISTED_TYPES, share)
        counts |= dict.fromkeys(_OBSERVED, 2 * MOST_FINDINGS) | {shelves.HELD_BACK: _HELD_BACK_READ}
        for shelf, count in counts.items():
            self._take(shelf, min(count, sizes[shelf]))
        self._take(shelves.NOTES, most, unfaded_at=latest)
        self._take(shelves.EXTRACTED_DECISIONS, DECISIONS_COMPARED)
        self._take(shelves.DERIVED, most)
        self._take_handoffs(request)
        self._take_those_to_check(max(most, _TO_VERIFY))
        # Time alone has changed these, so they may be on the wrong shelves for a minute.
        self._add(graph.changed_by_time(), ALL)

        self.records = sorted(self._found.values(), key=_age, reverse=True)  # newest first
        self.known = sorted(self._known.values(), key=_age, reverse=True)
        placed = (each for r in (*self.records, *self.known) for each in shelves.placings(r))
        self.unread = sizes - Counter(placing.shelf for placing in placed)  # by shelf

    def _take_handoffs(self, request: CheckedBriefRequest) -> None:
        self._take(shelves.HANDOFFS, ALL if request.topic else OTHER_HANDOFFS + 1)
        for branch in (request.branch, None) if request.branch else ():
            self._take(shelves.handoffs_on(branch), 1)

    def _take_those_to_check(self, count: int) -> None:
        graph = self._graph
        self._take(shelves.DOUBTFUL, count)
        due = from_shelf(graph, shelves.DUE, _PAGE, before=shelves.due_by(graph.valid_at))
        self._add(due, count)
        if graph.project:  # all of them, since the brief returns each for its client to check
            self._take(shelves.MIRRORS, ALL)

    def _take(self, shelf: str, count: int, unfaded_at: datetime | None = None) -> None:
        self._add(from_shelf(self._graph, shelf, min(count, _PAGE), unfaded_at=unfaded_at), count)

    def _add(self, records: Iterable[Record], count: int) -> None:
        news = filter(self._is_news, records)
        self._found.update((record.id, record) for record in islice(news, count))

    def _is_news(self, record: Record) -> bool:
        if record.id not in self._found and self._is_known(record):
            self._known[record.id] = record
        return record.id not in self._known


def _fair_share(sizes: list[int], most: int) -> int:
    """Sections take turns, so the page is full before any has shown more than this."""
    return bisect_left(range(most), most, key=lambda share: sum(min(size, share) for size in sizes))


def _age(record: Record) -> tuple[datetime, datetime, str]:
    return record.state_from, record.recorded_at, record.id
