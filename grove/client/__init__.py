"""Grove's public Python surface. Nothing outside this list is promised to stay as it is."""

from grove.client.client import Client
from grove.client.spool import Pending
from grove.core.changes import Receipt, ReceiptItem
from grove.core.errors import (
    Conflict,
    Forbidden,
    GroveError,
    InvalidInput,
    NotFound,
    Unauthorized,
    Unavailable,
)
from grove.core.records import Link, Record
from grove.core.schemas.conversations import Conversation, OpenedConversation
from grove.core.schemas.history import History
from grove.core.schemas.reads import Answer
from grove.core.schemas.recollection import Recollection
from grove.core.schemas.status import Status
from grove.core.turns import Turn

__all__ = [
    "Answer",
    "Client",
    "Conflict",
    "Conversation",
    "Forbidden",
    "GroveError",
    "History",
    "InvalidInput",
    "Link",
    "NotFound",
    "OpenedConversation",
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
