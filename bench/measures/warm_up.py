"""Gives a new Neo4j's compiler and query planner the work that the measures will time."""

from collections.abc import Iterator

from bench import graphs, prose
from bench.context import Context, Row


def measure(context: Context) -> Iterator[Row]:
    turns = range(context.sized(5_000, 200))
    with context.open() as grove:
        grove.memory.store.backend.plan_ahead(carry_on=lambda: True)  # as a daemon does
        grove.ingest(prose.write_log(context.folder / "log.jsonl", "atlas", turns))
        for directive in graphs.directives()[: context.sized(40, 2)]:
            grove.post("/v1/statements", **directive)
        prose.embed_by_lines(grove)
        for question in prose.questions(context.sized(400, 10), "warm-up"):
            grove.post("/v1/recall", query=question, project="atlas")
    yield from ()
