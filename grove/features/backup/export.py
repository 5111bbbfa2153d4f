"""Writes the store as it stood at one commit, while writers carry on."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import groupby, takewhile
from pathlib import Path
from typing import IO, NamedTuple, Self

from pydantic_core import from_json

from grove.core.errors import Unavailable
from grove.core.times import from_micros
from grove.features.backup.items import ExportEntry, ExportHead, is_exported
from grove.features.backup.stream import Writer
from grove.phases.phase import Context
from grove.store import Store, Tx
from grove.store.kinds import STORED_KINDS
from grove.store.protocol import Row
from grove.store.registry import adopt_files, entry_rows, file_of
from grove.store.transaction import Head

_TRIES = 3


class _Outcome(Enum):
    WRITTEN = auto()
    REWRITTEN = auto()  # by a forget or a restore
    TURNS_MOVED = auto()  # by a correction, to beyond the export's head


class _Moment(NamedTuple):
    """The commit that is exported."""

    head: Head
    rewrites: int
    turns: int

    @classmethod
    def of(cls, tx: Tx) -> Self:
        return cls(tx.head, tx.rewrites(), tx.turns.count())


def write_export(context: Context, file: IO[bytes]) -> None:
    """The file must be seekable: if history is rewritten meanwhile, the export starts again."""
    store, in_one_read = context.store, False
    for _ in range(_TRIES):
        file.seek(0)
        file.truncate()
        outcome = _attempt(store, context.settings.home, Writer(file), in_one_read=in_one_read)
        if outcome is _Outcome.WRITTEN:
            return
        # Not from the first, since so long a read keeps a forget from emptying the WAL.
        in_one_read = outcome is _Outcome.TURNS_MOVED and store.backend.has_snapshots
    raise Unavailable(
        "A forget, a restore or the mending of a log changed the store during each of "
        f"{_TRIES} tries to export it. Export again when that has ended."
    )


def _attempt(store: Store, home: Path, writer: Writer, *, in_one_read: bool) -> _Outcome:
    with store.write(long=True) as tx:
        adopt_files(tx, home)
    with store.read() as tx:
        rows: Iterable[tuple[str, Row]]
        has_snapshots = store.backend.has_snapshots
        at, rows = (_Moment.of(tx), _entries(tx)) if has_snapshots else _copy(store, tx)
        head = ExportHead(recorded_at=from_micros(at.head.recorded_at), seq=at.head.seq)
        writer.write("head", head)
        for shelf, row in rows:
            value = from_json(row["doc"])
            entry = ExportEntry(shelf=shelf, key=row["key"], weight=row["weight"], value=value)
            writer.write("entry", _with_file(entry, home))
        turns = _write_ledger(tx, head, writer) if in_one_read else None
    if turns is None:
        with store.read(long=True) as tx:
            turns = _write_ledger(tx, head, writer)
    with store.write() as tx:  # waits for a forget that has begun
        if tx.rewrites() != at.rewrites:
            return _Outcome.REWRITTEN
        if tx.head.epoch != at.head.epoch and turns != at.turns:
            return _Outcome.TURNS_MOVED
    writer.finish()
    return _Outcome.WRITTEN


def _entries(tx: Tx) -> Iterator[tuple[str, Row]]:
    shelves = filter(is_exported, (row["kind"] for row in tx.session.run("entry_kinds")))
    return ((shelf, row) for shelf in sorted(shelves) for row in entry_rows(tx, shelf))


def _copy(store: Store, reading: Tx) -> tuple[_Moment, list[tuple[str, Row]]]:
    """The small documents change in place. Writers wait only while the copy catches up."""
    with store.write() as tx:
        since = tx.head.recorded_at
    copied: defaultdict[str, dict[str, Row]] = defaultdict(dict)
    for shelf, row in _entries(reading):
        copied[shelf][row["key"]] = row
    with store.write(long=True) as tx:
        for row in tx.session.run("entries_put_since", since=since):
            copied[row["kind"]][row["key"]] = row
        counts = {row["kind"]: row["count"] for row in tx.session.run("entry_counts")}
        shelves = sorted(filter(is_exported, counts))
        for shelf in shelves:
            if len(copied[shelf]) != counts[shelf]:  # some were deleted
                copied[shelf] = {row["key"]: row for row in entry_rows(tx, shelf)}
        at = _Moment.of(tx)
    return at, [(shelf, copied[shelf][key]) for shelf in shelves for key in sorted(copied[shelf])]


def _with_file(entry: ExportEntry, home: Path) -> ExportEntry:
    kind = STORED_KINDS.get(entry.shelf)
    if kind is None or kind.files is None:
        return entry
    path = file_of(kind, kind.model.model_validate(entry.value), home)
    if path is None or not path.is_file():  # deleted by hand, or in another daemon's home
        return entry
    return entry.model_copy(update={"file": b64encode(path.read_bytes()).decode()})


def _write_ledger(tx: Tx, head: ExportHead, writer: Writer) -> int:
    """Returns the number of turns. These tables only grow, but for a turn that is corrected."""
    turns = 0
    for turn in takewhile(lambda turn: turn.seq <= head.seq, tx.turns.scan()):
        writer.write("turn", turn)
        turns += 1
    revisions = takewhile(lambda r: r.recorded_at <= head.recorded_at, tx.revisions.scan())
    for _, commit in groupby(revisions, lambda revision: revision.recorded_at):
        for revision in sorted(commit, key=lambda r: (r.subject, r.revision)):
            writer.write("revision", revision)
    for stored in tx.receipts.scan():
        if stored.receipt.recorded_at > head.recorded_at:
            break
        writer.write("receipt", stored)
    return turns
