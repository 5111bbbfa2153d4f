"""One daemon at a time runs a phase, and one that lost its lease cannot commit."""

import os
import socket
import threading
from datetime import datetime, timedelta
from pathlib import Path

from grove.core.errors import GroveError, LeaseLost
from grove.core.logging import log
from grove.core.times import Instant, has_come
from grove.core.values import Value
from grove.local.home import is_alive
from grove.store import Store, StoredKind, Tx


class Holding(Value):
    holder: str  # new for each acquisition
    machine: str
    pid: int
    since: Instant
    expires: Instant
    renewed_at: Instant | None = None

    def is_running(self, now: datetime) -> bool:
        return not has_come(self.expires, self.renewed_at or self.since, now)


LEASES = StoredKind("lease", Holding, exported=False, forget=None)


class Lease:
    """The right to run one phase, which lapses unless its holder renews it."""

    def __init__(self, store: Store, name: str, seconds: float) -> None:
        self._store = store
        self._name = name
        self._seconds = seconds
        self._holder = os.urandom(8).hex()
        self._released = threading.Event()

    def acquire(self) -> bool:
        with self._store.write() as tx:
            held = LEASES.on(tx.session).get(self._name)
            if held and held.is_running(tx.now) and not _has_died(held):
                return False
            self._extend(tx, since=tx.now)
        threading.Thread(target=self._keep, name=f"lease-{self._name}", daemon=True).start()
        return True

    def check(self, tx: Tx) -> Holding:
        """Call it in the write transaction, where nobody else can take the lease."""
        held = LEASES.on(tx.session).get(self._name)
        if held is None or held.holder != self._holder:
            raise LeaseLost(f"Another daemon has taken over the {self._name} phase.")
        return held

    def release(self) -> None:
        self._released.set()
        try:
            with self._store.write() as tx:
                self.check(tx)
                LEASES.on(tx.session).delete(self._name)
        except GroveError as error:
            log.debug("lease_not_released", phase=self._name, error=str(error))  # it will expire

    def _extend(self, tx: Tx, since: datetime) -> None:
        expires = tx.now + timedelta(seconds=self._seconds)
        holding = Holding(
            holder=self._holder,
            machine=_machine(),
            pid=os.getpid(),
            since=since,
            expires=expires,
            renewed_at=tx.now,
        )
        LEASES.on(tx.session).put(self._name, holding)

    def _keep(self) -> None:
        while not self._released.wait(self._seconds / 3):
            try:
                with self._store.write() as tx:
                    self._extend(tx, self.check(tx).since)
            except LeaseLost:
                return
            except GroveError as error:
                log.warning("lease_not_renewed", phase=self._name, error=str(error))


def _has_died(held: Holding) -> bool:
    """After a crash, a restart on the same machine need not wait for the lease to run out."""
    return held.machine == _machine() and not is_alive(held.pid)


def _machine() -> str:
    """Process ids can be compared only within one host and one container."""
    try:
        return f"{socket.gethostname()} {Path('/proc/self/ns/pid').readlink()}"
    except OSError:
        return socket.gethostname()
