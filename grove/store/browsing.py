"""The parts of a row that exist only for a person who browses the graph. Grove never reads them."""

import re
from typing import Any

from grove.core.conversation_summary import ConversationSummary
from grove.core.file_mentions import files_named
from grove.core.records import Record
from grove.core.times import micros
from grove.store.protocol import Row

_PLAIN_NAME = re.compile(r"[^\W\d][\w -]{0,39}")
_OWN_PROPERTIES = frozenset(
    {"id", "project", "type", "title", "body", "status", "basis", "standing", "active", "aliases"}
    | {"valid_from", "valid_to", "recorded_at", "refresh_at", "kept", "doc", "attribute_names"}
    | {"entry", "length", "scope", "terms", "vector", "visited_at"}
)
_MOST_FILES = 50
_LONGEST_PATH = 1_000  # characters; an index takes no long key


def browsed_record(record: Record | None) -> Row:
    if record is None:
        return {"aliases": None, "attributes": {}, "quotes": [], "files": []}
    attributes = {
        f"attribute_{name}" if name in _OWN_PROPERTIES else name: value
        for name, value in record.attributes.items()
        if _PLAIN_NAME.fullmatch(name) and _is_plain(value)
    }
    quotes = {item.locator: item.quote for item in record.evidence if item.checked and item.locator}
    return {
        "aliases": record.aliases or None,
        "attributes": attributes,
        "quotes": [{"turn": turn, "quote": quote} for turn, quote in quotes.items()],
        "files": _paths(record)[:_MOST_FILES],
    }


def browsed_conversation(summary: ConversationSummary) -> Row:
    return {
        "title": summary.shown().title,
        "ended_at": micros(summary.ended_at),
        "commits": summary.commits,
        "files": summary.files,
    }


def _is_plain(value: Any) -> bool:
    """What a property can hold."""
    if isinstance(value, list):
        return all(isinstance(item, str) for item in value)
    if isinstance(value, int):
        return value.bit_length() < 64
    return isinstance(value, str | float)


def _paths(record: Record) -> list[str]:
    """A bare name may be any word with a dot, so it waits for a conversation to bear it out."""
    checked_at = files_named(record.verify.locator or "") if record.verify else []
    named = [word for word in files_named(f"{record.title} {record.body}") if "/" in word]
    inside = [path for path in (*checked_at, *named) if not path.startswith(("/", "~", ".."))]
    return [path for path in inside if len(path) <= _LONGEST_PATH] if record.project else []
