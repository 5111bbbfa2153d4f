"""What an erasure leaves in receipts, small documents and their files.

Finding it may take a search, so it is noted with the erasure and cleared afterwards.
"""

import uuid
from collections.abc import Collection, Iterable, Iterator
from itertools import islice, takewhile
from pathlib import Path

from pydantic import Field

from grove.core.changes import ReceiptItem
from grove.core.ids import SHARED, RecordId
from grove.core.pacing import StepSizer
from grove.core.times import Instant, from_micros
from grove.core.values import Value
from grove.features.forget.plan import ForgetPlan, Matcher
from grove.features.forget.selection import Conditions, matcher
from grove.store import Forgetting, Store, StoredKind, Tx
from grove.store.ledger import StoredReceipt, ids_in
from grove.store.policies import only_if_empty
from grove.store.registry import (
    entries_to_forget,
    forget_all_entries,
    forget_entries,
    remove_unowned_files_in,
)
from grove.store.tombstones import add_tombstones

_NOTES_AT_ONCE = 50
_RECEIPTS_AT_ONCE = 500
_RECEIPTS_A_STEP = 16  # one may have a thousand items


class RemainsSearch(Value):
    """What no index finds: a phrase, or whole projects, in all that was recorded until a time."""

    matching: str | None
    projects: list[str]
    until: Instant

    @classmethod
    def of(cls, tx: Tx, conditions: Conditions) -> "RemainsSearch | None":
        matching, projects = conditions.matching, conditions.whole_projects
        if not matching and not projects:
            return None
        asked = conditions.asked
        until = asked.recorded_until if asked else from_micros(tx.head.recorded_at)
        return cls(matching=matching, projects=projects, until=until)


class Remains(Value):
    """The names of what was erased."""

    turns: set[str] = Field(default_factory=set)
    threads: set[str] = Field(default_factory=set)  # the keys of those with no turn left
    records: set[str] = Field(default_factory=set)  # and links, that went whole
    revisions: set[tuple[str, int]] = Field(default_factory=set)
    receipts: set[str] = Field(default_factory=set)  # those of the revisions that changed
    search: RemainsSearch | None = None

    @classmethod
    def of(cls, plan: ForgetPlan) -> "Remains":
        return cls(
            turns=set(plan.turns),
            records=plan.gone(),
            revisions={revision for revision, edited in plan.edits.items() if edited is None},
            receipts={r.receipt for r in plan.revisions() if (r.subject, r.revision) in plan.edits},
        )

    def add_names(self, other: "Remains") -> None:
        self.turns.update(other.turns)
        self.threads.update(other.threads)
        self.records.update(other.records)
        self.revisions.update(other.revisions)
        self.receipts.update(other.receipts)

    def keep(self, tx: Tx) -> None:
        """For `clear_remains`."""
        REMAINS.on(tx.session).put(uuid.uuid4().hex, self)


REMAINS = StoredKind("forgotten_remains", Remains, merge=only_if_empty, forget=None)


class Clearing:
    """Takes some remains out of the receipts and small documents."""

    def __init__(self, remains: Remains, matches: Matcher | None = None) -> None:
        search = remains.search
        self._remains = remains
        self._projects = search.projects if search else []
        self._matches = matches or matcher(search.matching if search else None)
        self._forgetting = Forgetting(
            matches=self._matches,
            turns=remains.turns,
            threads=remains.threads,
            records=remains.records,
            revisions=remains.revisions,
        )

    def receipts(self, tx: Tx) -> list[str]:
        """The ids of those that would change."""
        return [stored.receipt.id for stored in self._changed(self._candidates(tx))]

    def at_once(self, tx: Tx) -> None:
        self._scrub_receipts(tx, self.receipts(tx))
        forget_all_entries(tx, self._forgetting)

    def in_steps(self, store: Store, home: Path) -> list[str]:
        """Returns the ids of the receipts that changed."""
        with store.read(long=True) as tx:
            receipts, entries = self.receipts(tx), list(entries_to_forget(tx, self._forgetting))
        sizer, remaining = StepSizer(_RECEIPTS_A_STEP), iter(receipts)
        while ids := list(islice(remaining, sizer.size)):
            with sizer.step(), store.write() as tx:
                self._scrub_receipts(tx, ids)
        for kind, keys in entries:
            with store.write() as tx:
                forget_entries(tx, self._forgetting, kind, keys)
                if kind.files:  # before the commit, or after a crash they could be adopted again
                    remove_unowned_files_in(tx, home)
        return receipts

    def _candidates(self, tx: Tx) -> Iterator[StoredReceipt]:
        remains = self._remains
        if search := remains.search:
            every = tx.receipts.scan()
            yield from takewhile(lambda stored: stored.receipt.recorded_at <= search.until, every)
            return
        remaining = iter(remains.receipts | tx.receipts.mentioning(remains.records))
        while ids := list(islice(remaining, _RECEIPTS_AT_ONCE)):
            yield from tx.receipts.by_id(ids)

    def _scrub_receipts(self, tx: Tx, ids: Collection[str]) -> None:
        """They stay, so that an old operation id still replays, and writes nothing again."""
        changed = list(self._changed(tx.receipts.by_id(ids)))
        tx.receipts.replace(changed)
        add_tombstones(tx, "receipt", [stored.receipt.id for stored in changed])

    def _changed(self, receipts: Iterable[StoredReceipt]) -> Iterator[StoredReceipt]:
        for stored in receipts:
            receipt = stored.receipt
            ours, affected = receipt.project in self._projects, receipt.id in self._remains.receipts
            is_telling = ours or self._matches(receipt.operation_id or "")
            update = {
                "items": [self._scrubbed(item, ours, affected) for item in receipt.items],
                "project": SHARED if ours else receipt.project,
                "author": "" if self._matches(receipt.author) else receipt.author,
                "operation_id": None if is_telling else receipt.operation_id,
            }
            if (scrubbed := receipt.model_copy(update=update)) != receipt:
                yield stored.model_copy(update={"receipt": scrubbed})

    def _scrubbed(self, item: ReceiptItem, ours: bool, affected: bool) -> ReceiptItem:
        record, reason, gone = item.record or "", item.reason or "", self._remains.records
        unnamed = ours or record in gone or self._matches(RecordId.split(record).key or record)
        silent = unnamed or affected or not gone.isdisjoint(ids_in(reason)) or self._matches(reason)
        if not silent:
            return item
        return item.model_copy(update={"record": None if unnamed else item.record, "reason": None})


def clear_remains(store: Store, home: Path) -> set[str]:
    """All that are kept. Returns the ids of the receipts that changed."""
    changed: set[str] = set()
    while True:
        with store.read() as tx:
            notes = REMAINS.on(tx.session).items(last=_NOTES_AT_ONCE)
        if not notes:
            return changed
        searches = [Remains(search=note.search) for note in notes.values() if note.search]
        names = Remains()
        for note in notes.values():
            names.add_names(note)
        for remains in (names, *searches):
            changed.update(Clearing(remains).in_steps(store, home))
        with store.write() as tx:
            REMAINS.on(tx.session).delete(*notes)
            tx.rewrote_history()
