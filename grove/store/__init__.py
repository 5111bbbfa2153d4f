"""Storage. A backend runs named queries in transactions; everything typed is written once."""

from grove.store.kinds import StoredKind
from grove.store.transaction import Store, Tx, open_store

__all__ = ["Store", "StoredKind", "Tx", "open_store"]
