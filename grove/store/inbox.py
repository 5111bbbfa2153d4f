"""The table of open proposals and disputes: a projection of the fold."""

import json
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from grove.core.callers import readers_project
from grove.core.extracted import private_mark
from grove.core.records import InboxItem
from grove.store.protocol import Row, Session


class Visibility(NamedTuple):
    """What a reader must be allowed, to see an item."""

    projects: tuple[str, ...]
    marks: tuple[str, ...]  # of the private records that it names

    @classmethod
    def of(cls, item: InboxItem) -> "Visibility":
        projects = {item.project, *map(readers_project, item.records)}
        marks = set(filter(None, map(private_mark, item.records)))
        return cls(tuple(sorted(projects)), tuple(sorted(marks)))


class InboxItems:
    """The open items, in one transaction. It filters by no caller."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def replace(self, items: Mapping[str, Sequence[InboxItem]]) -> None:
        """`items` gives all the open items of each subject that it names."""
        self._session.run_each("delete_inbox_items", [{"subject": subject} for subject in items])
        rows = [_row(item) for of_subject in items.values() for item in of_subject]
        self._session.run_each("add_inbox_item", rows)

    def get(self, item: str) -> InboxItem | None:
        rows = self._session.run("inbox_item", id=item)
        return InboxItem.model_validate_json(rows[0]["doc"]) if rows else None

    def page(self, visibilities: Collection[Visibility], after: str, limit: int) -> list[InboxItem]:
        """Those of the visibilities with a place after `after`, oldest first."""
        given = {
            "visibilities": list(map(json.dumps, visibilities)),
            "after": after,
            "limit": limit,
        }
        rows = self._session.run("inbox", **given) if visibilities else []
        return [InboxItem.model_validate_json(row["doc"]) for row in rows]

    def counts(self) -> dict[Visibility, int]:
        rows = self._session.run("inbox_visibilities")
        return {
            Visibility(*map(tuple, json.loads(row["visibility"]))): row["count"] for row in rows
        }

    def subjects(self) -> list[str]:
        return [row["subject"] for row in self._session.run("inbox_subjects")]


def _row(item: InboxItem) -> Row:
    return {
        "id": item.id,
        "subject": item.subject,
        "place": item.place,
        "visibility": json.dumps(Visibility.of(item)),
        "doc": item.model_dump_json(),
    }
