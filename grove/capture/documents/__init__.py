"""Documents as searchable passages. Converters are imported only when a file needs one."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import tzinfo
from pathlib import Path

from grove.capture.reading import Chunk
from grove.capture.text_lines import is_text_log

__all__ = ["is_document", "read_document"]

KINDS = {
    **dict.fromkeys((".md", ".markdown"), "Markdown"),
    **dict.fromkeys((".txt", ".text", ".rst"), "text"),
    **dict.fromkeys((".html", ".htm"), "HTML"),
    **dict.fromkeys((".csv", ".tsv"), "CSV"),
    **dict.fromkeys((".xlsx", ".xlsm"), "XLSX"),
    ".pdf": "PDF",
    ".docx": "DOCX",
}


def is_document(path: Path) -> bool:
    # Office's lock files and macOS's resource forks borrow the name of a real document.
    if path.suffix.lower() not in KINDS or path.name.startswith(("~$", "._")):
        return False
    return path.suffix.lower() != ".md" or not _is_a_chat(path)


def _is_a_chat(path: Path) -> bool:
    """Aider's log is Markdown."""
    with suppress(OSError):
        if path.is_file():
            with path.open(encoding="utf-8", errors="replace") as file:
                return is_text_log(file.read(100))
    return False


def read_document(path: Path, zone: tzinfo) -> Iterator[Chunk]:
    """The document's passages. The last chunk also holds each of its tables, as Parquet."""
    from grove.capture.documents.document import chunks_of

    return chunks_of(path, KINDS.get(path.suffix.lower(), "text"), zone)
