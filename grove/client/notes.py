"""A folder of notes on this machine, written from the memory and read back into it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from grove.client.connection import Connection
from grove.core.errors import Forbidden, InvalidInput
from grove.core.schemas.notes import NoteFile, NotePage, NoteRead, SavedNote
from grove.core.values import Value
from grove.features.notes.files import MARKER, load, markdown_files, read_in_turn
from grove.features.notes.note import parse
from grove.graph.ignoring import IgnoreRules
from grove.local.files import replacing

_MARKER_TEXT = "Grove takes an edit of a typed note in this folder as a person's word.\n"


class NotesWritten(Value):
    written: int
    unchanged: int
    kept: list[str]  # they hold edits that were not read
    orphans: list[str]  # their records are gone


class NoteExport:
    """One export of records to a folder of notes."""

    def __init__(self, connection: Connection, folder: Path) -> None:
        self._connection = connection
        self._folder = folder
        self._written = self._unchanged = 0
        self._kept: list[str] = []

    def run(self, project: str | None) -> NotesWritten:
        filed = self._filed()
        for note in self._notes(project):
            for path in filed.pop(note.record, None) or [self._place_for(note)]:
                self._write(path, note.text.encode())
        left = [] if project else [path for paths in filed.values() for path in paths]
        return NotesWritten(
            written=self._written,
            unchanged=self._unchanged,
            kept=self._kept,
            orphans=[str(path) for path in left if self._was_exported(path)],
        )

    def _notes(self, project: str | None) -> Iterator[NoteFile]:
        after: str | None = ""
        while after is not None:
            request = {"project": project, "after": after}
            page = self._connection.call("GET", "/v1/notes", NotePage, request)
            if not (self._folder / MARKER).exists():
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                (self._folder / MARKER).write_text(_MARKER_TEXT, encoding="utf-8")
            yield from page.notes
            after = page.next

    def _filed(self) -> dict[str, list[Path]]:
        """Where each record's notes are now, since a person may move and rename them."""
        filed = defaultdict(list)
        for path in markdown_files([self._folder]):
            try:
                if (saved := load(path, [self._folder])) and (id := _id_in(saved.text)):
                    filed[id].append(path)
            except InvalidInput:
                continue  # it is kept, and reported if it lies where a note must go
        return filed

    def _place_for(self, note: NoteFile) -> Path:
        path = self._folder / note.path
        if Path(note.path).anchor or ".." in path.relative_to(self._folder).parts:
            raise InvalidInput(f"The daemon named a path outside the folder: {note.path!r}.")
        return path

    def _write(self, path: Path, content: bytes) -> None:
        old = _bytes(path)
        if old == content:
            self._unchanged += 1
        elif old is None or (self._is_spent(path, content) and _bytes(path) == old):
            path.parent.mkdir(exist_ok=True)
            with replacing(path) as file:
                file.write(content)
            self._written += 1
        else:
            self._kept.append(str(path))

    def _is_spent(self, path: Path, successor: bytes) -> bool:
        """Whether the file is this record's note, and says nothing that Grove has yet to read."""
        try:
            saved = load(path, [self._folder])
            if saved is None or _id_in(saved.text) != _id_in(successor.decode()):
                return False
            note = parse(saved.text)
            untouched = note.marks() == note.exported()
            return untouched or not _send(self._connection, saved, dry_run=True).edited
        except (InvalidInput, Forbidden):
            return False

    def _was_exported(self, path: Path) -> bool:
        saved = load(path, [self._folder])
        return saved is not None and parse(saved.text).stamp is not None


def ingest_notes(
    connection: Connection, roots: Sequence[Path], project: str, dry_run: bool
) -> dict[Path, NoteRead]:
    """Reads the notes under these paths, and says what came of each."""
    settings = connection.settings.capture
    ignore_rules = IgnoreRules(settings, connection.settings.home)

    def read(path: Path, last_try: bool) -> NoteRead | None:
        try:
            saved = None if ignore_rules.cover_path(str(path)) else load(path, settings.notes)
        except InvalidInput as error:
            return NoteRead(edited=True, error=str(error))
        if saved is None:
            return None
        return _send(connection, saved, project=project, dry_run=dry_run, last_try=last_try)

    return read_in_turn(markdown_files(roots), read)


def _send(connection: Connection, saved: SavedNote, **options: object) -> NoteRead:
    return connection.call("POST", "/v1/notes", NoteRead, saved.model_dump() | options)


def _id_in(text: str) -> str | None:
    return parse(text).fields.get("id")


def _bytes(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None
