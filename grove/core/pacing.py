"""Long work gives way to questions and to other writers, and ends when the daemon stops."""

import math
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
_LONGEST_WAIT = 0.25  # seconds, so that steady questions cannot starve the background
_LULL = 1.0
_STEP = 0.1
_SMALL_STEPS = 500  # between two looks for a question
_RANGE = 8  # how many times a step may grow or shrink


class StepSizer:
    """Sizes the steps of long work, so that each holds the write lock for a tenth of a second."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._least, self._most = math.ceil(size / _RANGE), size * _RANGE
        self._rest = 0.0

    @contextmanager
    def step(self) -> Iterator[None]:
        time.sleep(self._rest)  # a writer in another process only polls SQLite's lock
        began = time.perf_counter()
        yield
        took = time.perf_counter() - began
        fitting = round(self.size * _STEP / max(took, _STEP / 2))
        self.size = min(max(fitting, self._least), self._most)
        self._rest = min(took, _STEP) / 4


class BackgroundThrottle:
    """Tells background work when to wait for a question, and when to stop."""

    def __init__(self) -> None:
        self.stopping = threading.Event()
        self._quiet = threading.Condition()
        self._questions = 0
        self._last_question = -math.inf
        self._imports = 0
        self._last_import = -math.inf

    @contextmanager
    def question(self) -> Iterator[None]:
        with self._quiet:
            self._questions += 1
        try:
            yield
        finally:
            with self._quiet:
                self._questions -= 1
                self._last_question = time.monotonic()
                self._quiet.notify_all()

    @contextmanager
    def importing(self) -> Iterator[None]:
        """One step of an import that a person is waiting for."""
        with self._quiet:
            self._imports += 1
        try:
            yield
        finally:
            with self._quiet:
                self._imports -= 1
                self._last_import = time.monotonic()

    def is_importing(self) -> bool:
        return self._imports > 0 or time.monotonic() - self._last_import < _LULL

    def in_demand(self) -> bool:
        """Whether questions are coming in, so that steps should be short."""
        return self._questions > 0 or time.monotonic() - self._last_question < _LULL

    def carry_on(self) -> bool:
        """Call it between steps, outside any transaction. False means stop."""
        with self._quiet:
            self._quiet.wait_for(lambda: not self._questions, _LONGEST_WAIT)
        return not self.stopping.is_set()

    def giving_way(self, items: Iterable[T]) -> Iterator[T]:
        """For a long run of small steps, which goes on to its end even if the daemon stops."""
        for number, item in enumerate(items, start=1):
            if number % _SMALL_STEPS == 0:
                self.carry_on()
            yield item
