"""The registry of stored kinds: small keyed documents such as cursors, failures and tokens.

Declaring a `StoredKind` registers it. Export, restore, forgetting and pruning each loop over
`STORED_KINDS`, and know no kind by a list of their own.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import KW_ONLY, dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pydantic import BaseModel

from grove.store.policies import Forgetting, Restoring, add_if_missing, drop_if_mentioned
from grove.store.protocol import Session

if TYPE_CHECKING:
    from grove.store.transaction import Tx

T = TypeVar("T", bound=BaseModel)
ALL = 2**31 - 1
LAST_KEY = "\U0010ffff"

STORED_KINDS: dict[str, "StoredKind[Any]"] = {}


@dataclass(frozen=True)
class OwnedFiles(Generic[T]):
    """The files in one folder of the home. Each stays for as long as a document names it."""

    folder: str
    name_of: Callable[[T], str]
    # Makes documents for the given files, which have none. An earlier release kept none.
    adopt: Callable[["Tx", list[Path]], None]


@dataclass(frozen=True)
class StoredKind(Generic[T]):
    """A kind of document, and what becomes of it in an export, a restore and a forgetting."""

    kind: str
    model: type[T]
    weight: Callable[[T], int] = lambda _: 0  # how much work a document stands for; indexed
    _: KW_ONLY
    # Where a document stands in the kind's queue, or None if it does not wait; indexed.
    place: Callable[[T], str | None] = lambda _: None
    # False if it belongs to one store or one process, and is made again where it is needed.
    exported: bool = True
    # From the store's own document and the export's, what a restore stores; None for no change.
    merge: Callable[[Restoring, T | None, T], T | None] = add_if_missing
    # What stays of a document, if anything. No function for a kind that holds nobody's text.
    forget: Callable[[Forgetting, T], T | None] | None = drop_if_mentioned
    # Whether a document has outlived its use at a given time, so that cleanup may prune it.
    is_expired: Callable[[T, datetime], bool] | None = None
    files: OwnedFiles[T] | None = None

    def __post_init__(self) -> None:
        if STORED_KINDS.setdefault(self.kind, self) is not self:
            raise ValueError(f"The stored kind {self.kind!r} is declared twice.")

    def on(self, session: Session) -> "StoredEntries[T]":
        return StoredEntries(self, session)


class StoredEntries(Generic[T]):
    """The documents of one kind, in one transaction."""

    def __init__(self, kind: StoredKind[T], session: Session) -> None:
        self._kind = kind
        self._session = session

    def get(self, key: str) -> T | None:
        return self.get_many([key]).get(key)

    def get_many(self, keys: Collection[str]) -> dict[str, T]:
        return self._load("entries_by_key", keys=list(keys)) if keys else {}

    def items(self, prefix: str = "", *, last: int | None = None) -> dict[str, T]:
        """In key order; with `last`, only that many from the end, in reverse."""
        query = "entries_in_range" if last is None else "last_entries_in_range"
        return self._load(query, low=prefix, high=prefix + LAST_KEY, limit=last or ALL)

    def all(self, prefix: str = "") -> list[T]:
        return list(self.items(prefix).values())

    def with_pending(self) -> list[T]:
        return list(self._load("weighty_entries").values())

    def in_queue(self, low: str, high: str, limit: int) -> list[T]:
        """The first with a place from `low` up to, but not at, `high`."""
        return list(self._load("entries_in_queue", low=low, high=high, limit=limit).values())

    def last_in_queue(self, low: str, high: str) -> T | None:
        return next(iter(self._load("last_entry_in_queue", low=low, high=high).values()), None)

    def total_pending(self) -> int:
        return int(self._session.run("total_weight", kind=self._kind.kind)[0]["weight"])

    def put(self, key: str, value: T) -> None:
        self.put_many({key: value})

    def put_many(self, values: Mapping[str, T]) -> None:
        rows = [
            {
                "kind": self._kind.kind,
                "key": key,
                "weight": self._kind.weight(value),
                "place": self._kind.place(value),
                "doc": value.model_dump_json(),
            }
            for key, value in values.items()
        ]
        self._session.run_each("put_entry", rows)

    def delete(self, *keys: str) -> None:
        self._session.run_each("delete_entry", [{"kind": self._kind.kind, "key": k} for k in keys])

    def _load(self, query: str, **parameters: object) -> dict[str, T]:
        rows = self._session.run(query, kind=self._kind.kind, **parameters)
        return {row["key"]: self._kind.model.model_validate_json(row["doc"]) for row in rows}
