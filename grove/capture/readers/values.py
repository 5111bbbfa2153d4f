"""Takes fields out of JSON that may have any shape."""

import re
from datetime import UTC, datetime, tzinfo
from typing import Any

Json = dict[str, Any]

_NUMBER = re.compile(r"\d{9,19}(?:\.\d+)?")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ]+(\d\d?)(:.*))?", re.IGNORECASE)
_NAMED_UTC = re.compile(r" ?(?:UTC|GMT|Z)$", re.IGNORECASE)
_LATEST_EPOCH_SECONDS = 1e11
_NOT_SPEECH = frozenset({"thinking", "reasoning", "reasoning_text", "tool_result"})


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else ""


def as_name(value: Any) -> str:
    """A name or an id, which may be written as a number."""
    return str(value) if isinstance(value, str | int) and not isinstance(value, bool) else ""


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
    """A time in UTC, from ISO 8601, RFC 2822 or an epoch count. No offset means `zone`."""
    try:
        if isinstance(value, str):
            moment = _written_time(value.strip())
        elif isinstance(value, int | float) and value > 1:
            moment = _epoch_time(value)
        else:
            return None
        return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        return None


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
    if text.upper().endswith(("AM", "PM")):
        raise ValueError("RFC 2822 would take this for a zone")
    return parsedate_to_datetime(text)


def _epoch_time(count: float) -> datetime:
    """Seconds, or milli-, micro- or nanoseconds: whichever falls before the year 5000."""
    for per_second in (1, 1e3, 1e6, 1e9):
        if count / per_second < _LATEST_EPOCH_SECONDS:
            return datetime.fromtimestamp(count / per_second, UTC)
    raise ValueError("too large for a time")
