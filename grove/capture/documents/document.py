"""Reads one document as chunks of passages."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import tzinfo
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from grove.capture.documents import converters, delimited, passages
from grove.capture.documents.passages import Passage, Refusal
from grove.capture.documents.text import decoded
from grove.capture.readers.identity import digest
from grove.capture.reading import Chunk, LogPlace, Message, Position, TableFile
from grove.core.errors import UnreadableFile
from grove.core.redaction.text import PrivateSpans, redact, valid_unicode, without_echo

if TYPE_CHECKING:
    from grove.capture.documents.tables import Table

LARGEST_DOCUMENT = 50 * 2**20

_CHUNK_PASSAGES = 500
_PAGE_MARK = re.compile(r"\n\f(\d+)\f\n")


def chunks_of(path: Path, kind: str, zone: tzinfo) -> Iterator[Chunk]:
    conversation = f"document:{redact(path.name)}"
    try:
        data = _bytes_of(path)
        if kind in ("CSV", "XLSX"):
            tables = _tables(data, kind, zone)
            sections = [list(table.passages()) for table in tables]
        else:
            tables, sections = [], [list(_prose_passages(data, kind))]
    except Refusal as refusal:
        raise UnreadableFile(f"Cannot read {path} as {kind}: {refusal}.") from None
    except ImportError:
        raise UnreadableFile(
            f"Reading {path} as {kind} needs the document converters. "
            "Install them with: pip install 'grove-memory[documents]'"
        ) from None
    messages = list(_messages(chain(*sections), conversation, path))
    doubts = [doubt for table in tables for doubt in table.doubts]
    files, remaining = [], iter(messages)
    for table, section in zip(tables, sections, strict=False):
        own = list(islice(remaining, len(section)))
        if table.row_numbers:
            files.append(
                TableFile(table.file_name(conversation), table.as_parquet(conversation), own)
            )
    for start in range(0, len(messages) or 1, _CHUNK_PASSAGES):
        end = min(start + _CHUNK_PASSAGES, len(messages))
        offset = len(data) * end // len(messages) if messages else len(data)
        position = Position(offset, end, format="document")
        yield Chunk(
            messages[start:end],
            [] if start else doubts,
            position,
            from_start=not start,
            tables=files if end == len(messages) else [],
        )


def _bytes_of(path: Path) -> bytes:
    if path.stat().st_size > LARGEST_DOCUMENT:
        raise Refusal(f"it is larger than the limit of {LARGEST_DOCUMENT // 2**20} MB. Split it")
    return path.read_bytes()


def _prose_passages(data: bytes, kind: str) -> Iterable[Passage]:
    """The whole text is cleaned before it is cut, so that no cut runs through a secret."""
    if kind == "PDF":
        return _page_passages(converters.pdf_pages(data))
    convert = {"HTML": converters.html_as_markdown, "DOCX": converters.docx_as_markdown}
    text = redact(without_echo(convert[kind](data) if kind in convert else decoded(data)))
    return passages.of_text(text) if kind == "text" else passages.of_markdown(text)


def _page_passages(pages: list[str]) -> Iterator[Passage]:
    """The pages are redacted as one text, since a key can run over a page break."""
    spans = PrivateSpans()
    public = (spans.public_part(page.replace("\f", "\n")) for page in pages)
    marked = "".join(f"\n\f{number}\f\n{page}" for number, page in enumerate(public, 1))
    parts = _PAGE_MARK.split(redact(without_echo(marked)))
    for number, page in zip(parts[1::2], parts[2::2], strict=True):
        yield from passages.of_text(page, f"page {number}")


def _tables(data: bytes, kind: str, zone: tzinfo) -> list["Table"]:
    from grove.capture.documents.tables import table_of

    if kind == "CSV":
        rows, marks = delimited.rows_of(decoded(data))
        return [table_of("", rows, zone, marks)]
    return [
        table_of(sheet, rows, zone, ".") for sheet, rows in converters.xlsx_sheets(data).items()
    ]


def _messages(found: Iterable[Passage], conversation: str, path: Path) -> Iterator[Message]:
    folder = valid_unicode(str(path.absolute().parent))
    origin = LogPlace()  # whoever ingests a document says which project it is for
    seen: Counter[str] = Counter()
    for passage in found:
        seen[passage.text] += 1
        yield Message(
            id=digest(conversation, passage.text, seen[passage.text]),
            conversation=conversation,
            role="tool",
            speaker="document",
            text=passage.text,
            at=None,
            line=passage.line,
            origin=origin,
            folder=folder,
            locator=passage.locator,
        )
