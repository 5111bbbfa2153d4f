"""The Parquet files that hold a document's tables, and the stored kind that owns them."""

import re
from collections.abc import Collection
from hashlib import blake2b
from pathlib import Path
from typing import Annotated

from pydantic import Field

from grove.core.turns import Turn
from grove.core.values import Value
from grove.local.files import write_private
from grove.store import Forgetting, OwnedFiles, Restoring, StoredKind, Tx
from grove.store.kinds import ALL

FOLDER = "tables"


class StoredTable(Value):
    """A table is kept for as long as every passage of it is. Two projects may share one file."""

    file: Annotated[str, Field(pattern=r"^[^/\\:\x00]+\.parquet$")]
    turns: list[str]


def table_name(conversation: str, sheet: str, content_hash: str) -> str:
    parts = (_prefix(conversation), _file_safe(sheet), content_hash[:16])
    return f"{'-'.join(filter(None, parts))}.parquet"


def keep_table(tx: Tx, home: Path, name: str, content: bytes, passages: Collection[str]) -> None:
    """Writes nothing unless all the table's passages, given by id, were allowed into the store."""
    turns = list(tx.turns.by_id(passages).values())
    if len(turns) == len(passages):
        _register(tx, name, turns)
        write_private(home / FOLDER / name, content)


def _register(tx: Tx, name: str, turns: list[Turn]) -> None:
    table = StoredTable(file=name, turns=sorted(turn.id for turn in turns))
    TABLES.on(tx.session).put(f"{turns[0].thread}/{name}", table)


def _adopt(tx: Tx, files: list[Path]) -> None:
    """A file is named after its document. Where several projects have one, its cells tell."""
    documents = [
        thread for thread in tx.threads.all() if thread.conversation.startswith("document:")
    ]
    for path in files:
        named = [t for t in documents if path.name.startswith(f"{_prefix(t.conversation)}-")]
        for thread in named if path.suffix == ".parquet" else []:
            turns = tx.turns.after(thread.key, 0, ALL)
            if _words_are_among(path, turns):
                _register(tx, path.name, turns)


def _words_are_among(path: Path, turns: list[Turn]) -> bool:
    """Numbers and dates may be spelt otherwise in a passage, so only text is compared."""
    try:
        import pyarrow.parquet as pq

        columns = pq.read_table(path).to_pydict().values()
    except (ImportError, OSError, ValueError):
        return True  # it cannot be checked, so it goes with any document of its name
    words = re.compile(r"\w+").findall
    cells = " ".join(cell for column in columns for cell in column if isinstance(cell, str))
    return set(words(cells)) <= {word for turn in turns for word in words(turn.text)}


def _forget(forgetting: Forgetting, table: StoredTable) -> StoredTable | None:
    return table if forgetting.turns.isdisjoint(table.turns) else None


def _merge(
    restoring: Restoring, ours: StoredTable | None, theirs: StoredTable
) -> StoredTable | None:
    is_whole = len(restoring.tx.turns.known(theirs.turns)) == len(theirs.turns)
    return theirs if ours is None and is_whole else None


def _prefix(conversation: str) -> str:
    # The hash keeps apart two names that are spelled alike once they are made safe.
    name_hash = blake2b(conversation.encode(errors="replace"), digest_size=6).hexdigest()
    return f"{_file_safe(conversation)}-{name_hash}"


def _file_safe(name: str) -> str:
    return re.sub(r"\W+", "_", name).encode()[:80].decode(errors="ignore")


TABLES: StoredKind[StoredTable] = StoredKind(
    "table",
    StoredTable,
    merge=_merge,
    forget=_forget,
    files=OwnedFiles(FOLDER, lambda table: table.file, _adopt),
)
