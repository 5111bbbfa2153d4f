"""Grove's public Python surface. Nothing outside this list is promised to stay as it is."""

from grove.client.client import Client
from grove.client.spool import Pending
from grove.domain.changes import Receipt, ReceiptItem
from grove.domain.history import History
from grove.domain.reads import Answer
from grove.domain.recollection import Recollection
from grove.domain.records import Link, Record
from grove.domain.status import Status
from grove.domain.turns import Turn
from grove.errors import (
    Conflict,
    Forbidden,
    GroveError,
    InvalidInput,
    NotFound,
    Unauthorized,
    Unavailable,
)

__all__ = [
    "Answer",
    "Client",
    "Conflict",
    "Forbidden",
    "GroveError",
    "History",
    "InvalidInput",
    "Link",
    "NotFound",
    "Pending",
    "Receipt",
    "ReceiptItem",
    "Recollection",
    "Record",
    "Status",
    "Turn",
    "Unauthorized",
    "Unavailable",
]
