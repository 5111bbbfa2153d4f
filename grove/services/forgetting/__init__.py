"""Rule 10: the one exception to append-only."""

from grove.services.forgetting.forget import erase_buried, forget
from grove.services.forgetting.retention import WithRetention

__all__ = ["WithRetention", "erase_buried", "forget"]
