"""What was last read from each note. It is all hashes, so forgetting need not look here."""

from pathlib import PurePosixPath

from grove.core.ids import canonical
from grove.core.values import Value, digest
from grove.features.notes.file_names import linked_name
from grove.features.notes.note import FieldHashes, Note
from grove.graph import Graph
from grove.store import StoredKind, Tx


class Seen(Value):
    marks: FieldHashes = {}
    links: list[str] = []  # the slots of its links, had each target been spelt as in an export


class NoteReading(Value):
    record: str  # the hash of its id
    copies: dict[str, Seen] = {}  # by the hash of a path


READINGS = StoredKind("note", NoteReading, forget=None)


class Trail:
    """One note's earlier readings, which outlast its being moved or copied."""

    def __init__(self, tx: Tx, owner: str, path: str, project: str | None, note: Note) -> None:
        self.file_name = PurePosixPath(path.replace("\\", "/")).stem
        self.exported = note.exported()
        self._entries = READINGS.on(tx.session)
        self._note = note
        self._place = digest(owner, path)
        self._keys = self._names(project)
        found = self._entries.get_many(self._keys)
        self.reading = next((found[key] for key in self._keys if key in found), None)

    def baseline(self) -> Seen:
        """What this file said last. For a file not met before, the version most like it."""
        copies = self.reading.copies if self.reading else {}
        if self._place in copies:
            return copies[self._place]
        first = [Seen(marks=self.exported, links=list(self.exported))] if self.exported else []
        marks = self._note.marks().items()
        versions = [*first, *copies.values()]
        return min(versions, key=lambda seen: len(seen.marks.items() ^ marks), default=Seen())

    def save(self, record: str, seen: Seen) -> None:
        copies = self.reading.copies if self.reading else {}
        reading = NoteReading(record=digest(record), copies={**copies, self._place: seen})
        self._entries.put_many(dict.fromkeys(self._keys, reading))
        self.save_name(record)

    def name_is_known(self, record: str) -> bool:
        return self._entries.get(_name_key(self.file_name)) == NoteReading(record=digest(record))

    def save_name(self, record: str) -> None:
        self._entries.put(_name_key(self.file_name), NoteReading(record=digest(record)))

    def _names(self, project: str | None) -> list[str]:
        fields = self._note.fields
        if self.exported:
            return [f"stamp/{digest(self._note.stamp)}"]
        kind, title = fields.get("type"), canonical(fields.get("title", self.file_name))
        name = fields.get("id") or (kind, title)
        by_name = f"name/{digest(name, project)}"
        return [f"path/{digest(self._place, fields.get('id') or kind)}", by_name]


def record_of(graph: Graph, reading: NoteReading | None) -> str | None:
    """None if it has been forgotten, or the caller may not see it."""
    return (
        next((id for id in graph.ids() if digest(id) == reading.record), None) if reading else None
    )


def record_in_file(graph: Graph, name: str) -> str | None:
    """The record of a note that a person named, or renamed."""
    return record_of(graph, READINGS.on(graph.tx.session).get(_name_key(name)))


def _name_key(file_name: str) -> str:
    return f"file/{digest(linked_name(file_name))}"
