"""Recall as one project grows tenfold, and the daemon's memory at the end."""

from collections.abc import Iterator
from statistics import median

from bench import prose
from bench.context import Context, Row
from bench.daemon import peak_megabytes, serving
from bench.timing import each_timed, growth, ms, p95

_WANTED = 4
_MEGABYTES = 500
_WARM_UP = 20


def measure(context: Context) -> Iterator[Row]:
    few = context.sized(10_000, 300)
    many = few * 10
    before, _ = _grow_and_ask(context, range(few))
    after, megabytes = _grow_and_ask(context, range(few, many))
    for name, summary in (("median", median), ("p95", p95)):
        small, large = summary(before[_WARM_UP:]), summary(after[_WARM_UP:])
        yield Row(
            measure=f"Recall from {few:,} to {many:,} turns, {name}",
            target=f"at most {_WANTED}× slower",
            figure=growth(small, large),
            met=large <= _WANTED * small,
        )
    yield Row(measure=f"A daemon's first recall at {many:,} turns", figure=ms(after[0]))
    yield Row(
        measure=f"The daemon's peak memory at {many:,} turns with vectors",
        target=f"under {_MEGABYTES} MB",
        figure=f"{megabytes:.0f} MB",
        met=megabytes < _MEGABYTES,
    )


def _grow_and_ask(context: Context, numbers: range) -> tuple[list[float], float]:
    with context.open() as grove:
        grove.ingest(prose.write_log(context.folder / f"{numbers.stop}.jsonl", "atlas", numbers))
        prose.embed_by_lines(grove)
    questions = prose.questions(_WARM_UP + context.sized(200, 20), "turns")
    with serving(context) as daemon:
        times = each_timed(lambda q: daemon.post("/v1/recall", query=q, project="atlas"), questions)
        return times, peak_megabytes(daemon.pid)
