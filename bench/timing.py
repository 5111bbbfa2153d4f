"""Timings and their summaries. It imports only the standard library, since mem0's side uses it."""

import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TypeVar

T = TypeVar("T")


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def each_timed(work: Callable[[T], object], items: Iterable[T]) -> list[float]:
    return [seconds(partial(work, item)) for item in items]


def p95(times: Sequence[float]) -> float:
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


def ms(time: float) -> str:
    return f"{time * 1000:,.1f} ms"


def growth(before: float, after: float) -> str:
    return f"{after / before:.2f}× ({ms(before)} to {ms(after)})"
