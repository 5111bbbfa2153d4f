"""The shelves of `core.shelves`, as one caller may read them now."""

from collections import Counter
from collections.abc import Collection, Iterator
from datetime import datetime

from grove.core.records import Record
from grove.graph.view import Graph
from grove.store.kinds import LAST_KEY


def from_shelf(
    graph: Graph,
    shelf: str,
    page_size: int,
    *,
    before: str = LAST_KEY,
    unfaded_at: datetime | None = None,
) -> Iterator[Record]:
    """In the shelf's order. Each page is read only when the one before it is used up."""
    shelves, is_full = graph.tx.projections.shelves, page_size > 0
    while is_full and (page := shelves.page(graph.caller, shelf, before, page_size, unfaded_at)):
        yield from graph.records(page.values()).values()
        before, is_full = list(page)[-1], len(page) == page_size


def shelf_sizes(graph: Graph, shelves: Collection[str]) -> Counter[str]:
    return graph.tx.projections.shelves.sizes(graph.caller, shelves)
