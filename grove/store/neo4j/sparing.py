"""Spares a write most of its round trips. It holds the head, so nothing changes under it."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from grove.store.kinds import STORED_KINDS
from grove.store.neo4j.session import QUERIES, ROWS_AT_ONCE, Neo4jSession, Runner
from grove.store.protocol import Row

# The small writes that can wait: the label of each, and the fields that tell its rows apart.
_HELD = {
    "put_entry": ("GroveEntry", ("kind", "key")),
    "add_to_tally": ("GroveTally", ("name", "project", "audience")),
    "index_thread": ("GroveThreadIndex", ("thread",)),
}
_LISTS_OF_ONE_KIND = frozenset(
    {"entries_in_range", "last_entries_in_range", "weighty_entries", "entries_in_queue"}
)
_MOST_KNOWN = 10_000  # entries

QUERIES["write_held"] = [
    "\n".join(f"CALL () {{ {QUERIES[name][0].replace('$rows', f'${name}')} }}" for name in _HELD)
]


class SparingSession(Neo4jSession):
    """Remembers the entries that it has read or put, and sends its small writes together.

    A write is held until a query names its label, or until `send_held`.
    """

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self._held: dict[str, dict[tuple[str, ...], Row]] = {name: {} for name in _HELD}
        self._docs: dict[tuple[str, str], str | None] = {}  # by kind and key; None if absent
        self._empty_kinds: set[str] | None = None

    def run(self, query: str, /, **parameters: Any) -> list[Row]:
        if query == "entries_by_key":
            return self._entries_by_key(**parameters)
        if query in _LISTS_OF_ONE_KIND:
            if self._is_empty(parameters["kind"]):
                return []
            if any(kind == parameters["kind"] for kind, _ in self._held["put_entry"]):
                self.send_held()
            return super().run(query, **parameters)
        if any(self._held[name] for name in _writes_seen_by(query)):
            self.send_held()
        if "put_entry" in _writes_seen_by(query):  # it may change any entry
            self._docs.clear()
            self._empty_kinds = None if query != "delete_entry" else self._empty_kinds
        return super().run(query, **parameters)

    def run_each(self, query: str, rows: Sequence[Row], /) -> None:
        if query not in _HELD or len(rows) >= ROWS_AT_ONCE:
            super().run_each(query, rows)
            return
        for row in rows:
            self._hold(query, row)
        if (count := sum(map(len, self._held.values()))) >= ROWS_AT_ONCE:
            self.send_held()
            self._wrote(count)

    def send_held(self) -> None:
        if any(self._held.values()):
            rows = {name: list(held.values()) for name, held in self._held.items()}
            super().run("write_held", **rows)
            self._held = {name: {} for name in _HELD}
        if len(self._docs) > _MOST_KNOWN:
            self._docs.clear()

    def _hold(self, query: str, row: Row) -> None:
        held, key = self._held[query], tuple(row[field] for field in _HELD[query][1])
        if query == "add_to_tally" and key in held:
            row = {**row, "count": held[key]["count"] + row["count"]}
        held[key] = row
        if query == "put_entry":
            self._docs[row["kind"], row["key"]] = row["doc"]
            if self._empty_kinds:
                self._empty_kinds.discard(row["kind"])

    def _entries_by_key(self, kind: str, keys: list[str]) -> list[Row]:
        if len(self._docs) > _MOST_KNOWN:
            self.send_held()
        unknown = [key for key in keys if (kind, key) not in self._docs]
        if unknown and not self._is_empty(kind):
            rows = super().run("entries_by_key", kind=kind, keys=unknown)
            found = {row["key"]: row["doc"] for row in rows}
            self._docs.update({(kind, key): found.get(key) for key in unknown})
        return [{"key": key, "doc": doc} for key in keys if (doc := self._docs.get((kind, key)))]

    def _is_empty(self, kind: str) -> bool:
        """A write looks for tombstones, failures, merges and more, and most stores have none."""
        if self._empty_kinds is None:
            [row] = super().run("empty_kinds", kinds=list(STORED_KINDS))
            self._empty_kinds = set(row["kinds"]) - {kind for kind, _ in self._held["put_entry"]}
        return kind in self._empty_kinds


@cache
def _writes_seen_by(query: str) -> list[str]:
    """Those of the writes that can wait whose label the query names."""
    text = " ".join(QUERIES[query])
    return [name for name, (label, _) in _HELD.items() if label in text]
