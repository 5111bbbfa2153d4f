"""The scratch file that an export or a restore passes through."""

import tempfile
from pathlib import Path
from typing import BinaryIO, cast


def scratch(home: Path) -> BinaryIO:
    """In Grove's own folder, since the system's temporary one may be small, or held in memory."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return cast(BinaryIO, tempfile.TemporaryFile(dir=home))
