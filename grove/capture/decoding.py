"""From bytes to text and JSON, in the encodings that logs are saved in."""

import codecs
import json
from typing import Any

import orjson

_WINDOWS_BYTES = "grove-windows-bytes"

# Not strict: a tab typed inside a string is no reason to lose the message.
LENIENT_JSON = json.JSONDecoder(strict=False)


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
