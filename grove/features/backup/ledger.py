"""Adds revisions and receipts to a store in use, where they continue its history."""

from grove.core.errors import HistoriesDiffer
from grove.core.ids import is_link, project_of
from grove.core.revisions import Revision
from grove.core.times import micros
from grove.features.backup.items import ExportContents
from grove.features.backup.tally import Tally
from grove.features.backup.tombstone_filter import TombstoneFilter
from grove.features.forget.plan import named_records
from grove.store import Tx
from grove.store.ledger import StoredReceipt
from grove.store.tombstones import revision_name


class LedgerMerge:
    """One restore's merging of revisions and receipts."""

    def __init__(
        self, tx: Tx, forgotten: TombstoneFilter, tally: Tally, lost_turns: set[str]
    ) -> None:
        self._tx = tx
        self._forgotten = forgotten
        self._tally = tally
        self._lost_turns = lost_turns
        self._lost: set[tuple[str, int]] = set()
        self._lost_receipts: set[str] = set()
        self._exists: dict[str, bool] = {}  # whether any of a subject's revisions so far is here

    def run(self, contents: ExportContents) -> None:
        for linking in (False, True):  # a link's fate follows from that of its ends
            for page in contents.pages(Revision):
                self._take_revisions([r for r in page if bool(named_records(r)) == linking])
        for receipts in contents.pages(StoredReceipt):
            self._take_receipts(receipts)

    def _take_revisions(self, page: list[Revision]) -> None:
        tally, added = self._tally, []
        held = self._tx.revisions.of({revision.subject for revision in page})
        tombstoned = self._forgotten.tombstoned("revision", [revision_name(r) for r in page])
        for revision in page:
            subject, name = revision.subject, revision_name(revision)
            ours = next((r for r in held[subject] if revision_name(r) == name), None)
            if ours is None and (name in tombstoned or self._is_forgotten(revision)):
                self._leave_out(revision)
                continue
            self._exists[subject] = True
            if ours is None and revision.extracted and not self._continues(revision, held[subject]):
                tally.left_out.update(revisions=1)  # both stores extracted from the same turns
                continue
            self._check(revision, ours, held[subject])
            added += [] if ours else [revision]
            tally.present.update(revisions=ours is not None)
        self._tx.revisions.add(added)
        tally.added.update(revisions=len(added))
        tally.times.update(micros(revision.recorded_at) for revision in added)
        tally.subjects.update(revision.subject for revision in added)
        tally.living.update(p for r in added for p in (r.project, project_of(r.subject)))

    def _is_forgotten(self, revision: Revision) -> bool:
        """It has no tombstone, since this store never saw it, but forgetting would take it."""
        subject = revision.subject
        records = [*named_records(revision), *([] if is_link(subject) else [subject])]
        rested_on = (revision.corrects, revision.target, *revision.settles)
        cited = [[item.source, item.locator, item.quote] for item in revision.evidence]
        texts = (list(revision.fields.values()), cited, revision.reason, revision.author)
        return (
            not all(self._exists.get(record, True) for record in records)
            or any((subject, number) in self._lost for number in rested_on)
            or any(item.locator in self._lost_turns for item in revision.evidence)
            or self._forgotten.has_phrase(records, *texts)
        )

    def _leave_out(self, revision: Revision) -> None:
        self._exists.setdefault(revision.subject, False)
        self._lost.add((revision.subject, revision.revision))
        self._lost_receipts.add(revision.receipt)
        self._tally.left_out.update(revisions=1)
        self._tally.projects_skipped.update((revision.project, project_of(revision.subject)))

    def _continues(self, revision: Revision, held: list[Revision]) -> bool:
        own = (r for r in held if micros(r.recorded_at) not in self._tally.times)
        return all(other.revision < revision.revision for other in own)

    def _check(self, revision: Revision, ours: Revision | None, held: list[Revision]) -> None:
        if ours:
            agrees = ours == revision or ours.erased or revision.erased
        else:
            agrees = self._continues(revision, held)
        if not agrees:
            subject = revision.subject
            if is_link(subject):
                subject = "the link {from} {verb} {to}".format_map(revision.fields)
            raise HistoriesDiffer.of(f"{subject}, at revision {revision.revision}")

    def _take_receipts(self, page: list[StoredReceipt]) -> None:
        ids = [stored.receipt.id for stored in page]
        operations = [stored.operation for stored in page if stored.operation]
        rows = self._tx.session.run("receipts_among", ids=ids, operations=operations)
        held = [StoredReceipt.model_validate_json(row["doc"]) for row in rows]
        by_id = {stored.receipt.id: stored for stored in held}
        taken = {stored.operation for stored in held if stored.operation}
        tombstoned = self._forgotten.tombstoned("receipt", ids) | self._lost_receipts.intersection(
            ids
        )
        added = []
        for stored in page:
            receipt = stored.receipt
            if ours := by_id.get(receipt.id):
                # Forgetting edits a receipt's text, but never what identifies its request.
                if (ours.operation, ours.payload) != (stored.operation, stored.payload):
                    raise HistoriesDiffer.of(f"the receipt {receipt.id}")
                self._tally.present.update(receipts=1)
            elif receipt.id in tombstoned or self._speaks_of_the_forgotten(stored):
                self._tally.left_out.update(receipts=1)
            elif stored.operation in taken:
                raise HistoriesDiffer.of(f"the operation_id {receipt.operation_id!r}")
            else:
                added.append(stored)
        self._tx.receipts.add(added)
        self._tally.added.update(receipts=len(added))

    def _speaks_of_the_forgotten(self, stored: StoredReceipt) -> bool:
        receipt = stored.receipt
        said = [[item.record, item.reason] for item in receipt.items]
        return not all(self._exists.get(item.record or "", True) for item in receipt.items) or (
            self._forgotten.has_phrase(said, receipt.author, receipt.operation_id)
        )
