"""The only writer of records: resolves names, checks evidence and guards, and gives a receipt."""

from grove.graph.write.reconciler import Reconciler
from grove.graph.write.submission import Submission, WriteOrigin

__all__ = ["Reconciler", "Submission", "WriteOrigin"]
