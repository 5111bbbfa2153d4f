"""Finds the Markdown files that are notes. Any other is never a person's word."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from grove.capture.documents.passages import Refusal
from grove.capture.documents.text import decoded
from grove.capture.files import find_files, shown
from grove.core.errors import UnreadableFile
from grove.core.schemas.notes import NoteRead, SavedNote
from grove.core.validation import storable
from grove.features.notes.front_matter import split

MARKER = ".grove-notes"  # an export leaves it, to say that typed notes in this folder are Grove's
LARGEST = 2_000_000
_STAMPED = re.compile(r"^grove: *['\"]?v\d+-[0-9a-f]{8}-", re.MULTILINE)
_TYPED = re.compile(r"^['\"]?type['\"]? *:\s*(?:- )?['\"]?(\w*)", re.MULTILINE | re.IGNORECASE)


def markdown_files(roots: Sequence[Path]) -> Iterator[Path]:
    return (path for path in find_files(roots, is_markdown) if is_candidate(path, roots))


def is_markdown(path: Path) -> bool:
    return path.suffix.lower() in (".md", ".markdown")


def is_candidate(path: Path, roots: Sequence[Path]) -> bool:
    """Hidden files and folders hold an editor's drafts, its bin, and old versions."""
    inside = (path.relative_to(root).parts for root in roots if path.is_relative_to(root))
    return is_markdown(path) and any(all(part[0] != "." for part in parts) for parts in inside)


def load(path: Path, folders: Sequence[Path]) -> SavedNote | None:
    """None if the file is no note. `folders` are those that the settings name for notes."""
    if not is_markdown(path):
        return None
    home = next((p for p in path.parents if p in folders or os.path.lexists(p / MARKER)), None)
    try:
        text, whole = _text(path)
    except (OSError, Refusal) as error:
        if home is None or isinstance(error, FileNotFoundError):
            return None
        raise UnreadableFile(getattr(error, "strerror", None) or str(error)) from None
    if not _is_note(text, in_folder=home is not None):
        return None
    if not whole:
        raise UnreadableFile(f"a note has at most {LARGEST:,} bytes. Shorten it")
    inner = path.parent.relative_to(home).parts[::-1] if home else ()
    return SavedNote(path=shown(path), text=storable(text), folders=storable(list(inner[:100])))


def read_in_turn(
    paths: Iterable[Path], read: Callable[[Path, bool], NoteRead | None]
) -> dict[Path, NoteRead]:
    """Tries a failed note again at the end, since it may link to one that came after it."""
    results = {path: result for path in paths if (result := read(path, False))}
    for path in [path for path, result in results.items() if result.error]:
        again = read(path, True) or NoteRead()
        results[path] = again.model_copy(update={"edited": True})
    return results


def _text(path: Path) -> tuple[str, bool]:
    if not path.is_file():
        raise FileNotFoundError  # opening a pipe would wait for ever
    with path.open("rb") as file:
        return decoded(file.read(LARGEST)), not file.read(1)


def _is_note(text: str, *, in_folder: bool) -> bool:
    if _STAMPED.search(text) and in_folder:
        return True  # even if an edit has broken its front matter
    parts = split(text)
    if parts is None:
        return False
    typed = _TYPED.search(parts.front)
    if _STAMPED.search(parts.front) or (typed and in_folder and typed[1]):
        return True
    own_id = typed and rf"^id: *['\"]?(?:[\w.-]+/)?{typed[1]}:\S"
    return bool(own_id and re.search(own_id, parts.front, re.MULTILINE))
