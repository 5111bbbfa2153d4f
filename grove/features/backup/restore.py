"""Loads an export all or nothing, after the whole of it has been checked."""

from dataclasses import replace
from typing import IO

from grove.core.errors import StoreUnavailable
from grove.core.revisions import Revision
from grove.core.schemas.backup import Restored
from grove.core.times import micros
from grove.core.turns import Turn
from grove.features.backup.entries import EntryMerge
from grove.features.backup.files import scratch
from grove.features.backup.items import ExportContents
from grove.features.backup.ledger import LedgerMerge
from grove.features.backup.provenance import note_restore
from grove.features.backup.sifting import sift
from grove.features.backup.tally import Tally
from grove.features.backup.tombstone_filter import TombstoneFilter
from grove.features.backup.turns import TurnMerge
from grove.features.forget import finish_forgetting, is_forgetting, owe_scrub
from grove.graph.projection import project_restored, rebuild
from grove.phases.phase import Context
from grove.store import Tx
from grove.store.ledger import StoredReceipt
from grove.store.registry import adopt_files, remove_unowned_files
from grove.store.tombstones import TOMBSTONES

# More lines than this hold the write lock for more than a moment.
_FEW_LINES = 1_000
_FORGETTING = "A forget has not finished, so nothing was restored. Try again when it has ended."


def restore(context: Context, file: IO[bytes]) -> Restored:
    """The file must be seekable, and nobody else may write to it meanwhile."""
    store, tally = context.store, Tally()
    contents = ExportContents.checked(file)
    finish_forgetting(context, wait=True)
    try:
        with scratch(context.settings.home) as rest, context.throttle.importing():
            with store.write() as tx:  # it waits for another restore to end
                was_empty = not _is_in_use(tx)
            sifted = None if was_empty else sift(store, contents, rest)
            finish_forgetting(context, wait=True)  # one may have begun meanwhile
            with store.write(long=True) as tx:
                if is_forgetting(tx):  # it would take what is restored for what it was to erase
                    raise StoreUnavailable(_FORGETTING)
                was_empty = not _is_in_use(tx)
                is_brief = False
                if sifted and not was_empty and sifted.still_holds(tx):
                    contents, tally.present = sifted.rest, sifted.present
                    is_brief = contents.lines <= _FEW_LINES
                if not is_brief:
                    store.backend.turn_requests_away()
                erased = _load(tx, context, contents, tally)
    except BaseException:
        for path in tally.files:
            path.unlink(missing_ok=True)
        raise
    if erased:  # first, or finishing would adopt the files of what was erased
        remove_unowned_files(context.store, context.settings.home)
    if erased or was_empty:  # an empty store takes an unfinished forget
        finish_forgetting(context, wait=True)
    return tally.result()


def _load(tx: Tx, context: Context, contents: ExportContents, tally: Tally) -> bool:
    """True if the export brought tombstones, which may have erased something here."""
    home = context.settings.home
    forgotten = TombstoneFilter(tx) if _is_in_use(tx) else None
    last_seq = tx.head.seq
    if forgotten:
        adopt_files(tx, home)
        forgotten.bring(contents, context.ontology, tally)
        turns = TurnMerge(tx, forgotten, tally)
        turns.run(contents)
        LedgerMerge(tx, forgotten, tally, turns.left_out).run(contents)
    else:
        context.store.backend.begin_filling(tx.session)
        _copy(tx, contents, tally)
    EntryMerge(tx, home, forgotten, tally).run(contents)
    latest = max(tx.head.recorded_at, micros(contents.head.recorded_at))
    tx.head = replace(tx.head, recorded_at=latest)
    erased = bool(forgotten and forgotten.brought)
    if not forgotten:
        tx.threads.index_again()
    if erased:
        rebuild(tx, context.ontology, with_turn_terms=False)
        owe_scrub(tx, context)
    elif tally.moved or tally.added["turns"] or tally.added["revisions"]:
        project_restored(tx, context.ontology, tally.subjects, last_seq, tally.moved)
    note_restore(tx, tally.times)
    return erased


def _is_in_use(tx: Tx) -> bool:
    tombstones = TOMBSTONES.on(tx.session)
    return bool(tx.head.seq or tx.receipts.latest(None, 1) or tombstones.items(last=1))


def _copy(tx: Tx, contents: ExportContents, tally: Tally) -> None:
    """An empty store takes everything as it is, seqs included."""
    tx.take_seqs(contents.head.seq)
    for turns in contents.pages(Turn):
        tx.turns.add(turns)
        tally.added.update(turns=len(turns))
    for revisions in contents.pages(Revision):
        tx.revisions.add(revisions)
        tally.added.update(revisions=len(revisions))
        tally.times.update(micros(revision.recorded_at) for revision in revisions)
        tally.subjects.update(revision.subject for revision in revisions)
    for receipts in contents.pages(StoredReceipt):
        tx.receipts.add(receipts)
        tally.added.update(receipts=len(receipts))
