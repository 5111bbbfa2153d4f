"""Types and verbs: data shipped in `ontology.toml`, and extended in settings."""

import difflib
import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, Literal

from pydantic import Field

from grove.core.errors import InvalidInput, SettingsError
from grove.core.ids import LINK_PREFIX
from grove.core.values import Request, Value, digest

End = Literal["from", "to"]
_NAME = re.compile(r"[a-z][a-z0-9_]{0,39}")
# These would collide with link ids, with the families, or with the stores' own labels.
_RESERVED = re.compile(r"link|record|frame|journal|grove.*")


class RecordType(Request):
    description: str = ""
    family: Literal["frame", "journal"] = "frame"
    statuses: list[str] = []
    active: list[str] = []
    prospective: list[str] = []
    needs_person: list[str] = []
    protected: bool = False
    shared: bool = False

    @property
    def first_status(self) -> str | None:
        return self.statuses[0] if self.statuses else None


class Verb(Request):
    description: str = ""
    from_: list[str] = Field(default=[], alias="from")
    to: list[str] = []
    exclusive: End | None = None
    rests: End | None = None
    replaces: End | None = None


class Ontology(Value):
    """The types that a record may have, and the verbs that may link two."""

    types: dict[str, RecordType]
    verbs: dict[str, Verb]

    def require_type(self, name: str) -> RecordType:
        if name not in self.types:
            raise InvalidInput(unknown("type", name, self.types))
        return self.types[name]

    def require_verb(self, name: str) -> Verb:
        if name not in self.verbs:
            raise InvalidInput(unknown("verb", name, self.verbs))
        return self.verbs[name]

    def type(self, name: str) -> RecordType:
        """Stored records stay readable when their type has left the settings."""
        return self.types.get(name) or RecordType()

    def verb(self, name: str) -> Verb:
        return self.verbs.get(name) or Verb()

    def suits(self, type_name: str, allowed: list[str]) -> bool:
        return not allowed or type_name in allowed or self.type(type_name).family in allowed

    def slot(self, source: str, verb: str, target: str) -> str:
        """The id under which a link's revisions are kept."""
        exclusive = self.verb(verb).exclusive
        ends = (None if exclusive == "to" else source, None if exclusive == "from" else target)
        return _slot_id(verb, *ends)

    def extended(self, types: Mapping[str, RecordType], verbs: Mapping[str, Verb]) -> "Ontology":
        """Adds types and verbs. Naming a built-in one adds to its lists."""
        result = Ontology(
            types=_merged("type", self.types, types), verbs=_merged("verb", self.verbs, verbs)
        )
        for name, kind in result.types.items():
            for status in (*kind.active, *kind.prospective, *kind.needs_person):
                if status not in kind.statuses:
                    raise SettingsError(f"Add {status!r} to the statuses of type {name!r}.")
        for name, verb in result.verbs.items():
            for end in {*verb.from_, *verb.to} - {*result.types, "frame", "journal"}:
                raise SettingsError(f"Verb {name!r}: {unknown('type', end, result.types)}")
            if verb.replaces and verb.replaces != verb.exclusive:
                raise SettingsError(f"Verb {name!r}: the end it replaces must be exclusive.")
        return result


@cache
def built_in() -> Ontology:
    text = files("grove.core").joinpath("ontology.toml").read_text(encoding="utf-8")
    return Ontology.model_validate(tomllib.loads(text))


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    names = list(known)
    near = _twin(name, names) or next(iter(difflib.get_close_matches(name, names, 1, 0.75)), None)
    advice = f"Did you mean {near!r}?" if near else f"Use one of: {', '.join(names)}."
    return f"Unknown {what} {name[:80]!r}. {advice}"


def _stems(name: str) -> set[str]:
    bare = re.sub(r"[\W_]", "", name.casefold()).replace("people", "person")
    return {bare, bare.removesuffix("s"), bare.removesuffix("es"), re.sub("ies$", "y", bare)}


def _twin(name: str, known: Iterable[str]) -> str | None:
    """The known name that differs only by case, plural or punctuation."""
    return next((old for old in known if _stems(old) & _stems(name)), None)


def _merged(what: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(old)
    for name, addition in new.items():
        if name in old:
            merged[name] = _widened(what, name, old[name], addition)
        elif twin := _twin(name, merged):
            raise SettingsError(f"The {what} {name!r} is too like {twin!r}. Use {twin!r}.")
        elif not _NAME.fullmatch(name) or _RESERVED.fullmatch(name):
            raise SettingsError(
                f"{name!r} cannot name a {what}. Use lower-case letters, digits and _, "
                "and none of: link, record, frame, journal, grove…"
            )
        else:
            merged[name] = addition
    return merged


def _widened(what: str, name: str, old: Request, addition: Request) -> Request:
    update = {}
    for field in addition.model_fields_set:
        before, after = getattr(old, field), getattr(addition, field)
        if not isinstance(before, list):
            if field != "description" and before != after:
                raise SettingsError(f"The built-in {what} {name!r} cannot change its {field}.")
            update[field] = after
        elif before or what == "type":  # a verb's empty list already admits every type
            update[field] = list(dict.fromkeys([*before, *after]))
    return old.model_copy(update=update)


@lru_cache(maxsize=4_096)
def _slot_id(verb: str, source: str | None, target: str | None) -> str:
    """One commit asks for the same slots many times."""
    return LINK_PREFIX + digest(verb, source, target)
