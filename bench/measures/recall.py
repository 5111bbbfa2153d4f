"""Recall on LoCoMo beside mem0's search: how fast, and how much of the evidence.

Each question is asked once, in process and over HTTP with a new connection. Both sides embed the
query within the timing.
"""

from collections.abc import Callable, Iterator
from statistics import median
from typing import Any

from bench import prose
from bench.context import Context, Row
from bench.daemon import serving
from bench.dataset import Dataset, Question
from bench.peer.results import mem0_results
from bench.timing import each_timed, ms, p95

_WARM_UP = 20


def measure(context: Context) -> Iterator[Row]:
    dataset, peer = context.dataset(), mem0_results(context)
    with context.open() as grove:
        grove.ingest(*dataset.logs)
        grove.embed()
        in_process, found = _ask(grove.post, dataset)
    with serving(context) as daemon:
        over_http, _ = _ask(daemon.post, dataset)

    wanted = 1 if context.store else 2
    for way, times in (("in process", in_process), ("over HTTP", over_http)):
        for name, summary in (("median", median), ("p95", p95)):
            ours, theirs = summary(times), summary(peer.search_seconds)
            yield Row(
                measure=f"Recall on LoCoMo, {way}, {name}",
                target=f"at least {wanted}× mem0's speed",
                figure=f"{theirs / ours:.1f}× ({ms(ours)}; mem0 {ms(theirs)})",
                met=theirs / ours >= wanted,
            )
    ours, theirs = map(dataset.evidence_recall, (found, peer.found_lines))
    yield Row(
        measure=f"Evidence recall at 10, {len(found)} questions",
        target="at least mem0's",
        figure=f"{ours:.3f} (mem0 {peer.version}: {theirs:.3f})",
        met=ours >= theirs,
    )


def _ask(post: Callable[..., Any], dataset: Dataset) -> tuple[list[float], list[list[int]]]:
    """Each question once, after others that load the model and each project's index."""
    for log in dataset.logs:
        for query in prose.questions(_WARM_UP // len(dataset.logs) + 1, log.stem):
            post("/v1/recall", query=query, project=log.stem)
    found: list[list[int]] = []

    def ask(question: Question) -> None:
        answer = post("/v1/recall", query=question.question, project=question.project, limit=10)
        found.append([turn["source"]["line"] for turn in answer["turns"]])

    return each_timed(ask, dataset.questions), found
