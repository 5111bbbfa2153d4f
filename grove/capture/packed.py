"""The bytes inside a file: as it is, compressed, or in an export's archive."""

import gzip
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import BinaryIO, cast

from grove.capture.json_document import BadDocument
from grove.capture.records import Read

ZSTANDARD = b"\x28\xb5\x2f\xfd"
GZIP = b"\x1f\x8b"
ZIP = b"PK\x03\x04"

_CONVERSATIONS = re.compile(r"(?:^|/)conversations(?:-\d+)?\.json$")
# Small, because a kilobyte can unpack to tens of megabytes.
_COMPRESSED_BLOCK = 1024
_SKIPPED_BLOCK = 2**20


def plain_from(file: BinaryIO, offset: int) -> Read:
    """Keeps its own place, so several readings can share the file."""

    def read(size: int) -> bytes:
        nonlocal offset
        file.seek(offset)
        block = file.read(size)
        offset += len(block)
        return block

    return read


def decompressed_from(file: BinaryIO, offset: int) -> Read:
    blocks = _decompressed(plain_from(file, 0))
    held = memoryview(b"")

    def read(size: int) -> bytes:
        nonlocal held, offset
        while len(held) <= offset:
            offset -= len(held)
            if not (held := memoryview(next(blocks, b""))):
                return b""
        block, held, offset = held[offset : offset + size], held[offset + size :], 0
        return bytes(block)

    return read


def gunzipped_from(file: BinaryIO, offset: int) -> Read:
    stream = gzip.GzipFile(fileobj=cast(BinaryIO, SimpleNamespace(read=plain_from(file, 0))))

    def read(size: int) -> bytes:
        nonlocal offset
        with _unpacking():
            while offset and (skipped := stream.read(min(offset, _SKIPPED_BLOCK))):
                offset -= len(skipped)
            return stream.read(size)

    return read


def _decompressed(read: Read) -> Iterator[bytes]:
    import zstandard

    frame = zstandard.ZstdDecompressor().decompressobj()
    while block := (frame.eof and frame.unused_data) or read(_COMPRESSED_BLOCK):
        if frame.eof:
            frame = zstandard.ZstdDecompressor().decompressobj()
        try:
            data = frame.decompress(block)
        except zstandard.ZstdError:
            raise BadDocument("its Zstandard data is damaged") from None
        if data:
            yield data
    if not frame.eof:
        raise BadDocument("its Zstandard data stops short")


def exported_names(file: BinaryIO) -> list[str]:
    """Each `conversations.json` in an archive. A large export has several, numbered."""
    with _unpacking(), zipfile.ZipFile(file) as archive:
        return sorted(filter(_CONVERSATIONS.search, archive.namelist()))


def members(file: BinaryIO, names: list[str]) -> Iterator[Read]:
    with _unpacking(), zipfile.ZipFile(file) as archive:
        for name in names:
            with archive.open(name) as member:
                yield _unpacking()(member.read)


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, RuntimeError, ValueError, EOFError):
        raise BadDocument("the archive is damaged, incomplete or encrypted") from None
