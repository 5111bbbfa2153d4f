"""The text of a file, whatever encoding it was saved in."""

import re
import unicodedata

from grove.capture.documents.passages import Refusal
from grove.local.encodings import encoding_of

_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19]")
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
_RUN_NOT_ASCII = re.compile(rb"[\x80-\xff]{3,}")
_LEGACY_ENCODINGS = (
    "cp1252 cp1251 cp1253 cp1255 cp1256 cp874 koi8_r cp932 euc_jp gb18030 big5 cp949"
)


def decoded(data: bytes, declared: str | None = None) -> str:
    try:
        text = data.decode(encoding_of(data))
    except UnicodeDecodeError:
        text = _legacy_text(data, declared)
    if len(_CONTROL_CHARACTER.findall(text, 0, 8192)) > 2 + min(len(text), 8192) / 100:
        raise Refusal("it is binary, not text. Give it the extension of its real format")
    return tidy(text)


def tidy(text: str) -> str:
    text = text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    lines = text.replace("\u00a0", " ").split("\n")
    return unicodedata.normalize("NFC", "\n".join(line.rstrip(" ") for line in lines))


def _legacy_text(data: bytes, declared: str | None) -> str:
    from charset_normalizer import from_bytes

    if declared:
        try:
            return data.decode(declared)
        except (LookupError, UnicodeError):
            pass
    repaired = data.decode(encoding_of(data), "replace")
    damaged = repaired.count("\ufffd")
    if damaged * 2 < len(repaired) - len(repaired.encode("ascii", "ignore")) - damaged:
        return repaired
    # Accents scattered among plain letters are too little for a detector, and nearly always this.
    in_runs = sum(map(len, _RUN_NOT_ASCII.findall(data)))
    if in_runs * 3 < len(_NOT_ASCII.findall(data)):
        return data.decode("cp1252", "replace")
    if best := from_bytes(data, cp_isolation=_LEGACY_ENCODINGS.split()).best():
        return str(best)
    raise Refusal("it is binary, or in an encoding that cannot be told. Save it as UTF-8")
