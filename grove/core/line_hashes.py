"""Lines of code as hashes, which tell whether two lines are the same and keep no copy of either.

A hunk is a stretch of a file after an edit: for each line, a mark and eight hex digits.
Stored hunks depend on `bare_lines` and `line_hash` never changing.
"""

import heapq
import re
from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

KEPT, ADDED = "=", "+"
LANDMARK = "#"  # an added line that is indexed, so that it is found under any path
HUNK_PATTERN = r"^(?:[=+#][0-9a-f]{8})*$"
SHORTEST_LANDMARK = 20  # bytes
MOST_LINES = 10_000  # of a hunk
_FEWEST_LANDMARKS, _MOST_LANDMARKS = 2, 8
_LINES_A_LANDMARK = 30
# What formatters add, drop and swap, and the backslash of a patch inside a script.
_LAYOUT = b" \t\r\f\v'\"`,;()\\"
_HASHED_LINE = re.compile(r"([=+#])(.{8})")
_HASH = re.compile(r".(.{8})")
_ADDED_HASH = re.compile(r"[+#](.{8})")


class HashedLine(NamedTuple):
    mark: str
    hash: str


def bare_lines(text: str) -> list[bytes]:
    """Each line without its layout. One that has nothing else is empty."""
    return text.encode(errors="replace").translate(None, _LAYOUT).split(b"\n")


def line_hash(bare: bytes) -> str:
    return f"{crc32(bare):08x}"


def hunk_of(lines: Sequence[bytes], added: Sequence[bool]) -> str:
    """For bare lines, none of them empty. A hunk that adds nothing is empty."""
    lines = lines[:MOST_LINES]
    marks = [ADDED if is_added else KEPT for is_added in added[:MOST_LINES]]
    if ADDED not in marks:
        return ""
    wanted = min(_FEWEST_LANDMARKS + len(lines) // _LINES_A_LANDMARK, _MOST_LANDMARKS)
    lengths = [(len(line), place) for place, line in enumerate(lines) if added[place]]
    for length, place in heapq.nlargest(wanted, lengths):
        if length >= SHORTEST_LANDMARK:
            marks[place] = LANDMARK
    return "".join([f"{mark}{crc32(line):08x}" for mark, line in zip(marks, lines, strict=True)])


def lines_of(hunk: str) -> list[HashedLine]:
    return list(map(HashedLine._make, _HASHED_LINE.findall(hunk)))


def hashes_of(hunk: str) -> list[str]:
    return _HASH.findall(hunk)


def added_by(hunk: str) -> list[str]:
    return _ADDED_HASH.findall(hunk)


def landmarks_of(hunk: str) -> list[str]:
    return [part[:8] for part in hunk.split(LANDMARK)[1:]]


def holds_lines(hunks: Sequence[str], text: str) -> bool:
    """Whether the hunks have every line of the text, whole."""
    wanted = {line_hash(line) for line in bare_lines(text) if line}
    return bool(wanted) and wanted <= {hash for hunk in hunks for hash in hashes_of(hunk)}
