"""The few characters that stand for a long id in text. Every reader of ids takes them."""

import re

from grove.core.extracted import SHORT_ID, short_key
from grove.core.values import digest

_LONGEST_KEPT = 32  # characters
_HASH = re.compile(r"[0-9a-f]{20,}")
_SHORT = re.compile(rf"[0-9a-f]{{{SHORT_ID}}}")


def short_turn_id(turn: str) -> str:
    """A shipped id may be a padded counter, whose start tells nothing apart, so it stays whole."""
    is_hash = _HASH.fullmatch(turn) and not turn.startswith("0" * SHORT_ID)
    return turn[:SHORT_ID] if is_hash else turn


def short_record_id(record: str) -> str:
    """A name that somebody chose is worth its length, and stays whole."""
    return short_key(record) or record


def shortest_record_id(record: str) -> str:
    """For a brief, where every byte counts. A key made from a title only says the title twice."""
    named = record if len(record) <= _LONGEST_KEPT else hashed_record_id(record)
    return short_key(record) or named


def hashed_record_id(record: str) -> str:
    return digest(record)[:SHORT_ID]


def is_short_id(text: str) -> bool:
    return _SHORT.fullmatch(text) is not None
