"""Reads a log of any known format, from a position, as bounded chunks of messages."""

import copy
import re
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import tzinfo
from functools import partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from grove.capture import packed
from grove.capture.continuation import TAIL_LINES, FindEnds, Line, Overlap, find_overlap, line_hash
from grove.capture.decoding import decoder_for
from grove.capture.fingerprint import CHECKED_IN_FULL, Fingerprint
from grove.capture.json_document import BadDocument, CutShort, JsonDocument, is_json_document
from grove.capture.json_lines import JsonLines
from grove.capture.opencode_database import DATABASE_NAME, OpenCodeDatabase, is_database
from grove.capture.readers import READERS, Reader, is_prompt_index, is_speechless, reader_for
from grove.capture.readers.plain import PlainReader
from grove.capture.reading import Chunk, Position
from grove.capture.records import LogRecord, LogSource
from grove.capture.rotation import is_rotated
from grove.capture.text_lines import AIDER_HISTORY, TextLines, is_text_log
from grove.core.errors import UnreadableFile
from grove.local.encodings import encoding_of

CHUNK_MESSAGES = 1_000
CHUNK_BYTES = 4 * 2**20

_SMALL_CHUNK = 0.05  # of a full one
_OVERFULL_CHUNK = 4
_HEAD_BYTES = 2**16
_RECORDS_TO_RECOGNISE = 1000
_LOG_NAME = re.compile(r"\.(?:(?:jsonl|ndjson|json)(?:\.zst)?|jsonl\.gz|zip)$")
_LOG_FILES = (AIDER_HISTORY, DATABASE_NAME)
_SIDE_FOLDERS = frozenset({"tool-results", "tool-outputs", "node_modules", ".git", "__MACOSX"})
# Beside its database, OpenCode keeps credentials and whole checkouts.
_OPENCODES_OTHER_FILES = re.compile(r"/opencode/(?:[\w-]*auth\.json$|(?:worktree|snapshot|repos)/)")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19]")
_EXPECTED = (
    "Grove reads logs of Claude Code, Codex, Pi, Gemini CLI, OpenCode, Copilot CLI, Cursor, Cline "
    "and Aider, exports of ChatGPT and Claude.ai, "
    'and JSON Lines such as {"role": "user", "content": "..."}.'
)


class NotALog(UnreadableFile):
    """A file of a kind that is often something else, such as `.json`, holds no conversation."""


def is_candidate(path: Path) -> bool:
    """Whether a file found in a watched folder is worth offering to `read_file`."""
    name = path.name.lower()
    if not (_LOG_NAME.search(name) or name in _LOG_FILES or is_rotated(path)):
        return False
    is_a_side_file = name.endswith(".meta.json") or name.startswith(("._", ".#"))
    is_in_a_side_folder = not _SIDE_FOLDERS.isdisjoint(path.parts[:-1])
    if is_a_side_file or is_in_a_side_folder:
        return False
    return not _OPENCODES_OTHER_FILES.search(path.as_posix())


def read_file(
    path: Path,
    position: Position,
    zone: tzinfo,
    in_demand: Callable[[], bool] = lambda: False,
    find_ends: FindEnds | None = None,
) -> Iterator[Chunk]:
    """Whatever is new after `position`; everything, if the part already read has changed.

    While `in_demand`, chunks are small, so that the caller can give way more often.
    `find_ends` knows where the readings of other paths ended, since this file may be one of them.
    """
    if is_database(path):
        yield from OpenCodeDatabase(path, zone).chunks(position)
        return
    with path.open("rb", buffering=0) as file:
        try:
            yield from _open_log(path, file, position, find_ends).chunks(zone, in_demand)
        except BadDocument as error:
            raise UnreadableFile(
                f"Cannot read all of {path}: {error}. Copy or export it again."
            ) from None


