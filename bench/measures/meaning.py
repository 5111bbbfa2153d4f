"""How soon a history is searchable by meaning, beside embedding every one of its turns.

Both are CPU time, in alternating rounds. The second leaves out the storing.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from bench.context import Context, Row
from bench.driver import Driver, Unmeasurable
from grove.core.ranges import Range
from grove.core.turns import Turn
from grove.recall.text.passages import passages
from grove.recall.text.sentences import separate_sentences

_WANTED = 3
_ROUND = 1.0  # seconds of CPU time
_TEXTS_A_ROUND = 400


def measure(context: Context) -> Iterator[Row]:
    logs = context.log_files()[: context.sized(10_000, 3)]
    megabytes = sum(path.stat().st_size for path in logs) / 1e6
    with context.open() as grove:
        capture = _cpu_seconds(partial(grove.ingest, *logs))
        grove.memory.extraction.catch_up()
        ours, everything = _in_turns(grove)
    yield Row(
        measure=f"CPU time to give {megabytes:.0f} MB of logs their vectors",
        target=f"at least {_WANTED}× faster than embedding every turn",
        figure=f"{everything / ours:.1f}× ({ours:.1f} s; every turn {everything:.1f} s)",
        met=everything >= _WANTED * ours,
    )
    yield Row(
        measure="The same, with their capture",
        figure=f"{(capture + everything) / (capture + ours):.1f}× (capture {capture:.1f} s)",
    )


def _in_turns(grove: Driver) -> tuple[float, float]:
    """Grove's time and the other's. They alternate, so that a busy spell slows both."""
    recaller = grove.memory.recaller
    recaller.embed_pending(until=lambda: True)  # it fetches the model
    if recaller.vectors(["warm"]) is None:
        raise Unmeasurable("It needs the embedding model.")
    texts = iter(_every_text(grove))
    ours = everything = 0.0
    is_done = False
    while (batch := list(islice(texts, _TEXTS_A_ROUND))) or not is_done:
        everything += _cpu_seconds(partial(recaller.vectors, batch)) if batch else 0
        began = time.process_time()
        is_done = not recaller.embed_pending(until=partial(_is_past, began + _ROUND))
        ours += time.process_time() - began
    return ours + _cpu_seconds(grove.embed), everything


def _every_text(grove: Driver) -> list[str]:
    with grove.memory.store.read() as tx:
        keys = Range(0, tx.search.position("").last["record"])
        records = tx.search.unembedded("record", "records", "", keys, keys.size)
        texts = [passage for record in records for passage in passages(record.text)]
        return texts + [text for turn in tx.turns.scan() for text in _texts_of(turn)]


def _texts_of(turn: Turn) -> list[str]:
    """A tool call is embedded by its first passage alone."""
    if turn.role == "tool" and not turn.source.locator:
        return passages(turn.text)[:1]
    return passages(turn.text) + (separate_sentences(turn.text) if turn.role == "human" else [])


def _is_past(cpu_time: float) -> bool:
    return time.process_time() > cpu_time


def _cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began
