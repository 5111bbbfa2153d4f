"""A note taken apart, and its marks: a hash of each thing in it, blind to how it was saved."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from grove.capture.documents.text import tidy
from grove.core.values import digest
from grove.features.notes.file_names import linked_name
from grove.features.notes.front_matter import BadNote, Property, properties, split, typed

FieldHashes = dict[str, str]  # from the hash of a name to the hash of its value
STAMP = "grove"  # the property that holds the marks as they were exported
ATTRIBUTE = "attributes."
_WORDS = ("type", "status", "standing")
_TEXTS = ("id", "title", "project", "revision", "shared", "valid_from", "valid_to", STAMP)
RESERVED = {*_WORDS, *_TEXTS, "aliases", "alias", "attributes", "body"}
_WIKILINK = re.compile(r"\[\[([^\[\]]+)\]\]")
_STAMPED = re.compile(r"v1-[0-9a-f]{8}-((?:[0-9a-f]{16})+)")
_DATED = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(slots=True)
class Note:
    """One Markdown file that stands for a record."""

    fields: dict[str, Any] = field(default_factory=dict)  # an attribute's name has a prefix
    links: dict[tuple[str, str], int] = field(default_factory=dict)  # (verb, name): its line
    lines: dict[str, int] = field(default_factory=dict)
    nested: set[str] = field(default_factory=set)  # the attributes under `attributes`
    stamp: str | None = None

    def field_hashes(self) -> FieldHashes:
        return {slot(name): mark(_steady(value)) for name, value in self.fields.items()}

    def marks(self) -> FieldHashes:
        return self.field_hashes() | {slot(*link): mark(None) for link in self.links}

    def exported(self) -> FieldHashes | None:
        """None for a note that a person wrote, or copied and gave another id."""
        if self.stamp is None:
            return None
        if not (stamped := _STAMPED.fullmatch(self.stamp)):
            cause = f"the `{STAMP}` property was changed. Undo that, or export the note afresh"
            raise BadNote(self.line(STAMP), cause)
        marks = dict(re.findall("(.{8})(.{8})", stamped[1]))
        return marks if marks.get(slot("id")) == mark(self.fields.get("id")) else None

    def line(self, name: str) -> int:
        return self.lines.get(name, 1)


def slot(*name: str) -> str:
    return digest(*name)[:8]


def mark(value: object) -> str:
    return digest(value)[:8]


def stamp_for(marks: FieldHashes, version: object) -> str:
    """`version` keeps apart two exports that read alike, though the record changed between."""
    return f"v1-{mark(version)}-" + "".join(f"{name}{value}" for name, value in marks.items())


def as_word(text: str) -> str:
    """`In progress` and `depends-on`, as the ontology spells them."""
    return re.sub(r"[\s-]+", "_", text.strip().casefold())


def parse(text: str) -> Note:
    parts = split(tidy(text))
    if parts is None:
        raise BadNote(1, "a note must begin with a line `---`, then its properties")
    if parts.body is None:
        raise BadNote(parts.first_line - 1, "the front matter needs a closing line `---`")
    note = Note()
    for item in properties(parts.front, parts.first_line):
        _take(note, item)
    note.stamp = note.fields.pop(STAMP, None)
    body = "\n".join(line.rstrip() for line in parts.body.split("\n")).strip("\n")
    _set(note, "body", body, parts.first_line + parts.front.count("\n") + 1)
    return note


def _take(note: Note, item: Property) -> None:
    name, line = as_word(item.name), item.line
    if name in _WORDS:
        _set(note, name, as_word(_text(item)), line)
    elif name in _TEXTS:
        _set(note, name, _text(item), line)
    elif name in ("aliases", "alias"):
        aliases = (_text(item._replace(value=value)) for value in _as_list(item.value))
        _set(note, "aliases", list(filter(None, aliases)), line)
    elif name == "attributes" and isinstance(item.value, dict):
        for key, value in item.value.items():
            _set(note, ATTRIBUTE + key, typed(value), line)
            note.nested.add(ATTRIBUTE + key)
    elif targets := _targets(item.value):
        note.links.update({(name, linked_name(target)): line for target in targets})
    else:
        _set(note, ATTRIBUTE + item.name, typed(item.value), line)


def _set(note: Note, name: str, value: Any, line: int) -> None:
    """Editors add and drop empty properties at will, so an empty one is no property."""
    if value in (None, "", [], {}):
        return
    if name in note.fields:
        shown = name.removeprefix(ATTRIBUTE)
        raise BadNote(line, f"`{shown}` is on line {note.lines[name]} too. Keep one of them")
    note.fields[name], note.lines[name] = value, line


def _text(item: Property) -> str:
    values = _as_list(item.value)
    if len(values) > 1 or not all(isinstance(value, str) for value in values):
        raise BadNote(item.line, f"`{item.name}` takes plain text. Put it in quotes")
    return "".join(str(value).strip() for value in values if typed(value) is not None)


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _targets(value: Any) -> list[str]:
    """The wikilinks of a value that holds nothing else."""
    match value:
        case [[str(name)]] if not _WIKILINK.search(name):  # without quotes, YAML sees two lists
            return [name]
        case list():
            found = [_targets(item) for item in value if typed(item)]
            return [target for targets in found for target in targets] if all(found) else []
        case str() if not re.search(r"\w", _WIKILINK.sub("", value)):
            return _WIKILINK.findall(value)
    return []


def _steady(value: Any) -> Any:
    """Editors respell numbers and times that nobody touched."""
    match value:
        case list():
            return [_steady(item) for item in value]
        case dict():
            return {key: _steady(item) for key, item in value.items()}
        case float() if value.is_integer():
            return int(value)
        case str() if _DATED.match(value):
            with suppress(ValueError, OverflowError):
                moment = datetime.fromisoformat(value)
                moment = moment.astimezone(UTC) if moment.tzinfo else moment
                return moment.isoformat(timespec="milliseconds")
    return value
