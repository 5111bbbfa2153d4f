"""Recall, a directive and a long history, as the graph grows tenfold."""

import itertools
import random
from collections import defaultdict
from collections.abc import Iterator
from statistics import median
from typing import Any

from bench import graphs, prose
from bench.context import Context, Row
from bench.driver import Driver
from bench.timing import each_timed, growth
from grove.core.changes import MAX_CHANGES

_RECALL_SLOWDOWN = 4
_NOISE = 1.25  # "no slower", between two timings that are minutes apart
_ASKS = ("why did the {} time out", "who is working on the {}", "what did we decide about the {}")
_WARM_UP = 20
_BUSY = "atlas/task:busy"
_STEPS = itertools.count()


def measure(context: Context) -> Iterator[Row]:
    """The small graph is the first tenth of the large one, so one store serves for both."""
    directives = graphs.directives(scale=context.sized(10, 1))
    total = context.sized(graphs.RECORDS * 10, 2_000)
    small, rest = _split(directives, total // 10)
    large, _ = _split(rest, total - total // 10)
    revisions = context.sized(1_000, 50)
    with context.open() as grove:
        _grow(grove, small)
        _revise(grove, revisions)
    before = _time(context, "small", revisions)
    with context.open() as grove:
        _grow(grove, large)
    after = _time(context, "large", revisions)
    for name in before:
        wanted = _RECALL_SLOWDOWN if name.startswith("Recall") else _NOISE
        yield Row(
            measure=f"{name}, from {total // 10:,} to {total:,} records, median",
            target=f"at most {wanted}× slower",
            figure=growth(before[name], after[name]),
            met=after[name] <= wanted * before[name],
        )


def _split(directives: list[dict[str, Any]], records: int) -> tuple[list[Any], list[Any]]:
    """The directives that make the first so many records, and the others."""
    for index, directive in enumerate(directives):
        if records <= 0:
            return directives[:index], directives[index:]
        records -= sum("title" in change for change in directive["changes"])
    return directives, []


def _grow(grove: Driver, directives: list[dict[str, Any]]) -> None:
    """In as few transactions as can be, since the growing is not what is timed."""
    by_project: defaultdict[str | None, list[Any]] = defaultdict(list)
    for directive in directives:
        by_project[directive.get("project")] += directive["changes"]
    for project, changes in by_project.items():
        for start in range(0, len(changes), MAX_CHANGES):
            grove.post("/v1/statements", project=project, changes=changes[start:][:MAX_CHANGES])
    prose.embed_by_lines(grove)


def _time(context: Context, name: str, revisions: int) -> dict[str, float]:
    count = context.sized(200, 20)
    with context.open() as grove:
        return {
            "Recall in the largest project": _recall(grove, count, project="atlas"),
            "Recall over all projects": _recall(grove, count),
            "A directive of three changes": _directive(grove, name, count),
            **_long_history(grove, revisions, count // 10),
        }


def _recall(grove: Driver, count: int, **scope: str) -> float:
    every = itertools.product(_ASKS, graphs.AREAS.split(), graphs.PARTS.split())
    chosen = random.Random(0).sample(list(every), _WARM_UP + count)
    questions = [ask.format(f"{area} {part}") for ask, area, part in chosen]
    times = each_timed(lambda query: grove.post("/v1/recall", query=query, **scope), questions)
    return median(times[_WARM_UP:])


def _directive(grove: Driver, name: str, count: int) -> float:
    def direct(number: int) -> None:
        task, blocker = (f"{kind}:{name}-{number}" for kind in ("task", "blocker"))
        changes = [
            {"op": "put", "id": task, "title": f"Ship {name} release {number}"},
            {"op": "put", "id": blocker, "title": f"The {name} check {number} fails"},
            {"op": "link", "from": blocker, "verb": "blocks", "to": task},
        ]
        grove.post("/v1/directives", project="atlas", changes=changes)

    return median(each_timed(direct, range(count)))


def _long_history(grove: Driver, revisions: int, count: int) -> dict[str, float]:
    def read(_: int) -> None:
        grove.get("/v1/records/{id}", _BUSY, known_at="2100-01-01")  # a time makes it fold

    reads = each_timed(read, range(count))
    writes = each_timed(lambda _: _revise(grove, 1), range(count))
    return {
        f"Reading a record of {revisions:,} revisions": median(reads),
        f"Revising a record of {revisions:,} revisions": median(writes),
    }


def _revise(grove: Driver, times: int) -> None:
    puts = [
        {"op": "put", "id": _BUSY, "title": "Busy", "body": f"Step {next(_STEPS)}"}
        for _ in range(times)
    ]
    grove.post("/v1/directives", project="atlas", changes=puts)
