"""The loops over every stored kind that forget, prune and keep the files on disk in step."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from grove.store.kinds import STORED_KINDS, OwnedFiles, StoredKind
from grove.store.policies import Forgetting
from grove.store.protocol import Row
from grove.store.transaction import Store, Tx

_AT_ONCE = 500


def entries_to_forget(
    tx: Tx, forgetting: Forgetting
) -> Iterator[tuple[StoredKind[Any], list[str]]]:
    """The keys of the documents that would change or go, a few at a time."""
    telltales = forgetting.telltales()
    for kind in STORED_KINDS.values():
        if kind.forget is None or telltales == []:
            continue
        rows: Iterable[Row] = entry_rows(tx, kind.kind)
        if telltales:
            rows = tx.session.run("entries_holding", kind=kind.kind, texts=telltales)
        documents = ((row["key"], kind.model.model_validate_json(row["doc"])) for row in rows)
        changing = (key for key, doc in documents if kind.forget(forgetting, doc) != doc)
        while keys := list(islice(changing, _AT_ONCE)):
            yield kind, keys


def forget_entries(tx: Tx, forgetting: Forgetting, kind: StoredKind[Any], keys: list[str]) -> None:
    entries = kind.on(tx.session)
    documents = entries.get_many(keys)
    kept = {key: kind.forget(forgetting, documents[key]) for key in documents if kind.forget}
    entries.delete(*(key for key in kept if kept[key] is None))
    entries.put_many({key: kept[key] for key in kept if kept[key] not in (None, documents[key])})


def forget_all_entries(tx: Tx, forgetting: Forgetting) -> None:
    for kind, keys in list(entries_to_forget(tx, forgetting)):
        forget_entries(tx, forgetting, kind, keys)


def entry_rows(tx: Tx, kind: str) -> Iterator[Row]:
    """All of one kind, known or not, in key order."""
    low = None
    while True:
        rows = tx.session.run("entries_from", kind=kind, low=low or "", limit=_AT_ONCE)
        yield from (row for row in rows if row["key"] != low)
        if len(rows) < _AT_ONCE:
            return
        low = rows[-1]["key"]


def expired_entries(tx: Tx) -> Iterator[tuple[StoredKind[Any], list[str]]]:
    """The keys of the documents that have expired, a few at a time."""
    for kind in STORED_KINDS.values():
        if kind.is_expired:
            documents = kind.on(tx.session).items()
            old = (key for key in documents if kind.is_expired(documents[key], tx.now))
            while keys := list(islice(old, _AT_ONCE)):
                yield kind, keys


def prune_entries(tx: Tx, kind: StoredKind[Any], keys: list[str]) -> int:
    """Deletes those of the documents that are still expired, and returns their number."""
    entries, is_expired = kind.on(tx.session), kind.is_expired
    documents = entries.get_many(keys)
    old = [key for key in documents if is_expired and is_expired(documents[key], tx.now)]
    entries.delete(*old)
    return len(old)


def adopt_files(tx: Tx, home: Path) -> None:
    """Gives a document to each file that belongs to this memory and has none yet."""
    for files, unowned in _unowned_files(tx, home):
        if unowned:
            files.adopt(tx, unowned)


def remove_unowned_files(store: Store, home: Path) -> None:
    """Call it once the deletion of their documents is committed."""
    with store.write() as tx:
        remove_unowned_files_in(tx, home)


def remove_unowned_files_in(tx: Tx, home: Path) -> None:
    """Only in a write, since files are written under its lock before their documents commit."""
    for _, unowned in _unowned_files(tx, home):
        for path in unowned:
            path.unlink(missing_ok=True)


def file_of(kind: StoredKind[Any], document: Any, home: Path) -> Path | None:
    return home / kind.files.folder / kind.files.name_of(document) if kind.files else None


def _unowned_files(tx: Tx, home: Path) -> Iterator[tuple[OwnedFiles[Any], list[Path]]]:
    for kind in STORED_KINDS.values():
        if kind.files:
            owned = {file_of(kind, document, home) for document in kind.on(tx.session).all()}
            present = filter(Path.is_file, (home / kind.files.folder).glob("*"))
            yield kind.files, sorted(path for path in present if path not in owned)