def _open_log(path: Path, file: BinaryIO, position: Position, find_ends: FindEnds | None) -> "_Log":
    read_from = partial(packed.plain_from, file)
    head = read_from(0)(_HEAD_BYTES)
    if head.startswith(packed.ZIP):
        if not (names := packed.exported_names(file)):
            raise NotALog(f"Cannot read {path} as an export: it holds no conversations.json.")
        archive = JsonDocument(partial(packed.members, file, names))
        return _WholeLog(path, file, archive, "", position)
    if compressed := head.startswith((packed.ZSTANDARD, packed.GZIP)):
        unpacked_from = (
            packed.gunzipped_from if head.startswith(packed.GZIP) else packed.decompressed_from
        )
        read_from = partial(unpacked_from, file)
        head = read_from(0)(_HEAD_BYTES)
    half_a_mark = len(head) < 3 and not head.isascii()
    text = "" if half_a_mark else decoder_for(encoding_of(head)).decode(head)
    if is_json_document(text):
        return _WholeLog(path, file, JsonDocument(lambda: [read_from(0)]), text, position)
    lines = (TextLines if is_text_log(text) else JsonLines)(read_from, head, growing=not compressed)
    return (_WholeLog if compressed else _GrowingLog)(path, file, lines, text, position, find_ends)


class _Log:
    """One reading of one file. A subclass knows what a position means for its kind of file."""

    def __init__(
        self,
        path: Path,
        file: BinaryIO,
        source: LogSource,
        head: str,
        position: Position,
        find_ends: FindEnds | None = None,
    ) -> None:
        self.find_ends = find_ends
        self.path = path
        self.file = file
        self.source = source
        self.head = head
        self.position = position
        self.size = file.seek(0, 2)
        self.finished = False
        self.met_faults = False

    def resume(self) -> int | None:
        """Where in the source to go on from; None if the file has changed."""
        raise NotImplementedError

    def go_on_from(self, overlap: Overlap) -> int:
        """Takes over from an earlier reading of the same log. Returns where in the source."""
        self.position = overlap.from_the_start()
        return 0

    def records(self, start: int) -> Iterator[LogRecord]:
        return self.source.records(start, self.position.line)

    def placed(self, position: Position) -> Position:
        """Turns an offset in the source into one in the file, and adds the fingerprint."""
        raise NotImplementedError

    def chunks(self, zone: tzinfo, in_demand: Callable[[], bool]) -> Iterator[Chunk]:
        stored, start = self.position, self.resume()
        if not start and (overlap := self._overlap()):
            start = self.go_on_from(overlap)
        elif start is None:
            self.position, start = Position(is_mending=stored.had_faults), 0
        from_start = start == 0
        if start and self.position is not stored:  # the cursor must move even if nothing is new
            yield Chunk([], [], self.position, takes_over=True)
        if self.position.offset < self.size:
            kind = READERS.get(self.position.format) or self._recognise(start)
            state = copy.deepcopy(self.position.state.get("reader", {}))
            for chunk in self._read(kind(state, zone, self.path, self.source), start, in_demand):
                yield replace(chunk, from_start=from_start, may_mend=self.position.is_mending)
                from_start = False
        if from_start and stored.offset > self.position.offset:
            # Nothing is whole yet in the new content, but the old position no longer holds.
            yield Chunk([], [], self.position, from_start=True)

    def _read(self, reader: Reader, start: int, in_demand: Callable[[], bool]) -> Iterator[Chunk]:
        end, line, size = start, self.position.line, 0
        try:
            for record in self.records(start):
                reader.take(record)
                end, line, size = record.end, record.line, size + record.size
                fullness = max(reader.held / CHUNK_MESSAGES, size / CHUNK_BYTES)
                is_full = fullness >= 1 or (fullness >= _SMALL_CHUNK and in_demand())
                if is_full and (fullness >= _OVERFULL_CHUNK or not reader.may_take_back()):
                    yield self._chunk(reader, end, line)
                    start, size = end, 0
            self.finished = True
        except BadDocument as error:
            if end > start:
                yield self._chunk(reader, end, line)
            if isinstance(error, CutShort) and reader.written_live:
                return
            raise
        if end > start or isinstance(self, _WholeLog):
            yield self._chunk(reader, end, line)

    def _chunk(self, reader: Reader, end: int, line: int) -> Chunk:
        messages, broken = reader.drain()
        state = {"reader": copy.deepcopy(reader.state)}
        self.met_faults |= bool(broken)
        return Chunk(messages, broken, self.placed(Position(end, line, "", reader.format, state)))

    def _overlap(self) -> Overlap | None:
        if not isinstance(self.source, JsonLines):
            return None
        # An agent's log names its conversation, so it is in doubt only if it may have been cut.
        first = (reader_for(record.value) for record in islice(self.source.records(0, 0), 10))
        is_in_doubt = is_rotated(self.path) or next(filter(None, first), None) is PlainReader
        find_ends = self.find_ends if is_in_doubt else None
        if not (find_ends or self.position.tail):
            return None
        lines = (
            Line(line_hash(record.data), record.line, record.end)
            for record in self.source.records(0, 0)
            if record.value is not None
        )
        return find_overlap(lines, self.position, find_ends)

    def _recognise(self, start: int) -> type[Reader]:
        """The reader for the first record that shows a format; the base while none can yet."""
        foreign = isinstance(self.source, JsonLines) and self._opening() not in ("", "{")
        for count, record in enumerate(self._first_records(start), 1):
            if kind := reader_for(record.value):
                return kind
            if is_prompt_index(record.value):
                raise NotALog(f"{self.path} is an agent's index of prompts, not a conversation.")
            foreign |= self._may_be_anything() or not is_speechless(record.value)
            if count == _RECORDS_TO_RECOGNISE:
                raise self._refusal()
        if foreign:
            raise self._refusal()
        return Reader

    def _first_records(self, start: int) -> Iterator[LogRecord]:
        try:
            yield from (r for r in self.source.records(start, 0) if r.value is not None or r.fault)
        except CutShort:
            return
        except BadDocument as error:
            if self.path.suffix.lower() != ".json":
                raise
            raise NotALog(f"Cannot read {self.path} as a log: {error}. {_EXPECTED}") from None

    def _opening(self) -> str:
        return self.head.lstrip("\ufeff \t\r\n")[:1]

    def _may_be_anything(self) -> bool:
        return self.path.suffix.lower() in (".json", ".zip")

    def _refusal(self) -> UnreadableFile:
        if _CONTROL_CHARACTER.search(self.head):
            cause = "it is binary, not text"
        elif self._opening() not in ("", "{", "["):
            cause = "it is not JSON"
        else:
            cause = "it holds no conversation in a known format"
        error = NotALog if self._may_be_anything() else UnreadableFile
        return error(f"Cannot read {self.path} as a log: {cause}. {_EXPECTED}")


