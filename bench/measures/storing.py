"""Storing LoCoMo's turns beside mem0: until they are found by words, and until by meaning."""

from collections.abc import Iterator

from bench import prose
from bench.context import Context, Row
from bench.driver import Unmeasurable
from bench.peer.results import mem0_results
from bench.timing import seconds
from grove.core.redaction.secret_catalog import load_catalog

_WANTED = 50


def measure(context: Context) -> Iterator[Row]:
    dataset, theirs = context.dataset(), mem0_results(context).turns_a_second
    with context.open() as grove:
        # Loading rules and models is left out on both sides.
        load_catalog()
        before = grove.ingest(prose.write_log(context.folder / "first.jsonl", "first", range(10)))
        grove.embed()
        by_words = seconds(lambda: grove.ingest(*dataset.logs))
        first = dataset.questions[0]
        if not grove.post("/v1/recall", query=first.question, project=first.project)["turns"]:
            raise Unmeasurable("The stored turns were not searchable.")
        with_vectors = by_words + seconds(grove.embed)
        turns = grove.get("/v1/status")["turns"] - before

    def figure(time: float) -> str:
        return f"{turns / time / theirs:.1f}× ({turns / time:,.0f} turns/s; mem0 {theirs:,.0f})"

    yield Row(
        measure=f"Storing {turns:,} turns, until searchable by words",
        target=f"at least {_WANTED}× mem0's rate",
        figure=figure(by_words),
        met=turns / by_words >= _WANTED * theirs,
    )
    yield Row(measure="The same, with vectors", figure=figure(with_vectors))
