"""The only writer of records: resolves names, checks evidence and guards, and gives a receipt."""

from grove.reconcile.reconciler import Reconciler
from grove.reconcile.submission import Submission, Voice

__all__ = ["Reconciler", "Submission", "Voice"]
