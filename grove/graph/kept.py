"""The private extracted records that their owners have kept, which the whole project may read."""

from collections.abc import Iterator
from collections.abc import Set as AbstractSet
from dataclasses import replace
from functools import cached_property

from grove.core.callers import Caller
from grove.store import Store


def seeing_kept(store: Store, caller: Caller) -> Caller:
    """The caller, for one request. Without this it sees no record of another's private turns."""
    return replace(caller, kept=_KeptRecords(store))


class _KeptRecords(AbstractSet[str]):
    """Loaded on first use, which in a store of one person never comes."""

    def __init__(self, store: Store) -> None:
        self._store = store

    @cached_property
    def _ids(self) -> set[str]:
        with self._store.read() as tx:
            return tx.projections.kept_records()

    def __contains__(self, record: object) -> bool:
        return record in self._ids

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)
