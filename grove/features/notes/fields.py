"""The fields that a person changed in a note, as puts."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime, tzinfo
from typing import Any

from pydantic import ValidationError

from grove.core.changes import Put
from grove.core.ontology import Ontology
from grove.core.records import Record
from grove.core.revisions import nest
from grove.core.validation import describe, storable
from grove.features.notes.front_matter import BadNote
from grove.features.notes.note import ATTRIBUTE, FieldHashes, Note, as_word, slot

_FIXED = {
    "standing": "`standing` only reports. Use `grove retract`, or a `supersedes` link",
    "project": "a record cannot move to another project. Undo this, and write a new note there",
    "shared": "only a new record can be shared. Undo this, and write a new note",
}
_EMPTY: dict[str, Any] = {"body": "", "aliases": [], "valid_to": None}
_NAMES = ("id", "type", "shared")
_NOT_CLAIMS = {*_NAMES, *_FIXED, "revision"}


def first_put(note: Note, defaults: Mapping[str, Any], ontology: Ontology, zone: tzinfo) -> Put:
    """All that a new note says."""
    names = {name: value for name, value in note.fields.items() if name in _NAMES}
    return _put(note, {**defaults, **names, **_claims(note, note.fields, ontology, zone)})


def later_puts(
    note: Note, baseline: FieldHashes, record: Record, ontology: Ontology, zone: tzinfo
) -> list[Put]:
    marks = note.field_hashes()
    changed = {n: v for n, v in note.fields.items() if marks[slot(n)] != baseline.get(slot(n))}
    for name in changed.keys() & _FIXED.keys():
        raise BadNote(note.line(name), _FIXED[name])
    removable = _EMPTY | {ATTRIBUTE + name: None for name in record.attributes}
    removed = {n: v for n, v in removable.items() if slot(n) in baseline and n not in note.fields}
    fields = _claims(note, changed, ontology, zone) | removed
    if fields.keys() == {"valid_from"}:
        cause = "`valid_from` dates the edit that comes with it. Change a field too, or undo it"
        raise BadNote(note.line("valid_from"), cause)
    kind, puts = ontology.type(record.type), []
    # What happened does not change, so a new account of it is a correction and not a rival.
    if kind.family == "journal" and not kind.protected and "body" in fields.keys() & record.set_by:
        puts.append({"body": fields.pop("body"), "corrects": record.set_by["body"]})
    puts += [fields] if fields.keys() - {"valid_from"} else []
    return [_put(note, {"id": record.id, **put}) for put in puts]


def _claims(note: Note, fields: dict[str, Any], ontology: Ontology, zone: tzinfo) -> dict[str, Any]:
    claims = {name: value for name, value in fields.items() if name not in _NOT_CLAIMS}
    for name, value in claims.items():
        verb = as_word(name.removeprefix(ATTRIBUTE))
        if name in ("valid_from", "valid_to"):
            claims[name] = _when(value, note.line(name), zone)
        elif verb in ontology.verbs and name not in note.nested:
            raise BadNote(note.line(name), f'`{verb}` takes links alone. Write each as "[[name]]"')
    return claims


def _put(note: Note, fields: dict[str, Any]) -> Put:
    try:
        return Put.model_validate(storable(nest(fields)))
    except ValidationError as error:
        name = str(next(iter(error.errors()[0]["loc"]), ""))
        raise BadNote(note.line(name), describe(error.errors())) from None


def _when(text: str, line: int, zone: tzinfo) -> date:
    """A time with no offset, which is what Obsidian's date picker writes, is the user's own."""
    with suppress(ValueError):
        return date.fromisoformat(text)
    with suppress(ValueError):
        moment = datetime.fromisoformat(text)
        return moment if moment.tzinfo else moment.replace(tzinfo=zone)
    from grove.capture.documents.columns import typed

    column = typed([text], zone, ".")
    if isinstance(when := column.values[0], date):
        return when
    doubt = "could be day/month or month/day" if "day/month" in column.doubt else "is not a date"
    raise BadNote(line, f"{text[:60]!r} {doubt}. Write it as YYYY-MM-DD")
