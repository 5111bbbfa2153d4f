"""Files that only their owner can read: one that is replaced in one step, and one for scratch."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """The old file stays until the block has ended well and the new one is on the disk."""
    try:
        descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".grove-", suffix=".part")
    except OSError as error:
        error.filename = str(path)  # the draft's name means nothing to the user
        raise
    try:
        with os.fdopen(descriptor, "w+b") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


def scratch(home: Path) -> BinaryIO:
    """In Grove's own folder, since the system's temporary one may be small, or held in memory."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return cast(BinaryIO, tempfile.TemporaryFile(dir=home))
