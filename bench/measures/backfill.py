"""Recall on a real daemon while it captures, and then embeds, another project's old logs.

It answers a question every 30 ms or so, first while it is idle.
"""

import time
from collections.abc import Iterator
from itertools import cycle

from bench import prose
from bench.context import Context, Row
from bench.daemon import Daemon, serving
from bench.driver import Unmeasurable
from bench.timing import growth, p95, seconds

_WANTED = 3
_PAUSE = 0.03  # seconds between questions, in which the background takes up its work again
_ROUND = 10  # questions between two looks at the backlog


def measure(context: Context) -> Iterator[Row]:
    watched, count = context.folder / "watched", context.sized(200, 30)
    watched.mkdir()
    turns = range(context.sized(40_000, 10_000))
    archive = prose.write_log(context.folder / "archive.jsonl", "archive", turns)
    with context.open() as grove:
        live = range(context.sized(3_000, 200))
        grove.ingest(prose.write_log(context.folder / "live.jsonl", "live", live))
        prose.embed_by_lines(grove)
    questions = prose.questions(count, "backfill")
    with serving(context, "--watch", watched) as daemon:
        for question in questions:  # so that no stage pays for the first sight of a word
            daemon.post("/v1/recall", query=question, project="live")
        asked = cycle(questions)
        idle = [_recall(daemon, next(asked)) for _ in questions]
        archive.rename(watched / archive.name)
        for stage, name in (("capture", "captured"), ("embed", "embedded")):
            busy = _during(daemon, stage, asked, count)
            yield Row(
                measure=f"Recall p95 while {len(turns):,} turns are {name} ({len(busy)} questions)",
                target=f"at most {_WANTED}× the idle p95",
                figure=growth(p95(idle), p95(busy)),
                met=p95(busy) <= _WANTED * p95(idle),
            )
            daemon.wait_for_backlog("capture")


def _during(daemon: Daemon, stage: str, questions: Iterator[str], count: int) -> list[float]:
    """Keeps the rounds from when the backlog first falls until it runs out."""
    times: list[float] = []
    before = daemon.status()["backlog"][stage]
    for _ in range(10 * count // _ROUND):
        latest = [_recall(daemon, next(questions)) for _ in range(_ROUND)]
        after = daemon.status()["backlog"][stage]
        if after and (times or after < before):
            times += latest
        if not after or len(times) >= count:
            break
    if not times:
        raise Unmeasurable(f"No questions fell within the {stage} stage.")
    return times


def _recall(daemon: Daemon, question: str) -> float:
    time.sleep(_PAUSE)
    return seconds(lambda: daemon.post("/v1/recall", query=question, project="live"))
