"""The loops over every stored kind that forget, prune and keep the files on disk in step."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from grove.store.kinds import STORED_KINDS, OwnedFiles, StoredKind
from grove.store.policies import Forgetting
from grove.store.transaction import Store, Tx

_AT_ONCE = 500


def forget_entries(tx: Tx, forgetting: Forgetting) -> None:
    for kind in STORED_KINDS.values():
        if kind.forget is None:
            continue
        entries = kind.on(tx.session)
        for key, document in entries.items().items():
            kept = kind.forget(forgetting, document)
            if kept is None:
                entries.delete(key)
            elif kept != document:
                entries.put(key, kept)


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
    with store.write() as tx:  # files are written under this lock, before their documents commit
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
