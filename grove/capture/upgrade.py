"""The one pass over a store that an earlier release filled. Extraction waits for it."""

import os
import threading
from pathlib import Path

from grove.capture.rereading import reread_words
from grove.capture.tailer import CURSORS, Tailer
from grove.capture.turn_writer import TurnWriter, mark_turns_current, turns_are_current
from grove.core.callers import GROVE
from grove.core.pacing import BackgroundThrottle
from grove.store import Store

_PAGE = 500


class Upgrade:
    """Reads the logs again, and then judges by its words each turn whose log is gone.

    Every step can be done twice, so a pass that is cut short simply starts again.
    """

    def __init__(
        self, store: Store, tailer: Tailer, writer: TurnWriter, throttle: BackgroundThrottle
    ) -> None:
        self._store = store
        self._tailer = tailer
        self._writer = writer
        self._throttle = throttle
        self._running = threading.Lock()

    def finish(self) -> None:
        """Returns when the pass is over, or when Grove is stopping."""
        with self._running:
            with self._store.read() as tx:
                if turns_are_current(tx) or not tx.head.seq:
                    return
            if self._reread_logs() and self._reread_words():
                with self._store.write() as tx:
                    mark_turns_current(tx)

    def _reread_logs(self) -> bool:
        with self._store.read() as tx:
            cursors = CURSORS.on(tx.session).items()
        for key, cursor in cursors.items():
            if not self._throttle.carry_on():
                return False
            path = Path(cursor.path)
            is_here = key == self._tailer.key(path) and os.path.isfile(path)  # noqa: PTH113
            if cursor.is_outdated and is_here:
                self._tailer.read_again(path)
        return True

    def _reread_words(self) -> bool:
        after = 0
        while self._throttle.carry_on():
            with self._store.write() as tx:
                page = tx.turns.page(GROVE, after, _PAGE, "human")
                reread_words(tx, self._writer, [turn for turn in page if not turn.detail])
            if not page:
                return True
            after = page[-1].seq
        return False
