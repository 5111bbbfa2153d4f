"""The unallocated space in SQLite's pages: https://sqlite.org/fileformat2.html#b_tree_pages

`secure_delete` zeroes what is deleted, but not the copy that stays in this gap when SQLite moves a
row within its table or index. No statement short of VACUUM reaches it, so it is zeroed in the file.
SQLite never reads a gap, and no other byte is written.
"""

import os
import struct
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path

# Other pages begin with a page number. Below this, its first byte is no b-tree page's type.
MOST_PAGES = 2**25
_HEADER_BYTES = {2: 12, 5: 12, 10: 8, 13: 8}  # by the page's type
_CELLS_AND_CONTENT = struct.Struct(">3xHH")
_READ_BYTES = 2**20

_descriptors: dict[tuple[int, int], int] = {}
_opening = threading.Lock()


class Gaps:
    """Those of one database, which must have no auto-vacuum and fewer than `MOST_PAGES` pages."""

    def __init__(self, path: Path, page_size: int) -> None:
        self._file = _descriptor(path)
        self._page_size = page_size
        self._zeros = memoryview(bytes(page_size))

    def used(self) -> Iterator[int]:
        """The offsets of the pages with something in their gap. It needs no lock."""
        size = self._page_size
        start = size  # the first page holds only the schema
        while data := os.pread(self._file, _READ_BYTES, start):
            for page in range(0, len(data) - size + 1, size):
                if self._used_gap(data, page):
                    yield start + page
            start += _READ_BYTES

    def zero(self, pages: Iterable[int]) -> None:
        """Only under the write lock and with an empty WAL, when nobody else writes to the file."""
        for page in pages:
            data = os.pread(self._file, self._page_size, page)
            if len(data) == self._page_size and (gap := self._used_gap(data, 0)):
                os.pwrite(self._file, bytes(len(gap)), page + gap.start)

    def flush(self) -> None:
        os.fsync(self._file)

    def _used_gap(self, data: bytes, page: int) -> range | None:
        header = _HEADER_BYTES.get(data[page])
        if header is None:
            return None
        cells, content = _CELLS_AND_CONTENT.unpack_from(data, page)
        start, end = header + 2 * cells, content or 2**16
        if not start < end <= self._page_size:
            return None
        is_blank = data.startswith(self._zeros[start:end], page + start)
        return None if is_blank else range(start, end)


def _descriptor(path: Path) -> int:
    """It stays open while the file exists: closing it would drop all this process's locks on it."""
    with _opening:
        for key, descriptor in list(_descriptors.items()):
            if not os.fstat(descriptor).st_nlink:
                os.close(_descriptors.pop(key))
        found = path.stat()
        key = (found.st_dev, found.st_ino)
        if key not in _descriptors:
            _descriptors[key] = os.open(path, os.O_RDWR)
        return _descriptors[key]
