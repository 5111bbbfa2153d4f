"""The records that a brief chooses from: the first of each list, however many there are."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable
from datetime import datetime
from itertools import islice
from math import ceil

from grove.core import record_lists
from grove.core.record_lists import HELD_BACK, LISTED_TYPES, is_a_standing_note
from grove.core.records import Record
from grove.core.schemas.briefs import CheckedBriefRequest
from grove.features.brief.confirmed import MOST_FINDINGS
from grove.features.brief.extracted import DECISIONS_COMPARED
from grove.features.brief.handoff import OTHER_HANDOFFS
from grove.graph import Graph
from grove.graph.record_lists import from_list, list_sizes
from grove.store.kinds import ALL

_OBSERVED = (record_lists.FINDINGS, record_lists.LEARNED, record_lists.ACCOUNTS)
_COUNTED = (*LISTED_TYPES, *_OBSERVED, record_lists.DOUBTFUL, HELD_BACK)
_PAGE = 500
_NOTES_SHARE = 0.4  # twice the room that written records leave them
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
        sizes = list_sizes(graph, _COUNTED)

        written = [sizes[name] for name in LISTED_TYPES]
        counts = dict.fromkeys(LISTED_TYPES, _fair_share(written, most))
        counts |= dict.fromkeys(_OBSERVED, 2 * MOST_FINDINGS) | {HELD_BACK: _HELD_BACK_READ}
        for name, count in counts.items():
            self._take(name, min(count, sizes[name]))
        notes = max(most - sum(written), ceil(most * _NOTES_SHARE))  # written records go first
        self._take(record_lists.NOTES, notes, unfaded_at=latest)
        self._take(record_lists.EXTRACTED_DECISIONS, DECISIONS_COMPARED)
        self._take(record_lists.DERIVED, most)
        self._take_handoffs(request)
        self._take_those_to_check(max(most, _TO_VERIFY))
        # Time alone has changed these, so they may be on the wrong lists for a minute.
        self._add(graph.changed_by_time(), ALL)

        self.records = sorted(self._found.values(), key=_age, reverse=True)  # newest first
        self.known = sorted(self._known.values(), key=_age, reverse=True)
        counted = (r for r in (*self.records, *self.known) if not is_a_standing_note(r))
        placed = (entry for record in counted for entry in record_lists.list_entries(record))
        self.unread = sizes - Counter(entry.list_name for entry in placed)  # by list

    def _take_handoffs(self, request: CheckedBriefRequest) -> None:
        self._take(record_lists.HANDOFFS, ALL if request.topic else OTHER_HANDOFFS + 1)
        for branch in (request.branch, None) if request.branch else ():
            self._take(record_lists.handoffs_on(branch), 1)

    def _take_those_to_check(self, count: int) -> None:
        graph = self._graph
        self._take(record_lists.DOUBTFUL, count)
        due = from_list(graph, record_lists.DUE, _PAGE, before=record_lists.due_by(graph.valid_at))
        self._add(due, count)
        if graph.project:  # all of them, since the brief returns each for its client to check
            self._take(record_lists.MIRRORS, ALL)

    def _take(self, name: str, count: int, unfaded_at: datetime | None = None) -> None:
        self._add(from_list(self._graph, name, min(count, _PAGE), unfaded_at=unfaded_at), count)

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
