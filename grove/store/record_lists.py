"""The table of lists: a projection of the records."""

from collections import Counter
from collections.abc import Collection, Mapping
from datetime import datetime

from grove.core.callers import Caller, readers_project
from grove.core.extracted import private_mark
from grove.core.record_lists import list_entries
from grove.core.records import Record
from grove.core.times import micros
from grove.store.protocol import Row, Session


class RecordLists:
    """The entries of the ordered lists, in one transaction."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def replace(self, records: Mapping[str, Record | None]) -> None:
        self._session.run_each("delete_list_entries", [{"record": record} for record in records])
        rows = [row for record in records.values() if record for row in _rows(record)]
        self._session.run_each("add_list_entry", rows)

    def page(
        self, caller: Caller, list_name: str, before: str, limit: int, unfaded_at: datetime | None
    ) -> dict[str, str]:
        """The ids that the caller may see, by their places, from the last one `before` down."""
        rows = self._session.run(
            "list_entries" if caller.scopes is None else "list_entries_in",
            list=list_name,
            projects=caller.scopes,
            marks=caller.marks,
            before=before,
            unfaded_at=unfaded_at and micros(unfaded_at),
            limit=limit,
        )
        return {row["place"]: row["record"] for row in rows}

    def sizes(self, caller: Caller, lists: Collection[str]) -> Counter[str]:
        rows = self._session.run(
            "count_list_entries" if caller.scopes is None else "count_list_entries_in",
            lists=list(lists),
            projects=caller.scopes,
            marks=caller.marks,
        )
        return Counter({row["list"]: row["count"] for row in rows})


def _rows(record: Record) -> list[Row]:
    mark = private_mark(record.id) if record.extracted else None  # one that is kept is everyone's
    return [
        {
            "list": entry.list_name,
            "project": readers_project(record.id),
            "place": f"{entry.order} {record.id}",
            "record": record.id,
            "mark": mark or "",
            "fades_at": entry.fades_at,
        }
        for entry in list_entries(record)
    ]
