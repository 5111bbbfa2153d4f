"""Takes out of an export what a store in use holds already, so that the write lock is spared it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from pydantic_core import from_json

from grove.core.revisions import Revision
from grove.core.turns import ConversationState, Turn
from grove.features.backup.items import ExportContents, ExportEntry
from grove.features.backup.stream import Writer
from grove.phases.consolidate.progress import PROGRESS
from grove.store import Store, Tx
from grove.store.basic_kinds import THREADS
from grove.store.ledger import StoredReceipt
from grove.store.tombstones import TOMBSTONES


@dataclass(frozen=True, slots=True)
class Sifted:
    """What is left of an export to be merged, and what the store held when it was sifted."""

    rest: ExportContents
    present: Counter[str]
    rewrites: int

    def still_holds(self, tx: Tx) -> bool:
        """Only forgetting takes anything away."""
        return tx.rewrites() == self.rewrites


def sift(store: Store, contents: ExportContents, scratch: IO[bytes]) -> Sifted | None:
    """None if the export brings tombstones, since what they erase may be among what is held."""
    with store.write() as tx:  # on Neo4j, a reader may see half of a commit
        rewrites = tx.rewrites()
    writer, present = Writer(scratch), Counter[str]()
    with store.read(long=True) as tx:
        sieve = _Sieve(tx, contents, present)
        if sieve.brings_tombstones():
            return None
        # Turns come first, since they say which conversations' states are needed.
        for kind, items in (
            ("turn", sieve.turns()),
            ("entry", sieve.entries()),
            ("revision", sieve.revisions()),
            ("receipt", sieve.receipts()),
        ):
            for item in items:
                writer.write(kind, item)
    return Sifted(ExportContents(scratch, contents.head, writer.lines), present, rewrites)


class _Sieve:
    """Each method yields what a merge must look at, and counts the rest as present."""

    def __init__(self, tx: Tx, contents: ExportContents, present: Counter[str]) -> None:
        self._tx = tx
        self._contents = contents
        self._present = present
        self._threads_to_merge: set[str] = set()

    def brings_tombstones(self) -> bool:
        return any(
            len(self._held(shelf, entries)) < len(entries)
            for shelf, entries in self._contents.shelves()
            if shelf == TOMBSTONES.kind
        )

    def turns(self) -> Iterator[Turn]:
        their_cursors = {
            entry.key: ConversationState.model_validate(entry.value).cursor
            for shelf, entries in self._contents.shelves()
            if shelf == THREADS.kind
            for entry in entries
        }
        for page in self._contents.pages(Turn):
            held = self._tx.turns.by_id([turn.id for turn in page])
            threads = self._tx.threads.get_many({turn.thread for turn in held.values()})
            for turn in page:
                ours = held.get(turn.id)
                if ours and ours.text == turn.text:
                    thread = threads.get(ours.thread)
                    waits_here = thread is None or ours.seq > thread.cursor
                    is_interpreted_there = turn.seq <= their_cursors.get(turn.thread, 0)
                    if not (waits_here and is_interpreted_there):
                        self._present["turns"] += 1
                        continue
                self._threads_to_merge.add(turn.thread)
                yield turn

    def entries(self) -> Iterator[ExportEntry]:
        for shelf, entries in self._contents.shelves():
            held = self._held(shelf, entries)
            for entry in entries:
                if entry.key in held and not self._has_a_say(entry, held[entry.key]):
                    self._present["entries"] += 1
                else:
                    yield entry

    def revisions(self) -> Iterator[Revision]:
        """All of a subject's or none, since each one's fate follows from the earlier ones'."""
        differing: set[str] = set()
        for page in self._contents.pages(Revision):
            held = self._tx.revisions.of({revision.subject for revision in page} - differing)
            differing.update(r.subject for r in page if r not in held.get(r.subject, ()))
        for page in self._contents.pages(Revision):
            self._present["revisions"] += sum(r.subject not in differing for r in page)
            yield from (revision for revision in page if revision.subject in differing)

    def receipts(self) -> Iterator[StoredReceipt]:
        for page in self._contents.pages(StoredReceipt):
            found = self._tx.receipts.by_id([stored.receipt.id for stored in page])
            held = {stored.receipt.id: stored for stored in found}
            differing = [stored for stored in page if held.get(stored.receipt.id) != stored]
            self._present["receipts"] += len(page) - len(differing)
            yield from differing

    def _has_a_say(self, entry: ExportEntry, our_document: str) -> bool:
        if entry.shelf == THREADS.kind:
            return entry.key in self._threads_to_merge
        if entry.shelf == TOMBSTONES.kind:
            return False
        if entry.shelf == PROGRESS.kind:  # ours may move past what is restored before the merge
            return True
        # Its file may be missing here.
        return entry.file is not None or from_json(our_document) != entry.value

    def _held(self, shelf: str, entries: list[ExportEntry]) -> dict[str, str]:
        keys = [entry.key for entry in entries]
        rows = self._tx.session.run("entries_by_key", kind=shelf, keys=keys)
        return {row["key"]: row["doc"] for row in rows}
