"""File locks that a child process can inherit. Light: the hook imports it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def locked(path: Path, *, wait: bool = True, shared: bool = False) -> Iterator[int]:
    """Gives the descriptor. The lock lasts until every copy of it is closed.

    Without `wait`, a lock that is held raises BlockingIOError.
    """
    import fcntl

    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        kind = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
        fcntl.flock(descriptor, kind if wait else kind | fcntl.LOCK_NB)
        yield descriptor
    finally:
        os.close(descriptor)


def is_held(path: Path) -> bool:
    if not path.exists():
        return False
    try:
        with locked(path, wait=False, shared=True):  # so that two who ask do not see each other
            return False
    except BlockingIOError:
        return True
