"""Rule 10: no secret in a change reaches the store."""

from typing import Any, TypeVar

from pydantic import BaseModel

from grove.core.redaction.text import redact

T = TypeVar("T")


def redacted(value: T) -> T:
    result: T = _redacted(value)
    return result


def _redacted(value: Any) -> Any:
    if type(value) is str:
        return redact(value)
    if isinstance(value, list):
        return [_redacted(item) for item in value]
    if isinstance(value, dict):
        return {redact(key): _redacted_under(key, item) for key, item in value.items()}
    if isinstance(value, BaseModel):
        given = {name: _redacted(getattr(value, name)) for name in value.model_fields_set}
        return value.model_copy(update=given)
    return value


def _redacted_under(key: str, value: Any) -> Any:
    """Some values give themselves away only by their key, as a password does."""
    if not isinstance(value, str):
        return _redacted(value)
    label = f'{key}="'
    together = redact(f'{label}{value}"')
    return (
        together[len(label) : -1]
        if together.startswith(label) and together.endswith('"')
        else redact(value)
    )
