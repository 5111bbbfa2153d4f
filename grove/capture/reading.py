"""What reading a file yields, whatever its format."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from grove.core.turn_details import NO_DETAIL, TurnDetail


@dataclass(frozen=True, slots=True)
class LogPlace:
    """What a log says about where a conversation ran."""

    project: str | None = None  # named outright, as plain logs can
    folder: str | None = None  # the conversation's first working directory
    remote: str | None = None  # the git remote, as written


@dataclass(frozen=True, slots=True)
class Message:
    """A turn as read: redacted and valid Unicode, but not yet given a project."""

    id: str  # the same on every reading of the same message, from any path
    conversation: str
    role: Literal["human", "agent", "tool"]
    speaker: str
    text: str
    at: datetime | None  # None only if the file gives no time at all
    line: int
    origin: LogPlace
    folder: str | None = None  # the working directory at this message
    locator: str | None = None  # in a document: "page 3", "Sheet1 rows 2-20"
    detail: TurnDetail = NO_DETAIL
    repeats: tuple[str, ...] = ()  # ids that an earlier line, or release, gave the same words

    @property
    def all_text(self) -> str:
        return "\0".join([self.text, *self.detail.texts()])


@dataclass(frozen=True, slots=True)
class BrokenLine:
    line: int
    cause: str  # never quotes the line, which may hold a secret


@dataclass(frozen=True, slots=True)
class Position:
    """How far a file has been read. Stored as JSON, so `state` holds no conversation text."""

    offset: int = 0  # bytes of the file on disk that are consumed
    line: int = 0
    fingerprint: str = ""
    format: str = ""
    state: dict[str, Any] = field(default_factory=dict)
    tail: list[str] = field(default_factory=list)  # the hashes of the last lines read
    had_faults: bool = False  # some line was broken, and may yet be mended
    is_mending: bool = False  # the file is being read again, after a reading that had faults
    was_cut: bool = False  # the file has lost lines that `state` still counts


@dataclass(frozen=True, slots=True)
class TableFile:
    """One table of a document, as Parquet, with the passages that hold the same rows."""

    name: str
    content: bytes
    messages: list[Message]


@dataclass(frozen=True, slots=True)
class Chunk:
    """A bounded piece of a file. It is stored in one transaction with its position."""

    messages: list[Message]
    broken: list[BrokenLine]
    position: Position
    from_start: bool = False  # the first chunk of a reading that began at byte 0
    takes_over: bool = False  # it only moves to where an earlier reading ended, maybe elsewhere
    may_mend: bool = False  # a new message here may belong before some that are stored
    tables: list[TableFile] = field(default_factory=list)
