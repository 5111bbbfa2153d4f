"""The JSON operations on a Memory, declared once.

The HTTP routes are made from this table, and a command with no daemon calls it directly, so both
get the same validation, the same permissions and the same answers.
"""

import importlib
import pkgutil
from functools import cache

from grove.features.routes.table import TABLE, Operation

__all__ = ["Operation", "all_operations"]


@cache
def all_operations() -> dict[tuple[str, str], Operation]:
    """By method and path. Importing a module declares its operations."""
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return dict(sorted(TABLE.items(), key=lambda item: item[0][::-1]))
