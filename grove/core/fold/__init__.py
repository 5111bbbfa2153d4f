"""The fold: from a subject's revisions to its state at any valid time.

Claims are replayed in the order in which they were said, never the order in which they arrived,
so rules 2 to 4 give one answer however the logs were read.
"""

from grove.core.fold.claims import Issue
from grove.core.fold.record import RecordTimeline
from grove.core.fold.slot import SlotTimeline
from grove.core.fold.state import record_at

__all__ = ["Issue", "RecordTimeline", "SlotTimeline", "record_at"]
