"""What an export holds, and what a restore did with it."""

from grove.core.values import Value


class Counts(Value):
    turns: int = 0
    revisions: int = 0
    receipts: int = 0
    entries: int = 0  # cursors, projects, tombstones and the other small documents


class Seal(Value):
    """An export's last line."""

    counts: Counts
    sha256: str  # of every byte before that line


class Restored(Value):
    added: Counts
    present: Counts  # the store had them already
    left_out: Counts  # forgotten here, or not taken by a store in use
