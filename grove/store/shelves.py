"""The table of shelves: a projection of the records."""

from collections import Counter
from collections.abc import Collection, Mapping
from datetime import datetime

from grove.core.callers import Caller, readers_project
from grove.core.extracted import private_mark
from grove.core.records import Record
from grove.core.shelves import placings
from grove.core.times import micros
from grove.store.protocol import Row, Session


class Shelves:
    def __init__(self, session: Session) -> None:
        self._session = session

    def replace(self, records: Mapping[str, Record | None]) -> None:
        self._session.run_each("delete_list_entries", [{"record": record} for record in records])
        rows = [row for record in records.values() if record for row in _rows(record)]
        self._session.run_each("add_list_entry", rows)

    def page(
        self, caller: Caller, shelf: str, before: str, limit: int, unfaded_at: datetime | None
    ) -> dict[str, str]:
        """The ids that the caller may see, by their places, from the last one `before` down."""
        rows = self._session.run(
            "list_entries" if caller.scopes is None else "list_entries_in",
            list=shelf,
            projects=caller.scopes,
            marks=caller.marks,
            before=before,
            unfaded_at=unfaded_at and micros(unfaded_at),
            limit=limit,
        )
        return {row["place"]: row["record"] for row in rows}

    def sizes(self, caller: Caller, shelves: Collection[str]) -> Counter[str]:
        rows = self._session.run(
            "count_list_entries" if caller.scopes is None else "count_list_entries_in",
            lists=list(shelves),
            projects=caller.scopes,
            marks=caller.marks,
        )
        return Counter({row["list"]: row["count"] for row in rows})


def _rows(record: Record) -> list[Row]:
    mark = private_mark(record.id) if record.extracted else None  # one that is kept is everyone's
    return [
        {
            "list": placing.shelf,
            "project": readers_project(record.id),
            "place": f"{placing.order} {record.id}",
            "record": record.id,
            "mark": mark or "",
            "fades_at": placing.fades_at,
        }
        for placing in placings(record)
    ]
