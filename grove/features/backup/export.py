"""Writes the store as it stood at one commit, while writers carry on."""

from base64 import b64encode
from collections.abc import Iterator
from itertools import groupby, takewhile
from pathlib import Path
from typing import IO

from pydantic_core import from_json

from grove.core.errors import Unavailable
from grove.core.times import from_micros
from grove.features.backup.items import PAGE, ExportEntry, ExportHead, is_exported
from grove.features.backup.stream import Writer
from grove.phases.phase import Context
from grove.store import Store, Tx
from grove.store.kinds import STORED_KINDS
from grove.store.registry import adopt_files, file_of

_TRIES = 3


def write_export(context: Context, file: IO[bytes]) -> None:
    """The file must be seekable: if history is rewritten meanwhile, the export starts again."""
    for _ in range(_TRIES):
        file.seek(0)
        file.truncate()
        if _attempt(context.store, context.settings.home, Writer(file)):
            return
    raise Unavailable(
        f"A forget or a restore changed the store during each of {_TRIES} tries to export it. "
        "Export again when that has ended."
    )


def _attempt(store: Store, home: Path, writer: Writer) -> bool:
    # Neo4j has no snapshots, so what can change in place is copied under the writers' lock.
    with store.write(long=True) as tx:
        epoch = tx.head.epoch
        head = ExportHead(recorded_at=from_micros(tx.head.recorded_at), seq=tx.head.seq)
        writer.write("head", head)
        adopt_files(tx, home)
        for entry in _entries(tx):
            writer.write("entry", _with_file(entry, home))
    with store.read() as tx:
        _write_ledger(tx, head, writer)
    with store.write() as tx:  # waits for a forget that has begun
        if tx.head.epoch != epoch:
            return False
    writer.finish()
    return True


def _entries(tx: Tx) -> Iterator[ExportEntry]:
    for shelf in sorted(
        filter(is_exported, (row["kind"] for row in tx.session.run("entry_kinds")))
    ):
        rows = tx.session.run("entries_from", kind=shelf, low="", limit=PAGE)
        while rows:
            for row in rows:
                value = from_json(row["doc"])
                yield ExportEntry(shelf=shelf, key=row["key"], weight=row["weight"], value=value)
            low = rows[-1]["key"]
            rows = tx.session.run("entries_from", kind=shelf, low=low, limit=PAGE)[1:]


def _with_file(entry: ExportEntry, home: Path) -> ExportEntry:
    kind = STORED_KINDS.get(entry.shelf)
    if kind is None or kind.files is None:
        return entry
    path = file_of(kind, kind.model.model_validate(entry.value), home)
    if path is None or not path.is_file():  # deleted by hand, or in another daemon's home
        return entry
    return entry.model_copy(update={"file": b64encode(path.read_bytes()).decode()})


def _write_ledger(tx: Tx, head: ExportHead, writer: Writer) -> None:
    """These tables only grow, so their rows up to the head are the same whenever they are read."""
    for turn in takewhile(lambda turn: turn.seq <= head.seq, tx.turns.scan()):
        writer.write("turn", turn)
    revisions = takewhile(lambda r: r.recorded_at <= head.recorded_at, tx.revisions.scan())
    for _, commit in groupby(revisions, lambda revision: revision.recorded_at):
        for revision in sorted(commit, key=lambda r: (r.subject, r.revision)):
            writer.write("revision", revision)
    for stored in tx.receipts.scan():
        if stored.receipt.recorded_at > head.recorded_at:
            break
        writer.write("receipt", stored)
