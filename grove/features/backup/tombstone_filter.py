"""What a store in use has forgotten, and what the export's own tombstones make it forget."""

from collections.abc import Collection
from typing import Any

from grove.core.ontology import Ontology
from grove.core.revisions import Revision
from grove.features.backup.items import ExportContents
from grove.features.backup.tally import Tally
from grove.features.forget import erase_tombstoned
from grove.store import Tx, tombstones
from grove.store.ledger import StoredReceipt
from grove.store.policies import strings
from grove.store.tombstones import TOMBSTONES, ForgottenPhrases, Kind, revision_name


class TombstoneFilter:
    """Answers for the store's own tombstones. The export's were honoured before it was made."""

    def __init__(self, tx: Tx) -> None:
        self._tx = tx
        self._phrases = ForgottenPhrases(tx)
        self.brought: set[str] = set()

    def tombstoned(self, kind: Kind, names: Collection[str]) -> set[str]:
        found = tombstones.tombstoned(self._tx, kind, names)
        return {name for name in found if not self.is_brought(kind, name)}

    def is_brought(self, kind: Kind, name: str) -> bool:
        return bool(self.brought) and tombstones.key(kind, name) in self.brought

    def has_phrase(self, *values: Any) -> bool:
        return any(map(self._phrases.occur_in, strings(list(values))))

    def is_forgotten(self, texts: list[str]) -> bool:
        """Whether any text holds a forgotten phrase, or names a forgotten turn or conversation."""
        named = self.tombstoned("turn", texts) or self.tombstoned("thread", texts)
        return bool(named) or self.has_phrase(texts)

    def bring(self, contents: ExportContents, ontology: Ontology, tally: Tally) -> None:
        """Takes the export's tombstones, and erases what they name here."""
        session = self._tx.session
        tally.merged_kinds.add(TOMBSTONES.kind)
        for shelf, entries in contents.shelves():
            if shelf == TOMBSTONES.kind:
                held = TOMBSTONES.on(session).get_many([entry.key for entry in entries])
                new = [entry for entry in entries if entry.key not in held]
                session.run_each("put_entry", [entry.row() for entry in new])
                self.brought.update(entry.key for entry in new)
                tally.added.update(entries=len(new))
                tally.present.update(entries=len(held))
        if self.brought:
            self._take_erased_versions(contents)
            erase_tombstoned(self._tx, ontology)

    def _take_erased_versions(self, contents: ExportContents) -> None:
        """Where only some text was forgotten, the export has the part that is to stay."""
        tx = self._tx
        for page in contents.pages(Revision):
            erased = {revision_name(revision): revision for revision in page if revision.erased}
            held = tx.revisions.of({revision.subject for revision in erased.values()}).values()
            whole = [r for of in held for r in of if revision_name(r) in erased and not r.erased]
            tx.revisions.delete(whole)
            tx.revisions.add([erased[revision_name(revision)] for revision in whole])
        for receipts in contents.pages(StoredReceipt):
            scrubbed = [s for s in receipts if self.is_brought("receipt", s.receipt.id)]
            tx.receipts.replace(scrubbed)
