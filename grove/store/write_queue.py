"""The queue in which one process's writers wait."""

import math
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from grove.core.errors import RestoreUnderWay, StoreUnavailable

FILLING = "A restore is filling the empty store. Try again when it has ended."
RESTORING = "A restore is writing to the store. Try again when it has ended."
_MOMENT = 0.25  # seconds

_is_a_request = ContextVar("is_a_request", default=False)


@contextmanager
def answering_a_request() -> Iterator[None]:
    """Marks writes that may be refused. Background work waits, so as to keep what it paid for."""
    token = _is_a_request.set(True)
    try:
        yield
    finally:
        _is_a_request.reset(token)


def see_the_request_through() -> None:
    """Its later writes wait as background work does, since a refusal would waste what it began."""
    _is_a_request.set(False)


class WriteQueue:
    """First come, first served. A plain lock would let work in steps keep everyone else out."""

    def __init__(self, patience: float = math.inf) -> None:
        self._patience = patience
        self._changed = threading.Condition()
        self._waiting: deque[object] = deque()  # the first has the turn
        self._refusal: str | None = None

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
                    self._refusal = None
                self._waiting.remove(ticket)
                self._changed.notify_all()

    def refuse_requests(self, message: str) -> None:
        """Until the present turn ends, they wait only a moment and are then refused."""
        self._refusal = message

    def _wait_for(self, ticket: object) -> None:
        deadline = time.monotonic() + self._patience
        while not self._changed.wait_for(lambda: self._waiting[0] is ticket, _MOMENT):
            if self._refusal and _is_a_request.get():
                raise RestoreUnderWay(self._refusal)
            if time.monotonic() > deadline:
                raise StoreUnavailable(
                    f"Other writes or a restore kept the store busy for {self._patience} s. "
                    "Try again."
                )
