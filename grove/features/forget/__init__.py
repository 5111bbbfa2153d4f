"""Rule 10: the one exception to append-only."""

from grove.features.forget.forget import erase_tombstoned, forget
from grove.features.forget.retention import WithRetention

__all__ = ["WithRetention", "erase_tombstoned", "forget"]