class _GrowingLog(_Log):
    """Lines in a plain file. Reading goes on from a byte offset."""

    source: JsonLines

    def resume(self) -> int | None:
        known = Fingerprint.verified(self.file, self.position.fingerprint, self.position.offset)
        known = None if "read" in self.position.state else known
        self._fingerprint = known or Fingerprint(self.file)
        return self.position.offset if known else None

    def go_on_from(self, overlap: Overlap) -> int:
        if not overlap.may_skip_to_its_end:
            return super().go_on_from(overlap)
        end = overlap.at_its_end()
        self._fingerprint = Fingerprint.of_head(self.file, min(end.offset, CHECKED_IN_FULL))
        self.position = replace(end, fingerprint=self._fingerprint.up_to(end.offset))
        return end.offset

    def records(self, start: int) -> Iterator[LogRecord]:
        self._last_lines: deque[bytes] = deque(maxlen=TAIL_LINES)
        for record in super().records(start):
            self._fingerprint.add(record.start, record.data)
            if record.value is not None:
                self._last_lines.append(record.data)
            yield record

    def placed(self, position: Position) -> Position:
        return replace(
            position,
            fingerprint=self._fingerprint.up_to(position.offset),
            tail=[*self.position.tail, *map(line_hash, self._last_lines)][-TAIL_LINES:],
            had_faults=self.position.had_faults or self.met_faults,
            is_mending=self.position.is_mending and not self.finished,
            was_cut=self.position.was_cut,
        )


class _WholeLog(_Log):
    """A compressed file or a JSON document. Any change to it starts the reading again."""

    def resume(self) -> int | None:
        self._fingerprint = Fingerprint.of_head(self.file).up_to(self.size)
        read: int | None = self.position.state.get("read")
        return read if self._fingerprint == self.position.fingerprint else None

    def placed(self, position: Position) -> Position:
        # Until the end the offset only shows progress: `read` is what a later reading goes by.
        progress = max(self.position.offset, min(self.file.tell(), self.size - 1))
        return replace(
            position,
            offset=self.size if self.finished else progress,
            fingerprint=self._fingerprint,
            state={**position.state, "read": position.offset},
        )
