"""From bytes to text and JSON, in the encodings that logs are saved in."""

import codecs
import json
from typing import Any

import orjson

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_WINDOWS_BYTES = "grove-windows-bytes"

# Not strict: a tab typed inside a string is no reason to lose the message.
LENIENT_JSON = json.JSONDecoder(strict=False)


def encoding_of(head: bytes) -> str:
    """The Unicode encoding that a file's first bytes show. UTF-8 if they show none."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[0:8:2], head[1:8:2]
    if odd and all(even) and not any(odd):
        return "utf-16-le"
    if odd and all(odd) and not any(even):
        return "utf-16-be"
    return "utf-8"


def decoder_for(encoding: str) -> codecs.IncrementalDecoder:
    return codecs.getincrementaldecoder(encoding)(_errors(encoding))


def parse_line(line: bytes, encoding: str) -> Any:
    """The JSON value of a line; None if it is blank. Raises ValueError if it is neither."""
    if encoding == "utf-8":
        try:
            return orjson.loads(line)
        except orjson.JSONDecodeError:
            pass  # It also refuses lone surrogates, a byte order mark and other encodings.
    text = line.decode(encoding, _errors(encoding)).strip("\ufeff\0\x1a\x1e \t\r\n")
    try:
        return LENIENT_JSON.decode(text) if text else None
    except RecursionError:
        raise ValueError("nested too deeply") from None


def _errors(encoding: str) -> str:
    return _WINDOWS_BYTES if encoding == "utf-8" else "replace"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_WINDOWS_BYTES, _as_windows_1252)
