"""The append-only tables: revisions and receipts."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import islice

from grove.core.changes import Receipt
from grove.core.revisions import Revision
from grove.core.times import micros
from grove.core.values import Value
from grove.store.mentions import Mention, Mentions
from grove.store.protocol import Row, Session

_PAGE = 2_000
_DAWN = -(2**62)
_UNCHECKED = ""  # what a quote mentions if it was found in no turn


class Revisions:
    """Every record's and link's revisions, in one transaction."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._mentions = Mentions(session, "revisions")

    def add(self, revisions: Sequence[Revision]) -> None:
        self._session.run_each("add_revision", [_revision_row(r) for r in revisions])
        self._mentions.add(_in_revisions(revisions))

    def delete(self, revisions: Sequence[Revision]) -> None:
        self._mentions.delete(_in_revisions(revisions))
        rows = [{"subject": r.subject, "revision": r.revision} for r in revisions]
        self._session.run_each("delete_revision", rows)

    def of(self, subjects: Collection[str]) -> dict[str, list[Revision]]:
        """Each subject's revisions, oldest first; an empty list if it has none."""
        found: dict[str, list[Revision]] = {subject: [] for subject in subjects}
        for row in self._session.run("revisions_of", subjects=list(found)) if found else []:
            revision = Revision.model_validate_json(row["doc"])
            found[revision.subject].append(revision)
        return found

    def mentioning(self, names: Collection[str]) -> set[str]:
        """The subjects that cite one of these turns or records, or name it as their successor."""
        return self._mentions.holders(names)

    def with_unchecked_quotes(self) -> set[str]:
        return self._mentions.holders([_UNCHECKED])

    def slots_touching(self, records: Collection[str]) -> set[str]:
        rows = self._session.run("slots_touching", records=list(records)) if records else []
        return {row["subject"] for row in rows}

    def contradictions_touching(self, records: Collection[str]) -> set[str]:
        """Finds `contradicts` slots without loading the rest of a record's links."""
        query = "contradictions_touching"
        rows = self._session.run(query, records=list(records)) if records else []
        return {row["subject"] for row in rows}

    def merges_into(self, records: Collection[str]) -> list[tuple[str, str]]:
        """Each `same_as` slot that ever named one of the records as survivor, with that record."""
        rows = self._session.run("merges_into", records=list(records)) if records else []
        return [(row["subject"], row["target"]) for row in rows]

    def last_time(self) -> int | None:
        """With the head's epoch, it tells whether any record or link has been written since."""
        return next((row["recorded_at"] for row in self._session.run("last_revision_time")), None)

    def times_between(self, first: int, last: int) -> set[int]:
        """The recorded times of the commits that wrote any, with both ends."""
        rows = self._session.run("revision_times", first=first, last=last)
        return {row["recorded_at"] for row in rows}

    def scan(self, after: datetime | None = None) -> Iterator[Revision]:
        """All that was recorded after a time, in recorded order."""
        for row in _by_recorded_time(self._session, "revisions_between", after):
            yield Revision.model_validate_json(row["doc"])


class StoredReceipt(Value):
    receipt: Receipt
    operation: str | None = None  # the operation id, hashed with its owner
    payload: str | None = None  # a hash, which tells a retry from a reuse


class Receipts:
    """The receipts of all writes, in one transaction."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._mentions = Mentions(session, "receipts")

    def add(self, receipts: Sequence[StoredReceipt]) -> None:
        self._session.run_each("put_receipt", [_receipt_row(stored) for stored in receipts])
        self._mentions.add(_in_receipts(receipts))

    def replace(self, receipts: Sequence[StoredReceipt]) -> None:
        """Those that are stored. Only forgetting does it."""
        new = {stored.receipt.id: stored for stored in receipts}
        old = self.by_id(new)
        self._mentions.delete(_in_receipts(old))
        self.add([new[stored.receipt.id] for stored in old])

    def by_id(self, ids: Collection[str]) -> list[StoredReceipt]:
        return self._load("receipts_among", ids=list(ids), operations=[]) if ids else []

    def mentioning(self, subjects: Collection[str]) -> set[str]:
        """The ids of those with an item that is about one of the subjects, or names it."""
        return self._mentions.holders(subjects)

    def for_operation(self, operation: str) -> StoredReceipt | None:
        return next(iter(self._load("receipt_for_operation", operation=operation)), None)

    def get(self, receipt: str) -> StoredReceipt | None:
        return next(iter(self._load("receipt_by_id", id=receipt)), None)

    def latest(self, projects: list[str] | None, limit: int) -> list[Receipt]:
        query = "latest_receipts" if projects is None else "latest_receipts_in"
        return [stored.receipt for stored in self._load(query, projects=projects, limit=limit)]

    def scan(self, after: datetime | None = None) -> Iterator[StoredReceipt]:
        for row in _by_recorded_time(self._session, "receipts_between", after):
            yield StoredReceipt.model_validate_json(row["doc"])

    def _load(self, query: str, **parameters: object) -> list[StoredReceipt]:
        rows = self._session.run(query, **parameters)
        return [StoredReceipt.model_validate_json(row["doc"]) for row in rows]


def index_mentions(session: Session) -> None:
    """Makes the index afresh."""
    session.run("clear_mentions")
    revisions, receipts = Revisions(session).scan(), Receipts(session).scan()
    while some_revisions := list(islice(revisions, _PAGE)):
        Mentions(session, "revisions").add(_in_revisions(some_revisions))
    while some_receipts := list(islice(receipts, _PAGE)):
        Mentions(session, "receipts").add(_in_receipts(some_receipts))


def ids_in(reason: str | None) -> set[str]:
    """The words of a receipt's reason that may be ids of records or links."""
    return {word.strip("'\";,") for word in (reason or "").split() if ":" in word}


def _in_revisions(revisions: Iterable[Revision]) -> Iterator[Mention]:
    for revision in revisions:
        named = [revision.fields.get("by"), *(item.locator for item in revision.evidence)]
        names = [name for name in named if name]
        if any(item.quote and not item.checked for item in revision.evidence):
            names.append(_UNCHECKED)
        yield from (Mention(name, revision.subject, revision.revision) for name in names)


def _in_receipts(receipts: Iterable[StoredReceipt]) -> Iterator[Mention]:
    for stored in receipts:
        for item in stored.receipt.items:
            names = filter(None, [item.record, *ids_in(item.reason)])
            yield from (Mention(name, stored.receipt.id) for name in names)


def _by_recorded_time(session: Session, query: str, after: datetime | None) -> Iterator[Row]:
    """Pages end between commits, since the rows of one commit share their time."""
    low = micros(after) if after else _DAWN
    while (high := session.run(f"{query}_page_end", low=low, limit=_PAGE)[0]["high"]) is not None:
        yield from session.run(query, low=low, high=high)
        low = high


def _revision_row(revision: Revision) -> Row:
    return {
        "subject": revision.subject,
        "revision": revision.revision,
        "recorded_at": micros(revision.recorded_at),
        "source": revision.fields.get("from"),
        "target": revision.fields.get("to"),
        "doc": revision.model_dump_json(exclude_defaults=True),
    }


def _receipt_row(stored: StoredReceipt) -> Row:
    return {
        "id": stored.receipt.id,
        "operation": stored.operation,
        "project": stored.receipt.project,
        "recorded_at": micros(stored.receipt.recorded_at),
        "doc": stored.model_dump_json(),
    }
