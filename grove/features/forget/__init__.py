"""Rule 10: the one exception to append-only."""

from grove.features.forget.forget import forget
from grove.features.forget.job import finish_forgetting, is_forgetting, owe_scrub
from grove.features.forget.retention import WithRetention
from grove.features.forget.tombstoned import erase_tombstoned

__all__ = [
    "WithRetention",
    "erase_tombstoned",
    "finish_forgetting",
    "forget",
    "is_forgetting",
    "owe_scrub",
]
