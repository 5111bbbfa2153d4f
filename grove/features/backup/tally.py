"""The account of one restore."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from grove.core.schemas.backup import Counts, Restored
from grove.core.turns import Turn


@dataclass(slots=True)
class Tally:
    added: Counter[str] = field(default_factory=Counter)
    present: Counter[str] = field(default_factory=Counter)
    left_out: Counter[str] = field(default_factory=Counter)
    times: set[int] = field(default_factory=set)  # when the added revisions were recorded
    # The projects of which something was added, and of which something was left out.
    living: set[str] = field(default_factory=set)
    projects_skipped: set[str] = field(default_factory=set)
    merged_kinds: set[str] = field(default_factory=set)  # taken with the turns, and counted there
    files: list[Path] = field(default_factory=list)  # written so far
    subjects: set[str] = field(default_factory=set)  # of the added revisions
    moved: list[Turn] = field(default_factory=list)  # the store's own turns that have a new seq

    def result(self) -> Restored:
        return Restored(
            added=Counts(**self.added),
            present=Counts(**self.present),
            left_out=Counts(**self.left_out),
        )
