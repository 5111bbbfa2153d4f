"""Which conversations the model reads next."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import islice

from grove.core.callers import GROVE
from grove.core.times import has_passed
from grove.core.turns import ConversationState
from grove.phases.phase import Context
from grove.phases.retries import back_off
from grove.phases.update.queue import oldest_first, waiting_projects
from grove.store import Tx

BUSY_PATIENCE = 10  # quiet periods, for a conversation that never goes quiet
LOOK_AHEAD = 100  # conversations, for those that can share a batch


@dataclass(slots=True)
class Suspects:
    """Conversations whose call timed out or broke the server, which may be their own doing."""

    alone: set[str] = field(default_factory=set)
    last: str | None = None  # the one that lets the others go first
    _given_a_turn: set[str] = field(default_factory=set)

    def add(self, keys: Sequence[str]) -> None:
        if keys[0] in self.alone:
            self.last = keys[0]
        self.alone.update(keys)

    def clear(self, keys: Sequence[str]) -> None:
        """The model answers, so the last one gets its place back, once."""
        self.alone.difference_update(keys)
        if self.last and (self.last in keys or self.last not in self._given_a_turn):
            self._given_a_turn.add(self.last)
            self.last = None


class Chooser:
    """Walks the queue for one run, and never goes back over what it has passed."""

    def __init__(self, context: Context, suspects: Suspects, *, forced: bool) -> None:
        self.done: set[str] = set()  # left alone for the rest of the run
        self._context = context
        self._settings = context.settings.update
        self._suspects = suspects
        self._forced = forced
        self._reached: dict[str, str | None] = {}  # a place in each project's queue

    def next(self, tx: Tx) -> list[ConversationState]:
        """The oldest that is ready, and those that may follow it in its batch."""
        put_back: list[ConversationState] = []
        for slugs in waiting_projects(tx, self._context.projects, GROVE):
            ready = self._ready(tx, slugs)
            first = next(ready, None)
            if first is None:
                continue
            self._reached[first.project] = first.place
            if first.key == self._suspects.last:
                put_back, first = [first], next(ready, None)
            if first is not None:
                return [first, *self._companions(first, ready)]
        return put_back

    def _companions(
        self, first: ConversationState, ready: Iterator[ConversationState]
    ) -> Iterator[ConversationState]:
        if self._goes_alone(first):
            return
        for thread in islice(ready, LOOK_AHEAD):
            if thread.audience != first.audience:
                continue
            if thread.project != first.project or self._goes_alone(thread):
                return
            yield thread

    def _goes_alone(self, thread: ConversationState) -> bool:
        """After a batch failed, so that one bad conversation stops only itself."""
        return bool(thread.failed_turns or thread.batch_turns) or thread.key in self._suspects.alone

    def _ready(self, tx: Tx, slugs: list[str]) -> Iterator[ConversationState]:
        for thread in oldest_first(tx, slugs, self._reached):
            if thread.key in self.done:
                continue
            if self._forced or self._is_ready(thread, tx.now):
                yield thread
            elif self._is_being_imported(thread):
                return  # what was said later waits for it

    def _is_ready(self, thread: ConversationState, now: datetime) -> bool:
        if thread.parked:
            return False
        if thread.attempted_at:
            wait = back_off(self._settings.retry_seconds, thread.attempts)
            return has_passed(wait, thread.attempted_at, now)
        quiet = timedelta(seconds=self._settings.quiet_seconds)
        return (
            has_passed(quiet, thread.captured_at, now)
            or has_passed(quiet * BUSY_PATIENCE, thread.waiting_since, now)
            or thread.pending >= self._settings.batch_turns
        )

    def _is_being_imported(self, thread: ConversationState) -> bool:
        patience = timedelta(seconds=self._settings.quiet_seconds * BUSY_PATIENCE)
        was_over = thread.captured_at - thread.last_turn_at > patience
        return was_over and not (thread.parked or thread.attempted_at)
