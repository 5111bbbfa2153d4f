"""The order in which waiting conversations are read. Each step is one indexed read."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from grove.core.callers import Caller
from grove.core.turns import ConversationState
from grove.graph.projects import Projects
from grove.store import Tx
from grove.store.kinds import LAST_KEY

_PAGE = 25


def waiting_projects(tx: Tx, projects: Projects, caller: Caller) -> list[list[str]]:
    """The slugs of each, as a merged one has several. The most recent comes first."""
    newest: list[ConversationState] = []
    if caller.projects is None:
        below = LAST_KEY
        while thread := tx.threads.last_in_queue("", below):
            newest.append(thread)
            below = thread.project
    else:
        found = (tx.threads.last_in_queue(*_bounds(project)) for project in caller.projects)
        newest = [thread for thread in found if thread]
    newest.sort(key=lambda thread: (thread.last_turn_at, thread.project), reverse=True)
    slugs = defaultdict(list)
    for thread in newest:
        if not projects.ignores(tx, thread.project):
            slugs[tx.merges.head(thread.project)].append(thread.project)
    return list(slugs.values())


def oldest_first(
    tx: Tx, slugs: Sequence[str], starts: Mapping[str, str | None]
) -> Iterator[ConversationState]:
    """A project's waiting conversations, from each slug's place in `starts` on."""
    queues = [_queue(tx, slug, starts.get(slug)) for slug in slugs]
    return heapq.merge(*queues, key=lambda thread: thread.oldest_waiting)


def _queue(tx: Tx, project: str, start: str | None) -> Iterator[ConversationState]:
    low, high = _bounds(project)
    low = start or low
    while page := tx.threads.in_queue(low, high, _PAGE):
        yield from page
        low = f"{page[-1].place} "  # the next text after it


def _bounds(project: str) -> tuple[str, str]:
    return f"{project} ", f"{project} {LAST_KEY}"
