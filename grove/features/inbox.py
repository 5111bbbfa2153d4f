"""The inbox, whole or a page at a time."""

from itertools import chain, islice

from grove.core.callers import Caller
from grove.core.records import Inbox, InboxItem
from grove.core.schemas.review import InboxRequest
from grove.graph.write.review import inbox, inbox_size
from grove.store import Tx


def inbox_page(tx: Tx, caller: Caller, merges: list[InboxItem], request: InboxRequest) -> Inbox:
    """`merges` are those of projects, which are not stored. They come last."""
    after, limit = request.after or "", request.limit
    later = sorted((item for item in merges if _place(item, merges) > after), key=lambda i: i.id)
    if limit is None:
        return Inbox(items=[*inbox(tx, caller, after), *later])
    found = list(islice(chain(inbox(tx, caller, after, limit + 1), later), limit + 1))
    return Inbox(
        items=found[:limit],
        next=_place(found[limit - 1], merges) if len(found) > limit else None,
        total=inbox_size(tx, caller) + len(merges),
    )


def _place(item: InboxItem, merges: list[InboxItem]) -> str:
    """A merge is worked out anew for each page, so it has no time. Letters sort after digits."""
    return f"merge-{item.id}" if item in merges else item.place
