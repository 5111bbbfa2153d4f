"""The lists of `core.record_lists`, as one caller may read them now."""

from collections import Counter
from collections.abc import Collection, Iterator
from datetime import datetime

from grove.core.records import Record
from grove.graph.view import Graph
from grove.store.kinds import LAST_KEY


def from_list(
    graph: Graph,
    list_name: str,
    page_size: int,
    *,
    before: str = LAST_KEY,
    unfaded_at: datetime | None = None,
) -> Iterator[Record]:
    """In the list's order. Each page is read only when the one before it is used up."""
    lists, is_full = graph.tx.projections.lists, page_size > 0
    while is_full and (page := lists.page(graph.caller, list_name, before, page_size, unfaded_at)):
        yield from graph.records(page.values()).values()
        before, is_full = list(page)[-1], len(page) == page_size


def list_sizes(graph: Graph, lists: Collection[str]) -> Counter[str]:
    return graph.tx.projections.lists.sizes(graph.caller, lists)
