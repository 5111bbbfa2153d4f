"""Reads JSON from outside, and says in one line what is wrong with it."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from grove.core.errors import InvalidInput, TooLarge

MAX_BODY_BYTES = 10_000_000
MAX_NESTING = 32
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_SHOWN_ERRORS = 3


def parse_json(raw: bytes) -> Any:
    """Takes UTF-8, UTF-16 and UTF-32, with or without a byte order mark."""
    if len(raw) > MAX_BODY_BYTES:
        raise too_large()
    try:
        return storable(json.loads(raw, parse_constant=_finite, parse_float=_finite))
    except RecursionError:
        raise _too_deep() from None
    except UnicodeDecodeError:
        raise InvalidInput("The input is not JSON in UTF-8 or UTF-16.") from None
    except ValueError as error:
        raise InvalidInput(f"The input is not valid JSON: {error}.") from None


def storable(value: Any, depth: int = 0) -> Any:
    """Replaces the characters that a store or an encoder would refuse."""
    if isinstance(value, str):
        return _UNSTORABLE.sub("\ufffd", value)
    if depth > MAX_NESTING:
        raise _too_deep()
    if isinstance(value, list):
        return [storable(item, depth + 1) for item in value]
    if isinstance(value, dict):
        return {storable(key): storable(item, depth + 1) for key, item in value.items()}
    return value


def describe(errors: Sequence[Mapping[str, Any]]) -> str:
    """Pydantic's errors, without the input, which may hold a secret."""
    lines = []
    for error in errors[:_SHOWN_ERRORS]:
        path = "".join(f"[{p}]" if isinstance(p, int) else f".{p[:60]}" for p in error["loc"])
        message = error["msg"].removeprefix("Value error, ")[:300]
        if error["type"] == "extra_forbidden":
            message = "unknown field"
        elif error["type"] == "string_pattern_mismatch" and error["ctx"]["pattern"] == r"\S":
            message = "must not be blank"
        lines.append(f"{path.lstrip('.') or 'request'}: {message}")
    more = f" (and {len(errors) - _SHOWN_ERRORS} more)" if len(errors) > _SHOWN_ERRORS else ""
    return "; ".join(lines) + more + "."


def too_large() -> TooLarge:
    return TooLarge(f"The request is over the limit of {MAX_BODY_BYTES:,} bytes. Split it.")


def _finite(text: str) -> float:
    number = float(text)
    if not math.isfinite(number):
        raise ValueError(f"{text[:20]} is not a finite number")
    return number


def _too_deep() -> InvalidInput:
    return InvalidInput(f"The input is nested more than {MAX_NESTING} levels deep. Flatten it.")
