"""A record's history, as a reader sees it."""

from grove.core.revisions import Revision
from grove.core.values import Outcome, Value


class PastRevision(Revision):
    outcome: Outcome  # as the fold sees it now, which may differ from its receipt
    withdrawn: bool = False


class History(Value):
    id: str
    revisions: list[PastRevision]
    links: list[PastRevision] = []  # of the link slots that touch the record
