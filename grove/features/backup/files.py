"""The scratch file that an export or a restore passes through."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, cast

_IN_MEMORY = 32 * 2**20
# A thread that lets go of the GIL very often, as for small reads, keeps the others from getting it.
AT_ONCE = 2**20  # bytes


def scratch(home: Path) -> BinaryIO:
    """A nameless file, wherever there is most room: a full disk is a common reason to export."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    folders = [home]
    with suppress(FileNotFoundError):  # raised if no temporary folder can be written to
        folders.append(Path(tempfile.gettempdir()))
    roomiest = max(folders, key=lambda folder: shutil.disk_usage(folder).free)
    return cast(
        BinaryIO, tempfile.SpooledTemporaryFile(_IN_MEMORY, buffering=AT_ONCE, dir=str(roomiest))
    )
