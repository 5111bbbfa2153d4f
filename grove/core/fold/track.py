"""The values that one field takes over valid time."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from grove.core.fold.claims import Claim
from grove.core.values import Basis, stronger


@dataclass(slots=True, eq=False)
class Entry:
    """A value, from one valid time on."""

    valid: datetime
    value: Any
    claim: Claim
    basis: Basis  # the claim's, or that of a stronger repeat


@dataclass(frozen=True, slots=True)
class Stretch:
    """A run of entries that agree."""

    first: Entry
    basis: Basis
    until: datetime | None


def same(first: Any, second: Any) -> bool:
    """Equality in which true is not 1."""
    return bool(first == second) and isinstance(first, bool) == isinstance(second, bool)


class Track:
    """The values of one field, in order of valid time, with at most one for an instant."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []

    def at(self, moment: datetime) -> Entry | None:
        index = bisect_right(self.entries, moment, key=_valid)
        return self.entries[index - 1] if index else None

    def nearest(self, moment: datetime) -> Entry | None:
        """The entry in force, else the first to come."""
        return self.at(moment) or next(iter(self.entries), None)

    def since(self, moment: datetime) -> list[Entry]:
        return self.entries[bisect_left(self.entries, moment, key=_valid) :]

    def set(self, entry: Entry) -> None:
        index = bisect_left(self.entries, entry.valid, key=_valid)
        if index < len(self.entries) and self.entries[index].valid == entry.valid:
            self.entries[index] = entry
        else:
            self.entries.insert(index, entry)

    def remove(self, entry: Entry) -> None:
        del self.entries[bisect_left(self.entries, entry.valid, key=_valid)]

    def stretch(self, moment: datetime) -> Stretch | None:
        """The run in force. A repeat never lowers its basis."""
        after = bisect_right(self.entries, moment, key=_valid)
        if not after:
            return None
        start = after - 1
        value, basis = self.entries[start].value, self.entries[start].basis
        while start and same(self.entries[start - 1].value, value):
            start -= 1
            basis = stronger(basis, self.entries[start].basis)
        changes = (entry.valid for entry in self.entries[after:] if not same(entry.value, value))
        return Stretch(self.entries[start], basis, next(changes, None))

    def changes(self) -> list[tuple[datetime, Any]]:
        kept: list[tuple[datetime, Any]] = []
        for entry in self.entries:
            if not kept or not same(kept[-1][1], entry.value):
                kept.append((entry.valid, entry.value))
        return kept


def _valid(entry: Entry) -> datetime:
    return entry.valid
