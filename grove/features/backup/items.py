"""What the lines of an export hold, and the checks that a checksum cannot make."""

import re
from base64 import b64decode
from collections.abc import Iterator
from itertools import groupby, islice
from operator import itemgetter
from typing import IO, Annotated, Any, TypeVar

from pydantic import BaseModel, Field, JsonValue, ValidationError
from pydantic_core import to_json

from grove.core.ids import RecordId, is_link
from grove.core.revisions import Revision
from grove.core.times import Instant, micros
from grove.core.turns import Turn
from grove.core.validation import describe
from grove.core.values import Value
from grove.features.backup.stream import bodies, refusal, verify
from grove.store.kinds import STORED_KINDS
from grove.store.ledger import StoredReceipt
from grove.store.protocol import Row

T = TypeVar("T", bound=BaseModel)
Count = Annotated[int, Field(ge=0, lt=2**62)]
PAGE = 1_000
_LABEL = re.compile(r"(?!grove)[a-z][a-z0-9_]{0,39}")  # types and verbs become Neo4j's labels


class ExportHead(Value):
    recorded_at: Instant
    seq: Count


class ExportEntry(Value):
    shelf: str
    key: str
    weight: Count
    value: dict[str, JsonValue]
    # The file on disk that the document names, in base64.
    file: Annotated[str | None, Field(exclude_if=lambda content: content is None)] = None

    def row(self, place: str | None = None) -> Row:
        doc = to_json(self.value).decode()
        named = {"kind": self.shelf, "key": self.key}
        return named | {"weight": self.weight, "place": place, "doc": doc}


_SECTIONS: dict[str, type[BaseModel]] = {
    "head": ExportHead,
    "entry": ExportEntry,
    "turn": Turn,
    "revision": Revision,
    "receipt": StoredReceipt,
}


class ExportContents:
    """A verified export, which can be read a section at a time, and more than once."""

    def __init__(self, file: IO[bytes], head: ExportHead, lines: int) -> None:
        self._file = file
        self.head = head
        self.lines = lines

    def pages(self, model: type[T]) -> Iterator[list[T]]:
        lines = (body for _, kind, body in bodies(self._file) if _SECTIONS[kind] is model)
        while page := list(map(model.model_validate_json, islice(lines, PAGE))):
            yield page

    def shelves(self) -> Iterator[tuple[str, list[ExportEntry]]]:
        for page in self.pages(ExportEntry):
            for shelf, entries in groupby(page, lambda entry: entry.shelf):
                if is_exported(shelf):
                    yield shelf, list(entries)

    @classmethod
    def checked(cls, file: IO[bytes]) -> "ExportContents":
        counts = verify(file).counts
        head: ExportHead | None = None
        for kind, lines in groupby(bodies(file), itemgetter(1)):
            last = None
            for number, _, body in lines:
                try:
                    item = _parsed(kind, body)
                    head = head or (item if isinstance(item, ExportHead) else None)
                    last = _place(item, head, last)
                except ValueError as error:
                    cause = describe(error.errors()) if type(error) is ValidationError else error
                    raise refusal(f"has a bad line {number}: {str(cause).rstrip('.')}") from None
        if head is None:
            raise refusal("has no head line")
        return cls(file, head, sum(counts.model_dump().values()))


def is_exported(shelf: str) -> bool:
    """A kind that only a later release declares is carried as it is."""
    return shelf not in STORED_KINDS or STORED_KINDS[shelf].exported


def _parsed(kind: str, body: bytes) -> BaseModel:
    if kind not in _SECTIONS:
        raise ValueError(f"{kind!r} is not a kind of line")
    item = _SECTIONS[kind].model_validate_json(body)
    if isinstance(item, ExportEntry) and item.shelf in STORED_KINDS:
        STORED_KINDS[item.shelf].model.model_validate(item.value)
        b64decode(item.file or "", validate=True)
    if isinstance(item, Revision):
        linking = is_link(item.subject)
        label = item.fields.get("verb") if linking else RecordId.split(item.subject).type
        if not _LABEL.fullmatch(str(label or "")):
            raise ValueError("it names no valid type or verb")
        if linking and not {"from", "to"} <= item.fields.keys():
            raise ValueError("the link lacks an end")
    return item


def _place(item: BaseModel, head: ExportHead | None, last: Any) -> Any:
    """Where the item sorts in its section. Raises unless that is after `last`, within the head."""
    if head is None:
        raise ValueError("it comes before the head line")
    place: tuple[Any, ...]
    match item:
        case Turn():
            place, late = (item.seq,), item.seq > head.seq
        case Revision():
            place = (micros(item.recorded_at), item.subject, item.revision)
            late = place[0] > micros(head.recorded_at)
        case StoredReceipt():
            place = (micros(item.receipt.recorded_at), item.receipt.id)
            late = place[0] > micros(head.recorded_at)
        case _:
            return None
    if late:
        raise ValueError("it is later than the head line")
    if last is not None and place <= last:
        raise ValueError("it is out of order, or a repeat")
    return place
