"""Takes fields out of JSON that may have any shape."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any

from grove.core.times import EPOCH

Json = dict[str, Any]

_NUMBER = re.compile(r"\d{9,19}(?:\.\d+)?")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ]+(\d\d?)(:.*))?", re.IGNORECASE)
_NAMED_UTC = re.compile(r" ?(?:UTC|GMT|Z)$", re.IGNORECASE)
_EPOCH_SECONDS = range(10**9, 4 * 10**9)  # from 2001 to 2096
_YEARS = range(1900, 2200)
_GMT_BEFORE_OFFSET = re.compile(r"(?:GMT|UTC)(?=[+-]\d{4})| \([\w ]+\)$")
_RFC_2822_ENDING = re.compile(
    r" \d\d?:\d\d(?::\d\d)?(?: (?:[+-]\d{4}|UTC?|GMT|Z|[ECMP][SD]T))?(?: \d{4})?$", re.IGNORECASE
)
_NOT_SPEECH = frozenset({"thinking", "reasoning", "reasoning_text", "tool_result"})


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else ""


def as_name(value: Any) -> str:
    """A name or an id, which may be written as a number."""
    return str(value) if type(value) is int else as_text(value)


def as_object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def as_objects(value: Any) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def texts_of(content: Any) -> list[str]:
    """The visible text of content that is a string, a block, or a list of either."""
    if isinstance(content, str):
        return [content]
    blocks = content if isinstance(content, list) else [content]
    return [text for block in blocks if (text := _visible_text(block))]


def text_of(content: Any) -> str:
    return "\n\n".join(texts_of(content))


def _visible_text(block: Any) -> str:
    if not isinstance(block, dict):
        return as_text(block)
    if "text" not in block or block.get("thought") or as_text(block.get("type")) in _NOT_SPEECH:
        return ""
    return as_text(block["text"]) or as_text(as_object(block["text"]).get("value"))


def inside(text: str, tag: str) -> str:
    """What stands between `<tag>` and `</tag>`."""
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


def as_time(value: Any, zone: tzinfo) -> datetime | None:
    """A time in UTC, from ISO 8601, RFC 2822 or an epoch count. No offset means `zone`.

    None for anything that would have to be guessed, and for a program's way to write "never".
    """
    try:
        if isinstance(value, str):
            moment = _written_time(value.strip())
        elif isinstance(value, int | float) and value > 1:
            moment = _epoch_time(value)
        else:
            return None
        moment = (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        return None
    is_unset = abs(moment - EPOCH) < timedelta(days=1)
    return moment if moment.year in _YEARS and not is_unset else None


def _written_time(text: str) -> datetime:
    if _NUMBER.fullmatch(text):
        return _epoch_time(float(text))
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return _loosely_written_time(text)


def _loosely_written_time(text: str) -> datetime:
    from email.utils import parsedate_to_datetime

    if match := _YEAR_FIRST.fullmatch(text):
        year, month, day, hour, rest = match.groups()
        clock = f"{hour or 0:0>2}{_NAMED_UTC.sub('Z', rest or ':00').replace(' ', '')}"
        return datetime.fromisoformat(f"{year}-{month:0>2}-{day:0>2}T{clock}")
    text = _GMT_BEFORE_OFFSET.sub("", text).replace("-0000", "+0000")
    if not _RFC_2822_ENDING.search(text):
        raise ValueError("the parser would pass over this zone, or over AM and PM")
    return parsedate_to_datetime(text)


def _epoch_time(count: float) -> datetime:
    """Seconds, or milli-, micro- or nanoseconds: whichever falls in this century."""
    for per_second in (1, 1e3, 1e6, 1e9):
        if int(count / per_second) in _EPOCH_SECONDS:
            return datetime.fromtimestamp(count / per_second, UTC)
    raise ValueError("some other number, such as 20260921")
