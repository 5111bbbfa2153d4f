"""Drops the cursors of logs that have long been gone.

Such a log may still come back, as with its disk. It is then read from its start, and gives the
same ids as before, so nothing is stored twice.
"""

import os
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice

from grove.capture.tailer import CURSORS, Cursor
from grove.store import Tx

_GONE_FOR = timedelta(days=30)
_AT_ONCE = 200


def cursors_to_review(tx: Tx, host: str) -> Iterator[list[str]]:
    """The keys of this host's cursors that are to be marked, cleared or dropped, a few at once."""
    cursors = CURSORS.on(tx.session).items()
    ours = (key for key, cursor in cursors.items() if cursor.host == host and _may_go(cursor))
    changing = (key for key in ours if _reviewed(cursors[key], tx.now) != cursors[key])
    while keys := list(islice(changing, _AT_ONCE)):
        yield keys


def review_cursors(tx: Tx, keys: list[str]) -> int:
    """Returns how many it dropped. It looks again, since a log may have been read meanwhile."""
    entries = CURSORS.on(tx.session)
    reviewed = {key: _reviewed(cursor, tx.now) for key, cursor in entries.get_many(keys).items()}
    dropped = [key for key, cursor in reviewed.items() if cursor is None]
    entries.put_many({key: cursor for key, cursor in reviewed.items() if cursor})
    entries.delete(*dropped)
    return len(dropped)


def _may_go(cursor: Cursor) -> bool:
    """Not one that knows what the log alone no longer shows, nor one that cannot spell its path."""
    return not (cursor.position.was_cut or cursor.is_outdated or "\ufffd" in cursor.path)


def _reviewed(cursor: Cursor, now: datetime) -> Cursor | None:
    if not _is_gone(cursor.path):
        return cursor.model_copy(update={"gone_since": None})
    since = min(cursor.gone_since or now, now)
    return None if now - since >= _GONE_FOR else cursor.model_copy(update={"gone_since": since})


def _is_gone(path: str) -> bool:
    try:
        os.lstat(path)
    except OSError as error:  # a folder that may not be read, or a disk that fails, says nothing
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
