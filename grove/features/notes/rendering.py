"""A record as a note."""

import json
from typing import Any

import yaml

from grove.core.ontology import Ontology
from grove.core.records import Link, Record
from grove.core.rendering import printable
from grove.core.schemas.notes import NoteFile, NotePage
from grove.core.times import iso
from grove.core.values import Standing
from grove.features.notes.file_names import note_name, note_path
from grove.features.notes.note import RESERVED, STAMP, as_word, parse, stamp_for
from grove.graph import Graph
from grove.graph.volunteering import without_taken_back


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def text(self, text: str) -> yaml.ScalarNode:
        quoted = not text.isprintable() or text.startswith("[[")
        return self.represent_scalar("tag:yaml.org,2002:str", text, '"' if quoted else None)


_Dumper.add_representer(str, _Dumper.text)


def note_page(graph: Graph, after: str, limit: int) -> NotePage:
    ids = graph.ids(after=after, limit=limit)
    records = without_taken_back(graph.tx, graph.records(ids))
    links = graph.links(records)
    notes = [
        NoteFile(record=id, path=note_path(id), text=render(record, links[id], graph.ontology))
        for id, record in records.items()
    ]
    return NotePage(notes=notes, next=ids[-1] if len(ids) == limit else None)


def render(record: Record, links: list[Link], ontology: Ontology) -> str:
    """A link is in the note of its `from` end. Obsidian shows it at the other as a backlink."""
    outgoing = [link for link in links if link.from_ == record.id]
    front: dict[str, Any] = {
        "type": record.type,
        "id": record.id,
        "title": record.title,
        "status": record.status,
        "standing": None if record.standing is Standing.CURRENT else record.standing.value,
        "revision": record.revision,
        "aliases": record.aliases,
        "valid_to": record.valid_to and iso(record.valid_to),
    }
    front = {name: value for name, value in front.items() if value}
    for link in outgoing:
        front.setdefault(link.verb, []).append(f"[[{note_name(link.to)}]]")
    for name, value in sorted(record.attributes.items()):
        word = as_word(name)
        clashes = word in RESERVED or word in front or word in ontology.verbs
        nested = clashes or "[[" in json.dumps(value)
        (front.setdefault("attributes", {}) if nested else front)[name] = value
    # Marking the note as it reads back means that whatever YAML loses is never taken for an edit.
    marks = parse(_text(front, record.body)).marks()
    version = [iso(record.recorded_at), *(iso(link.recorded_at) for link in outgoing)]
    return _text(front | {STAMP: stamp_for(marks, version)}, record.body)


def _text(front: dict[str, Any], body: str) -> str:
    dumped = yaml.dump(front, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**30)
    shown = printable(body).strip("\n")
    return f"---\n{dumped}---\n" + (f"\n{shown}\n" if shown else "")
