"""Small keyed documents: cursors, failures, leases, tokens and the like."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import BaseModel

from grove.store.protocol import Session

T = TypeVar("T", bound=BaseModel)
ALL = 2**31 - 1
_LAST_KEY = "\U0010ffff"


@dataclass(frozen=True)
class StoredKind(Generic[T]):
    """A kind of document. `weight` is indexed: it says how much work a document stands for."""

    kind: str
    model: type[T]
    weight: Callable[[T], int] = lambda _: 0

    def on(self, session: Session) -> "Entries[T]":
        return Entries(self, session)


class Entries(Generic[T]):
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
        return self._load(query, low=prefix, high=prefix + _LAST_KEY, limit=last or ALL)

    def all(self, prefix: str = "") -> list[T]:
        return list(self.items(prefix).values())

    def with_pending(self) -> list[T]:
        return list(self._load("weighty_entries").values())

    def total_pending(self) -> int:
        return int(self._session.run("total_weight", kind=self._kind.kind)[0]["weight"])

    def put(self, key: str, value: T) -> None:
        self.put_many({key: value})

    def put_many(self, values: Mapping[str, T]) -> None:
        kind, weight = self._kind.kind, self._kind.weight
        rows = [
            {"kind": kind, "key": key, "weight": weight(value), "doc": value.model_dump_json()}
            for key, value in values.items()
        ]
        self._session.run_each("put_entry", rows)

    def delete(self, *keys: str) -> None:
        self._session.run_each("delete_entry", [{"kind": self._kind.kind, "key": k} for k in keys])

    def _load(self, query: str, **parameters: object) -> dict[str, T]:
        rows = self._session.run(query, kind=self._kind.kind, **parameters)
        return {row["key"]: self._kind.model.model_validate_json(row["doc"]) for row in rows}
