"""What the store's bytes hold. Cleanup measures that, and status scales it to the present size."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from grove.capture.documents.table_files import FOLDER
from grove.core.settings import Settings
from grove.core.values import Value
from grove.store import StoredKind, Tx
from grove.store.protocol import Row

_TABLES = {  # by the part that they count as; each name stands for all that begin with it
    "turns": ("turns", "conversations"),
    "search": ("turn_terms", "record_terms", "record_entries", "segments", "work_keys"),
    "vectors": ("vectors",),
    "records": ("records", "links", "names", "citations", "record_lists", "inbox"),
    "history": ("revisions", "receipts"),
}
_OTHER = "bookkeeping"
_CHANGE = 0.1  # of the store's size, after which it is measured again
_QUICK_TO_MEASURE = 20_000  # turns and records


class Measured(Value):
    used: int  # the store's extent at the time
    parts: dict[str, int]


MEASURED = StoredKind("store_size", Measured, exported=False, forget=None)
_KEY = "last"


def store_bytes(tx: Tx, settings: Settings) -> dict[str, int]:
    """The largest part first."""
    [extent] = tx.session.run("store_extent")
    measured = MEASURED.on(tx.session).get(_KEY)
    if _is_outdated(measured, extent) and _is_small(tx):
        measured = _measure(tx, extent)
    parts = Counter(unmeasured=extent["bytes"] or 0)
    if measured:
        scale = extent["used"] / measured.used
        parts = Counter({part: round(size * scale) for part, size in measured.parts.items()})
    parts.update(free=extent["free"], **_beside_it(settings.home))
    return dict((+parts).most_common())


def measured_again(tx: Tx) -> Measured | None:
    """None while the last measure is good enough. It reads the whole store."""
    [extent] = tx.session.run("store_extent")
    is_due = _is_outdated(MEASURED.on(tx.session).get(_KEY), extent)
    return _measure(tx, extent) if is_due else None


def keep_measure(tx: Tx, measured: Measured) -> None:
    MEASURED.on(tx.session).put(_KEY, measured)


def _is_outdated(measured: Measured | None, extent: Row) -> bool:
    has_changed = measured is None or abs(extent["used"] / measured.used - 1) > _CHANGE
    return has_changed and bool(extent["measurable"])


def _is_small(tx: Tx) -> bool:
    return tx.turns.count() + tx.projections.count_records() <= _QUICK_TO_MEASURE


def _measure(tx: Tx, extent: Row) -> Measured:
    parts: Counter[str] = Counter()
    for row in tx.session.run("store_parts"):
        holders = (part for part, tables in _TABLES.items() if row["name"].startswith(tables))
        parts[next(holders, _OTHER)] += row["bytes"]
    return Measured(used=extent["used"], parts=parts)


def _beside_it(home: Path) -> dict[str, int]:
    return {
        "journal": _size(home.glob("grove.db-wal")),
        "upgrade_copies": _size(home.glob("grove.db.before-*")),
        "tables": _size((home / FOLDER).glob("*")),
    }


def _size(files: Iterable[Path]) -> int:
    size = 0
    for file in files:
        with suppress(OSError):  # removed since it was listed
            size += file.stat().st_size
    return size
