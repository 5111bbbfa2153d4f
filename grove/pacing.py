"""Background work gives way to questions, and ends when the daemon stops."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_LONGEST_WAIT = 0.25  # seconds, so that steady questions cannot starve the background


class Pace:
    def __init__(self) -> None:
        self.stopping = threading.Event()
        self._quiet = threading.Condition()
        self._questions = 0

    @contextmanager
    def question(self) -> Iterator[None]:
        with self._quiet:
            self._questions += 1
        try:
            yield
        finally:
            with self._quiet:
                self._questions -= 1
                self._quiet.notify_all()

    def carry_on(self) -> bool:
        """Call it between steps, outside any transaction. False means stop."""
        with self._quiet:
            self._quiet.wait_for(lambda: not self._questions, _LONGEST_WAIT)
        return not self.stopping.is_set()
