"""The account of one restore."""

from collections import Counter
from dataclasses import dataclass, field

from grove.core.errors import Conflict
from grove.core.schemas.backup import Counts, Restored


@dataclass(slots=True)
class Tally:
    added: Counter[str] = field(default_factory=Counter)
    present: Counter[str] = field(default_factory=Counter)
    left_out: Counter[str] = field(default_factory=Counter)
    times: set[int] = field(default_factory=set)  # when the added revisions were recorded
    # The projects of which something was added, and of which something was left out.
    living: set[str] = field(default_factory=set)
    projects_skipped: set[str] = field(default_factory=set)
    reordered: bool = False  # some of the store's own turns have a new seq

    def result(self) -> Restored:
        return Restored(
            added=Counts(**self.added),
            present=Counts(**self.present),
            left_out=Counts(**self.left_out),
        )


def histories_differ(subject: str, fix: str = "Restore into an empty store.") -> Conflict:
    return Conflict(
        f"This store and the export have different histories of {subject}. "
        f"Nothing was changed. {fix}"
    )
