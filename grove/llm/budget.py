"""The daily token budget, kept in the store so that it survives restarts and spans daemons."""

from dataclasses import dataclass
from datetime import timedelta

from grove.core.errors import ModelOutage
from grove.core.settings import Settings
from grove.core.times import start_of
from grove.core.values import Value
from grove.store import Store, StoredKind, Tx
from grove.store.write_queue import see_the_request_through


class Usage(Value):
    tokens: int = 0
    calls: int = 0


USAGE = StoredKind("usage", Usage, forget=None)


@dataclass(slots=True)
class TokenUsage:
    """What one run or one question has spent."""

    model: str | None = None
    tokens: int = 0
    calls: int = 0


class Budget:
    """Counts each day's tokens, and refuses a call once they are spent."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self.daily_tokens = settings.model.daily_tokens
        self._store = store
        self._zone = settings.zone

    def today(self, tx: Tx) -> Usage:
        return USAGE.on(tx.session).get(self._day(tx)) or Usage()

    def reserve(self, estimate: int) -> str:
        """Charges before the call, so that a crash is paid for. Returns the day charged."""
        with self._store.write() as tx:
            usage, day = self.today(tx), self._day(tx)
            if usage.tokens >= self.daily_tokens:
                tomorrow = start_of(
                    tx.now.astimezone(self._zone).date() + timedelta(days=1), self._zone
                )
                raise ModelOutage(
                    f"The daily budget is spent: {usage.tokens:,} of {self.daily_tokens:,} tokens.",
                    "Work resumes at midnight, or when GROVE_MODEL__DAILY_TOKENS is raised.",
                    (tomorrow - tx.now).total_seconds(),
                )
            USAGE.on(tx.session).put(
                day, Usage(tokens=usage.tokens + estimate, calls=usage.calls + 1)
            )
        see_the_request_through()
        return day

    def adjust(self, day: str, tokens: int) -> None:
        with self._store.write() as tx:
            usage = USAGE.on(tx.session).get(day) or Usage()
            USAGE.on(tx.session).put(day, Usage(tokens=usage.tokens + tokens, calls=usage.calls))

    def _day(self, tx: Tx) -> str:
        return tx.now.astimezone(self._zone).date().isoformat()
