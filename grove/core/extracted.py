"""The ids of extracted records, which say whose turns they came from."""

import re
from functools import lru_cache

from grove.core.ids import RecordId
from grove.core.turns import EVERYONE
from grove.core.values import digest

SHORT_ID = 8  # characters
_KEY_DIGITS = 12
_PRIVATE_ID = re.compile(r":[0-9a-f]{12}~([0-9a-f]{8})\Z")
_EXTRACTED_KEY = re.compile(r"[0-9a-f]{12}(?:~[0-9a-f]{8})?")


def extracted_id(project: str, type: str, audience: str, identity: object) -> str:
    """The same for the same thing. It holds no text, so that an id gives nothing away."""
    key = digest(project, type, audience, identity)[:_KEY_DIGITS]
    if audience != EVERYONE:
        key += f"~{owner_mark(audience)}"
    return str(RecordId(project, type, key))


@lru_cache(maxsize=1_024)
def owner_mark(owner: str) -> str:
    return digest("owner", owner)[:8]


def private_mark(record: str) -> str | None:
    """The mark of the owner whose private turns the record came from, if it did."""
    found = "~" in record and _PRIVATE_ID.search(record)
    return found[1] if found else None


def short_key(record: str) -> str | None:
    """The few characters that stand for an extracted record. None for any other."""
    key = RecordId.split(record).key
    return key[:SHORT_ID] if _EXTRACTED_KEY.fullmatch(key) else None
