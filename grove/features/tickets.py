"""Single-use tickets, which a browser trades for a stand-in token."""

import secrets
import threading
from datetime import datetime

from grove.core.callers import Caller
from grove.core.errors import Unauthorized


class Tickets:
    """They are kept in memory alone, so they die with the daemon."""

    def __init__(self) -> None:
        self._waiting: dict[str, tuple[Caller, datetime]] = {}
        self._lock = threading.Lock()

    def issue(self, caller: Caller, now: datetime, expires: datetime) -> str:
        ticket = secrets.token_urlsafe(24)
        with self._lock:
            self._waiting = {key: held for key, held in self._waiting.items() if held[1] > now}
            self._waiting[ticket] = caller, expires
        return ticket

    def redeem(self, ticket: str, now: datetime) -> Caller:
        with self._lock:
            held = self._waiting.pop(ticket, None)
        if held is None or held[1] <= now:
            raise Unauthorized("That link was used already, or has expired. Run `grove view`.")
        return held[0]
