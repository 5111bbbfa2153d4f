"""The tables that the fold can rebuild: present records, links, names, citations, the inbox."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from grove.core.extracted import private_mark
from grove.core.ids import RecordId
from grove.core.records import InboxItem, Link, Record
from grove.core.times import from_micros, micros
from grove.store.browsing import browsed_record
from grove.store.inbox import InboxItems
from grove.store.protocol import Row, Session
from grove.store.record_lists import RecordLists

NameKind = Literal["key", "alias", "title"]


@dataclass(frozen=True, slots=True)
class Present:
    """A record as of its last projection."""

    id: str
    record: Record | None  # None while it has not begun
    refresh_at: datetime | None  # when the passing of time alone will change it

    def fresh_at(self, now: datetime) -> bool:
        return self.refresh_at is None or now < self.refresh_at


class Name(NamedTuple):
    name: str  # canonical
    kind: NameKind
    record: str


class Projections:
    """The present state of the graph, in one transaction."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.inbox = InboxItems(session)
        self.lists = RecordLists(session)

    def put_records(self, records: Sequence[Present]) -> None:
        self._session.run_each("put_record", [_record_row(present) for present in records])
        self.lists.replace({present.id: present.record for present in records})

    def delete_records(self, ids: Collection[str]) -> None:
        self._session.run_each("delete_record", [{"id": record} for record in ids])

    def records(self, ids: Collection[str]) -> list[Present]:
        return self._records("records_by_id", ids=list(ids)) if ids else []

    def record_ids(
        self,
        projects: list[str] | None,
        type: str | None = None,
        after: str = "",
        limit: int = 2**31 - 1,
    ) -> list[str]:
        """In id order. `projects` must list the shared scope, "", if that is wanted."""
        rows = self._session.run(
            "record_ids", projects=projects, type=type, after=after, limit=limit
        )
        return [row["id"] for row in rows]

    def ids_around(self, record: str, each_side: int) -> list[str]:
        """Those that sort next to it, in any project."""
        rows = self._session.run("record_ids_around", id=record, each_side=each_side)
        return sorted(row["id"] for row in rows)

    def least_visited(self, limit: int) -> list[str]:
        """The records that cleanup has left alone the longest, new ones first."""
        return [row["id"] for row in self._session.run("least_visited_records", limit=limit)]

    def note_visit(self, ids: Iterable[str], at: datetime) -> None:
        self._session.run_each("note_visit", [{"id": record, "at": micros(at)} for record in ids])

    def due_for_refresh(self, now: datetime) -> list[str]:
        return [row["id"] for row in self._session.run("records_to_refresh", now=micros(now))]

    def count_records(self) -> int:
        return int(self._session.run("count_records")[0]["count"])

    def kept_records(self) -> set[str]:
        """Those of private turns that their owners have kept."""
        return {row["id"] for row in self._session.run("kept_records")}

    def replace_citations(self, cited: Mapping[str, Collection[str]]) -> None:
        """`cited` gives all the turns that each of its records cites."""
        self._session.run_each("delete_citations", [{"record": record} for record in cited])
        rows = [{"turn": turn, "record": record} for record in cited for turn in cited[record]]
        self._session.run_each("add_citation", rows)

    def citing(self, turns: Collection[str]) -> list[str]:
        """The records that cite any of the turns, in any revision."""
        rows = self._session.run("records_citing", turns=list(turns)) if turns else []
        return [row["record"] for row in rows]

    def resting_on(self, thread: str) -> list[str]:
        """The records that cite any turn of a conversation."""
        return [row["record"] for row in self._session.run("records_resting_on", thread=thread)]

    def replace_links(self, cleared: Iterable[tuple[str, str, str]], links: Iterable[Link]) -> None:
        """`cleared` gives each (slot, from, to) that may have had a link before."""
        rows = [{"slot": slot, "source": source, "target": to} for slot, source, to in cleared]
        self._session.run_each("delete_links", rows)
        self._session.run_each("add_link", [_link_row(link) for link in links])

    def links(self, records: Collection[str]) -> list[Link]:
        """Every stretch of every link that touches one of the records."""
        rows = self._session.run("links_touching", records=list(records)) if records else []
        return [Link.model_validate_json(row["doc"]) for row in rows]

    def links_by_direction(
        self, records: Collection[str], outgoing: list[str], incoming: list[str]
    ) -> list[Link]:
        """Only those that leave the records by some verbs, or reach them by others."""
        rows = self._session.run(
            "links_by_direction", records=list(records), outgoing=outgoing, incoming=incoming
        )
        return [Link.model_validate_json(row["doc"]) for row in rows]

    def hubs(self, records: Collection[str], most: int) -> set[str]:
        """Those of the records that may have more than `most` links in one direction."""
        rows = self._session.run("hubs_among", records=list(records), most=most) if records else []
        return {row["id"] for row in rows}

    def latest_links(
        self, record: str, verbs: list[str], projects: list[str] | None, now: datetime, limit: int
    ) -> list[Link]:
        """For each verb and direction, the latest links that hold and lead into the projects."""
        given = {"verbs": verbs, "projects": projects, "now": micros(now), "limit": limit}
        rows = self._session.run("latest_links", record=record, **given)
        return [Link.model_validate_json(row["doc"]) for row in rows]

    def count_links(self, now: datetime, among: list[str] | None = None) -> int:
        """Those that hold, in all or between some records."""
        query = "count_links" if among is None else "count_links_among"
        return int(self._session.run(query, now=micros(now), records=among)[0]["count"])

    def replace_names(self, records: Collection[str], names: Iterable[Name]) -> None:
        self._session.run_each("delete_names", [{"record": record} for record in records])
        self._session.run_each("add_name", [name._asdict() for name in names])

    def named(self, names: Collection[str]) -> list[Name]:
        rows = self._session.run("records_named", names=list(names)) if names else []
        return [Name(row["name"], row["kind"], row["record"]) for row in rows]

    def replace_inbox(self, items: Mapping[str, Sequence[InboxItem]]) -> None:
        self.inbox.replace(items)

    def clear(self) -> None:
        self._session.run("clear_projections")

    def _records(self, query: str, **parameters: object) -> list[Present]:
        return [
            Present(
                row["id"],
                Record.model_validate_json(row["doc"]) if row["doc"] else None,
                None if row["refresh_at"] is None else from_micros(row["refresh_at"]),
            )
            for row in self._session.run(query, **parameters)
        ]


def _optional_micros(moment: datetime | None) -> int | None:
    return None if moment is None else micros(moment)


def _record_row(present: Present) -> Row:
    parts, record = RecordId.split(present.id), present.record
    shown = ("title", "body", "status", "basis", "standing", "active")
    times = ("valid_from", "valid_to", "recorded_at")
    kept = record is not None and not record.extracted and private_mark(present.id) is not None
    return {
        "id": present.id,
        "project": parts.project,
        "type": parts.type,
        "label": parts.type.title().replace("_", ""),
        "refresh_at": _optional_micros(present.refresh_at),
        "kept": kept or None,
        "doc": record.model_dump_json(exclude_defaults=True) if record else None,
        **{name: getattr(record, name, None) for name in shown},
        **{name: _optional_micros(getattr(record, name, None)) for name in times},
        **browsed_record(record),
    }


def _link_row(link: Link) -> Row:
    return {
        "slot": link.id,
        "source": link.from_,
        "verb": link.verb,
        "target": link.to,
        "valid_from": micros(link.valid_from),
        "valid_to": _optional_micros(link.valid_to),
        "basis": link.basis.value,
        "standing": link.standing.value,
        "doc": link.model_dump_json(exclude_defaults=True),
    }
