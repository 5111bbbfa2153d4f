"""To-dos that an agent left open are tasks, until later work closes them."""

from collections.abc import Iterator
from itertools import chain, islice

from grove.core.changes import Put
from grove.core.ids import canonical
from grove.core.terms import query_terms
from grove.core.turn_details import TodoStatus, TurnKind
from grove.core.turns import Turn
from grove.core.values import Basis
from grove.core.work import headline
from grove.graph.lookups import records_of_types_with
from grove.graph.work import summary_of
from grove.phases.extract.excerpt import (
    FARTHEST_BACK,
    SOURCE,
    Excerpt,
    Finding,
    citing_start,
)

_TITLE = 400  # characters, as in a conversation's summary
_TELLING_TERMS = 3  # fewer, as in "Run the tests", and any commit might match
_CANDIDATES = 10


def open_todos(excerpt: Excerpt) -> Iterator[Finding]:
    """A list is ticked off while the agent works, so only what is open at a pause counts."""
    key = excerpt.conversation.key
    if not excerpt.has_paused():
        return
    # The summary has seen every turn captured so far, even those after this excerpt.
    summary = summary_of(excerpt.graph, key)
    if summary is None or not summary.todos:
        return
    turns = chain(reversed(excerpt.turns), islice(excerpt.earlier(), FARTHEST_BACK))
    latest = next((turn for turn in turns if turn.detail.kind is TurnKind.TODOS), None)
    if latest is None:
        return
    titles = [headline(todo.text, _TITLE) for todo in latest.detail.todos]
    tasks = {_task_id(excerpt, title): title for title in titles if title in summary.todos}
    held = excerpt.graph.records(tasks)
    for id, title in tasks.items():
        if title and not (id in held and held[id].active):
            task = Put(
                id=id,
                title=title,
                status="open",
                attributes={SOURCE: "to-do"},
                evidence=[citing_start(latest)],
            )
            yield Finding(task)


def finished_todos(excerpt: Excerpt) -> Iterator[Finding]:
    """In any conversation: the same to-do is ticked off, or a commit's subject has its words."""
    closing: dict[str, Turn] = {}
    for turn in excerpt.turns:
        for todo in turn.detail.todos:
            id = _task_id(excerpt, headline(todo.text, _TITLE))
            if todo.status is TodoStatus.COMPLETED:
                closing.setdefault(id, turn)
            else:
                closing.pop(id, None)
        for commit in turn.detail.commits:
            closing |= dict.fromkeys(_tasks_named_by(excerpt, commit.subject), turn)
    for id, task in excerpt.graph.records(closing).items():
        if task.active and task.state_from <= closing[id].at:
            evidence = [citing_start(closing[id])]
            yield Finding(Put(id=id, status="done", basis=Basis.OBSERVED, evidence=evidence))


def _task_id(excerpt: Excerpt, title: str) -> str:
    return excerpt.record_id("task", canonical(title))


def _tasks_named_by(excerpt: Excerpt, subject: str) -> Iterator[str]:
    graph, terms = excerpt.graph, query_terms(subject)
    if len(terms) < _TELLING_TERMS:
        return
    for task in records_of_types_with(graph, ["task"], terms, _CANDIDATES):
        wanted = set(query_terms(task.title))
        if task.extracted and len(wanted) >= _TELLING_TERMS and wanted <= set(terms):
            yield task.id
