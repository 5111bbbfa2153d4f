"""Storage. A backend runs named queries in transactions; everything typed is written once."""

from grove.store.kinds import OwnedFiles, StoredKind
from grove.store.policies import Forgetting, Restoring
from grove.store.transaction import Store, Tx, open_store

__all__ = ["Forgetting", "OwnedFiles", "Restoring", "Store", "StoredKind", "Tx", "open_store"]
