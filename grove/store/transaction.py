"""The store as the rest of Grove sees it: transactions, each with a head and typed tables."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from grove.core.errors import RestoreUnderWay, StoreUnavailable
from grove.core.settings import Settings
from grove.core.times import CLOCK_SLACK, Clock, from_micros, micros
from grove.store.basic_kinds import CORRECTIONS, FAILURES, PROJECTS, CorrectionCount
from grove.store.conversations import Conversations
from grove.store.ledger import Receipts, Revisions
from grove.store.merges import Merges
from grove.store.projections import Projections
from grove.store.protocol import Backend, Session
from grove.store.search import Search
from grove.store.threads import Threads
from grove.store.turns import Turns
from grove.store.write_queue import FILLING


@dataclass(frozen=True, slots=True)
class Head:
    recorded_at: int  # of the last commit, in microseconds
    seq: int  # of the last turn
    epoch: int  # counts the times that history changed (forget, restore), for caches to notice


class Tx:
    """One transaction: a typed way to each table, and the head that writers lock."""

    def __init__(self, session: Session, clock: Clock, *, writing: bool) -> None:
        self.session = session
        self.turns = Turns(session)
        self.revisions = Revisions(session)
        self.receipts = Receipts(session)
        self.projections = Projections(session)
        self.conversations = Conversations(session)
        self.search = Search(session)
        self.failures = FAILURES.on(session)
        self.projects = PROJECTS.on(session)
        self.merges = Merges(session)
        self.threads = Threads(session)
        self._clock = clock
        self._writing = writing

    @cached_property
    def head(self) -> Head:
        rows = self.session.run("lock_head" if self._writing else "head")
        if not rows:
            raise StoreUnavailable(
                "The store was emptied while Grove had it open, so nothing more is stored. "
                "Restart Grove, and `grove restore` the latest export."
            )
        row = rows[0]
        if row["filling"]:
            raise RestoreUnderWay(FILLING)
        return Head(row["recorded_at"], row["seq"], row["epoch"])

    @property
    def now(self) -> datetime:
        """For what is said, valid or due. It follows a mended clock, as recorded time cannot."""
        clock, recorded = self._clock(), from_micros(self.head.recorded_at)
        return recorded if clock < recorded <= clock + CLOCK_SLACK else clock

    @property
    def recorded_until(self) -> datetime:
        """No commit has a later recorded time."""
        return max(self._clock(), from_micros(self.head.recorded_at))

    def next_stamp(self) -> datetime:
        """A recorded time that is later than every other."""
        moment = max(micros(self._clock()), self.head.recorded_at + 1)
        self.head = replace(self.head, recorded_at=moment)
        return from_micros(moment)

    def take_seqs(self, count: int) -> range:
        first = self.head.seq + 1
        self.head = replace(self.head, seq=self.head.seq + count)
        return range(first, first + count)

    def rewrote_history(self) -> None:
        self.head = replace(self.head, epoch=self.head.epoch + 1)

    def corrected_turns(self) -> None:
        """Caches notice it as they do any rewriting, but it is not among `rewrites`."""
        self.rewrote_history()
        CORRECTIONS.on(self.session).put("turns", CorrectionCount(count=self._corrections() + 1))

    def rewrites(self) -> int:
        """It changes when something is forgotten or restored."""
        return self.head.epoch - self._corrections()

    def _corrections(self) -> int:
        return (CORRECTIONS.on(self.session).get("turns") or CorrectionCount()).count


class Store:
    """The open database, which gives out transactions."""

    def __init__(self, backend: Backend, clock: Clock) -> None:
        self.backend = backend
        self.clock = clock

    @contextmanager
    def read(self, *, long: bool = False) -> Iterator[Tx]:
        with self.backend.read(long=long) as session:
            tx = Tx(session, self.clock, writing=False)
            # The head refuses a reader while a restore fills the store, which may begin meanwhile.
            may_be_filled = not self.backend.has_snapshots and not tx.head.seq
            yield tx
            if may_be_filled:
                _ = Tx(session, self.clock, writing=False).head

    @contextmanager
    def write(self, *, long: bool = False) -> Iterator[Tx]:
        """Writers take turns on the head, so what one reads still holds when it commits."""
        with self.backend.write(long=long) as session:
            tx = Tx(session, self.clock, writing=True)
            before = tx.head
            yield tx
            if (head := tx.head) != before:
                session.run(
                    "set_head", recorded_at=head.recorded_at, seq=head.seq, epoch=head.epoch
                )

    def close(self) -> None:
        self.backend.close()


def open_store(settings: Settings, clock: Clock) -> Store:
    """Opens the store that the settings name, and migrates it."""
    if settings.store.uri:
        from grove.store.neo4j import Neo4jBackend

        return Store(Neo4jBackend(settings.store), clock)
    from grove.store.sqlite import SqliteBackend

    return Store(SqliteBackend(settings.home / "grove.db", settings.store), clock)
