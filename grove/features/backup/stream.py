"""The export format: JSON Lines between a header and a checksum. docs/backup.md describes it."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from typing import IO

from pydantic import BaseModel

from grove.core.errors import InvalidInput
from grove.core.schemas.backup import Counts, Seal
from grove.features.backup.files import AT_ONCE

FORMAT = "grove-export"
VERSION = 1
MEDIA_TYPE = "application/jsonl"
_HEADER_BYTES = 1_000
_END = b'{"end":'
_COUNTED = {"entry": "entries", "turn": "turns", "revision": "revisions", "receipt": "receipts"}
_PACKED = (b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"PK\x03\x04", b"\xfd7zXZ", b"BZh")


class _Tally:
    def __init__(self, header: bytes) -> None:
        self._hash = hashlib.sha256(header)
        self._unhashed = bytearray()
        self.kinds: Counter[str] = Counter()

    def add(self, line: bytes) -> None:
        self._unhashed += line
        if len(self._unhashed) >= AT_ONCE:
            self._catch_up()
        self.kinds[kind_of(line)] += 1

    def seal(self) -> Seal:
        self._catch_up()
        counts = {name: self.kinds[kind] for kind, name in _COUNTED.items()}
        return Seal(counts=Counts(**counts), sha256=self._hash.hexdigest())

    def _catch_up(self) -> None:
        self._hash.update(self._unhashed)
        self._unhashed.clear()


class Writer:
    """Writes an export's lines, and the checksum that seals them."""

    def __init__(self, file: IO[bytes]) -> None:
        header = f'{{"format":"{FORMAT}","version":{VERSION}}}\n'.encode()
        file.write(header)
        self._file = file
        self._tally = _Tally(header)

    @property
    def lines(self) -> int:
        return self._tally.kinds.total()

    def write(self, kind: str, item: BaseModel) -> None:
        line = _line(kind, item)
        self._tally.add(line)
        self._file.write(line)

    def finish(self) -> None:
        self._file.write(_line("end", self._tally.seal()))


def verify(file: IO[bytes]) -> Seal:
    """Reads a whole export, and raises unless it is byte for byte as it was written."""
    file.seek(0)
    header = file.readline(_HEADER_BYTES)
    _check_header(header)
    tally = _Tally(header)
    for line in file:
        if line.startswith(_END) and line.endswith(b"\n"):
            if line != _line("end", tally.seal()):
                raise refusal("does not match its checksum, so it was altered or damaged")
            if file.read(1):
                raise refusal("goes on after its checksum line")
            return tally.seal()
        tally.add(line)
    raise refusal("is cut short: it does not end with a whole checksum line")


def bodies(file: IO[bytes]) -> Iterator[tuple[int, str, bytes]]:
    """The number, kind and JSON of each line between a verified export's first and last."""
    file.seek(0)
    for number, line in enumerate(file, start=1):
        if number > 1 and not line.startswith(_END):
            yield number, kind_of(line), line.partition(b":")[2].rstrip().removesuffix(b"}")


def kind_of(line: bytes) -> str:
    return line[:20].partition(b":")[0].strip(b'{" ').decode(errors="replace")


def refusal(fault: str, fix: str = "Use an intact copy, or export again.") -> InvalidInput:
    return InvalidInput(f"The export {fault}. Nothing was changed. {fix}")


def _line(kind: str, item: BaseModel) -> bytes:
    return f'{{"{kind}":{item.model_dump_json()}}}\n'.encode()


def _check_header(line: bytes) -> None:
    if not line:
        raise refusal("is empty")
    if line.startswith(_PACKED):
        raise refusal("is compressed", "Unpack it into a pipe, as in `zcat F | grove restore -`.")
    if json.detect_encoding(line) != "utf-8" or line.endswith(b"\r\n"):
        raise refusal("was saved again with another encoding or other line endings")
    try:
        header = json.loads(line)
    except (ValueError, RecursionError):
        header = None
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        fix = "Name a file made by `grove export`. Logs and notes go to `grove ingest`."
        raise refusal("does not begin with a Grove export's header", fix)
    if (version := header.get("version")) != VERSION:
        known = f"has format {version!r}, and this Grove reads none newer than {VERSION}"
        raise refusal(known, "Upgrade Grove.")
