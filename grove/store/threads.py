"""The conversations' update cursors, with an index and a tally of what waits in them."""

from collections import Counter
from collections.abc import Collection, Mapping
from datetime import datetime

from grove.core.conversation_summary import SUBAGENT
from grove.core.times import from_micros, micros
from grove.core.turns import ConversationState
from grove.core.values import digest
from grove.store.basic_kinds import THREADS
from grove.store.kinds import StoredEntries
from grove.store.protocol import Row, Session
from grove.store.tallies import Part, RunningTotal, counted


class Threads(StoredEntries[ConversationState]):
    """Whoever stores these documents another way, as a restore does, must call `index_again`."""

    def __init__(self, session: Session) -> None:
        super().__init__(THREADS, session)
        self._waiting = RunningTotal(session, "waiting")

    def put_many(self, values: Mapping[str, ConversationState]) -> None:
        super().put_many(values)
        added: Counter[Part] = Counter()
        for thread in values.values():
            added[Part(thread.project, thread.audience)] += thread.pending
        self._waiting.change(added, removed=self._pending_in(values))
        self._session.run_each("index_thread", [_row(key, values[key]) for key in values])

    def delete(self, *keys: str) -> None:
        super().delete(*keys)
        self._waiting.change(Counter(), removed=self._pending_in(keys))
        self._session.run_each("drop_thread_index", [{"thread": key} for key in keys])

    def index_again(self) -> None:
        self._waiting.clear()
        self._session.run("clear_thread_index")
        self.put_many(self.items())

    def waiting(self) -> Counter[Part]:
        """How many turns wait to be interpreted."""
        return self._waiting.parts()

    def waiting_since(self, projects: Collection[str]) -> datetime | None:
        """When the longest wait in these projects began."""
        [row] = self._session.run("longest_wait", projects=list(projects))
        return None if row["since"] is None else from_micros(row["since"])

    def captured_after(self, moment: datetime) -> list[str]:
        rows = self._session.run("threads_captured_after", after=micros(moment))
        return [row["thread"] for row in rows]

    def off_the_record(self, keys: Collection[str]) -> set[str]:
        """Those of the conversations that are."""
        rows = self._session.run("threads_off_the_record", keys=list(keys)) if keys else []
        return {row["key"] for row in rows}

    def related_to(self, conversation: str) -> list[str]:
        """The keys of those with this name, with their parents' and their subagents'."""
        rows = self._session.run("threads_of_family", family=_family(conversation))
        return [row["thread"] for row in rows]

    def _pending_in(self, keys: Collection[str]) -> Counter[Part]:
        return counted(self._session.run("pending_in_threads", threads=list(keys)) if keys else [])


def _row(key: str, thread: ConversationState) -> Row:
    return {
        "thread": key,
        "project": thread.project,
        "audience": thread.audience,
        "pending": thread.pending,
        "waiting_since": micros(thread.waiting_since) if thread.pending else None,
        "captured_at": micros(thread.captured_at),
        "family": _family(thread.conversation),
    }


def _family(conversation: str) -> str:
    return digest(conversation.partition(SUBAGENT)[0])
