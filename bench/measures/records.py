"""Recall, a directive and a long history, as the graph grows tenfold."""

import random
from collections.abc import Iterator
from itertools import product
from statistics import median
from typing import Any

from bench import graphs, prose
from bench.context import Context, Row
from bench.driver import Driver
from bench.timing import each_timed, growth

_RECALL_SLOWDOWN = 4
_NOISE = 1.25  # "no slower", between two timings that are minutes apart
_ASKS = ("why did the {} time out", "who is working on the {}", "what did we decide about the {}")
_WARM_UP = 20


def measure(context: Context) -> Iterator[Row]:
    """The small graph is the first tenth of the large one, so one store serves for both."""
    directives = graphs.directives(scale=context.sized(10, 1))
    total = context.sized(graphs.RECORDS * 10, 2_000)
    small, rest = _split(directives, total // 10)
    large, _ = _split(rest, total - total // 10)
    before, after = (
        _grow_and_time(context, *part) for part in (("small", small), ("large", large))
    )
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


def _grow_and_time(context: Context, name: str, directives: list[Any]) -> dict[str, float]:
    with context.open() as grove:
        for directive in directives:
            grove.post("/v1/statements", **directive)
        prose.embed_by_lines(grove)
    count, revisions = context.sized(200, 20), context.sized(1_000, 50)
    with context.open() as grove:
        return {
            "Recall in the largest project": _recall(grove, count, project="atlas"),
            "Recall over all projects": _recall(grove, count),
            "A directive of three changes": _directive(grove, name, count),
            **_long_history(grove, f"atlas/task:busy-{name}", revisions, count // 10),
        }


def _recall(grove: Driver, count: int, **scope: str) -> float:
    every = product(_ASKS, graphs.AREAS.split(), graphs.PARTS.split())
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


def _long_history(grove: Driver, record: str, revisions: int, count: int) -> dict[str, float]:
    def revise(*numbers: int) -> Any:
        puts = [{"op": "put", "id": record, "title": "Busy", "body": f"Step {n}"} for n in numbers]
        return grove.post("/v1/directives", project="atlas", changes=puts)

    def read(_: int) -> None:
        grove.get("/v1/records/{id}", record, known_at=built)  # with a time, it has to be folded

    built = revise(*range(revisions))["recorded_at"]
    reads = each_timed(read, range(count))
    writes = each_timed(revise, range(revisions, revisions + count))
    return {
        f"Reading a record of {revisions:,} revisions": median(reads),
        f"Revising a record of {revisions:,} revisions": median(writes),
    }
