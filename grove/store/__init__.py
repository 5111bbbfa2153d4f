"""Storage. A backend runs named queries in transactions; everything typed is written once."""

from grove.store.collections import Shelf
from grove.store.transaction import Store, Tx, open_store

__all__ = ["Shelf", "Store", "Tx", "open_store"]
