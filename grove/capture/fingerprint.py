"""Tells whether the part of a file that was read is still the same."""

import zlib
from dataclasses import dataclass
from typing import BinaryIO

# This much is checked in full. The rest is sampled, so an append to a huge file stays cheap.
CHECKED_IN_FULL = 32 * 2**20
_SAMPLES = 32
_SAMPLE_BYTES = 4096
_BLOCK = 2**20


@dataclass(slots=True)
class Fingerprint:
    """A running checksum of the bytes of a file that have been read."""

    file: BinaryIO
    length: int = 0
    checksum: int = 0

    @classmethod
    def verified(cls, file: BinaryIO, stored: str, offset: int) -> "Fingerprint | None":
        """The fingerprint to go on from, or None if the file's first `offset` bytes changed."""
        length = stored.partition(":")[0]
        if not length.isdecimal() or file.seek(0, 2) < offset:
            return None
        fingerprint = cls.of_head(file, int(length))
        return fingerprint if fingerprint.up_to(offset) == stored else None

    @classmethod
    def of_head(cls, file: BinaryIO, length: int = CHECKED_IN_FULL) -> "Fingerprint":
        fingerprint = cls(file)
        file.seek(0)
        while block := file.read(min(_BLOCK, length - fingerprint.length)):
            fingerprint.length += len(block)
            fingerprint.checksum = zlib.crc32(block, fingerprint.checksum)
        return fingerprint

    def add(self, offset: int, consumed: bytes) -> None:
        """Takes the very bytes that were parsed, so that a rewrite in mid-reading is noticed."""
        if offset == self.length < CHECKED_IN_FULL:
            self.length += len(consumed)
            self.checksum = zlib.crc32(consumed, self.checksum)

    def up_to(self, offset: int) -> str:
        sampled = 0
        if rest := max(0, offset - self.length):
            for sample in range(1, _SAMPLES + 1):
                end = self.length + rest * sample // _SAMPLES
                start = self.file.seek(max(self.length, end - _SAMPLE_BYTES))
                sampled = zlib.crc32(self.file.read(end - start), sampled)
        return f"{self.length}:{self.checksum:08x}:{offset}:{sampled:08x}"
