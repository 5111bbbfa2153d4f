"""Adds the export's small documents and their files, each by the rule that its kind declares."""

from base64 import b64decode
from pathlib import Path
from typing import Any

from grove.features.backup.items import ExportContents, ExportEntry
from grove.features.backup.tally import Tally
from grove.features.backup.tombstone_filter import TombstoneFilter
from grove.local.files import write_private
from grove.store import Restoring, StoredKind, Tx
from grove.store.kinds import STORED_KINDS
from grove.store.policies import strings
from grove.store.registry import file_of


class EntryMerge:
    """One restore's pass over the small documents. `forgotten` is None for an empty store."""

    def __init__(self, tx: Tx, home: Path, forgotten: TombstoneFilter | None, tally: Tally) -> None:
        self._session = tx.session
        self._home = home
        self._tally = tally
        self._restoring = Restoring(
            tx,
            in_use=forgotten is not None,
            added_revisions=bool(tally.times),
            forgotten_projects=tally.projects_skipped - tally.living,
            is_forgotten=forgotten.is_forgotten if forgotten else lambda _: False,
        )

    def run(self, contents: ExportContents) -> None:
        tally = self._tally
        for shelf, entries in contents.shelves():
            if shelf in tally.merged_kinds:
                continue
            keys = [entry.key for entry in entries]
            held = {
                row["key"] for row in self._session.run("entries_by_key", kind=shelf, keys=keys)
            }
            if kind := STORED_KINDS.get(shelf):
                taken = self._merged(kind, entries)
            else:
                taken = [entry for entry in entries if self._takes_unknown(entry, held)]
            self._session.run_each("put_entry", [entry.row(_place(entry)) for entry in taken])
            added = sum(entry.key not in held for entry in taken)
            tally.added.update(entries=added)
            tally.present.update(entries=len(held))
            tally.left_out.update(entries=len(entries) - len(held) - added)

    def _merged(self, kind: StoredKind[Any], entries: list[ExportEntry]) -> list[ExportEntry]:
        held = kind.on(self._session).get_many([entry.key for entry in entries])
        taken = []
        for entry in entries:
            ours, theirs = held.get(entry.key), kind.model.model_validate(entry.value)
            merged = kind.merge(self._restoring, ours, theirs)
            if merged is not None:
                # One that is taken as it is keeps its bytes, so that it is exported the same.
                value = entry.value if merged == theirs else merged.model_dump(mode="json")
                taken.append(entry.model_copy(update={"value": value}))
            if theirs in (ours, merged):
                self._write_file(file_of(kind, theirs, self._home), entry.file)
        return taken

    def _takes_unknown(self, entry: ExportEntry, held: set[str]) -> bool:
        texts = list(strings(list(entry.value.values())))
        return entry.key not in held and not self._restoring.is_forgotten(texts)

    def _write_file(self, path: Path | None, content: str | None) -> None:
        if path and content and not path.exists():
            write_private(path, b64decode(content))
            self._tally.files.append(path)


def _place(entry: ExportEntry) -> str | None:
    kind = STORED_KINDS.get(entry.shelf)
    return kind.place(kind.model.model_validate(entry.value)) if kind and entry.weight else None
