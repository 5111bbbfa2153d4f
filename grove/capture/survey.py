"""Which projects some logs belong to, found from their openings. Nothing is stored."""

from collections import Counter
from contextlib import suppress
from datetime import UTC
from pathlib import Path

from grove.capture.logs import read_file
from grove.capture.opencode_database import OpenCodeDatabase, is_database
from grove.capture.reading import LogPlace, Position
from grove.core.errors import UnreadableFile


def origins_in(path: Path) -> Counter[LogPlace]:
    """How many conversations began at each place. A file that cannot be read has none."""
    with suppress(UnreadableFile, OSError):
        if is_database(path):
            folders = OpenCodeDatabase(path, UTC).folders()
            return Counter(LogPlace(folder=folder) for folder in folders)
        for chunk in read_file(path, Position(), UTC, in_demand=lambda: True):
            if chunk.messages:
                return Counter({message.origin for message in chunk.messages})
    return Counter()
