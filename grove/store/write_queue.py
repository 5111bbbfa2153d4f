"""The queue in which one process's writers wait."""

import math
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from grove.core.errors import StoreUnavailable

FILLING = "A restore is filling the empty store. Try again when it has ended."
_MOMENT = 0.25  # seconds


class WriteQueue:
    """First come, first served. A plain lock would let work in steps keep everyone else out."""

    def __init__(self, patience: float = math.inf) -> None:
        self._patience = patience
        self._changed = threading.Condition()
        self._waiting: deque[object] = deque()  # the first has the turn
        self._is_filling = False

    @contextmanager
    def turn(self) -> Iterator[None]:
        ticket = object()
        try:
            with self._changed:
                self._waiting.append(ticket)
                self._wait_for(ticket)
            yield
        finally:
            with self._changed:
                if self._waiting[0] is ticket:
                    self._is_filling = False
                self._waiting.remove(ticket)
                self._changed.notify_all()

    def begin_filling(self) -> None:
        """Until the present turn ends, the others wait only a moment and are then refused."""
        self._is_filling = True

    def _wait_for(self, ticket: object) -> None:
        deadline = time.monotonic() + self._patience
        while not self._changed.wait_for(lambda: self._waiting[0] is ticket, _MOMENT):
            if self._is_filling:
                raise StoreUnavailable(FILLING)
            if time.monotonic() > deadline:
                raise StoreUnavailable(
                    f"Other writes or a restore kept the store busy for {self._patience} s. "
                    "Try again."
                )
