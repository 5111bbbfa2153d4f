"""Another program's settings file, edited so that the rest of it stays as it was."""

import json
import os
import re
import shutil
import tomllib
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from grove.core.errors import SettingsError
from grove.local.encodings import BYTE_ORDER_MARK, encoding_of
from grove.local.files import replacing

_INDENT = re.compile(r'^[ \t]+(?=")', re.MULTILINE)


class BrokenSettingsFile(SettingsError):
    def __init__(self, remedy: str) -> None:
        super().__init__(f"Nothing was changed. {remedy}")
        self.remedy = remedy


class SettingsFile:
    """JSON or TOML. Edit `data`, list each edit in `changes`, then `save`.

    `made` names the file and the sections that Grove created, which alone it may remove.
    """

    def __init__(self, path: Path, made: list[str]) -> None:
        self.path = path
        self.changes: list[str] = []
        self._made = made
        self._target = Path(os.path.realpath(path))  # so that a symlink stays a symlink
        self._is_toml = path.suffix == ".toml"
        try:
            raw = self._target.read_bytes() if self._target.exists() else b""
            self._encoding = encoding_of(raw)
            text = raw.decode(self._encoding)
            self._mark = BYTE_ORDER_MARK if text.startswith(BYTE_ORDER_MARK) else ""
            self._text = text.removeprefix(self._mark)
            self.data = self._parse(self._text.replace("\r\n", "\n"))
        except (OSError, ValueError, RecursionError, TOMLKitError) as error:
            raise self.refusal(f"it cannot be read as {self._format} ({error})") from None
        if not isinstance(self.data, dict):
            raise self.refusal("it is not a JSON object")

    def section(self, *keys: str, kind: type = dict, create: bool = False) -> Any:
        """The table or list under these keys. Unless created, a missing one is a loose empty."""
        parent = self.section(*keys[:-1], create=create) if keys[1:] else self.data
        if keys[-1] not in parent:
            if not create:
                return kind()
            parent[keys[-1]] = kind()
            self._note_made(*keys)
        if not isinstance(parent[keys[-1]], kind):
            expected = "a list" if kind is list else "a table of names"
            raise self.refusal(f"{'.'.join(keys)!r} is not {expected}")
        return parent[keys[-1]]

    def add(self, section: str, name: str, table: dict[str, Any]) -> None:
        """In TOML, a header after dotted keys would swallow the keys that follow it."""
        entry: Any = table
        if self._is_toml and re.search(rf"^\s*['\"]?{section}['\"]?\s*\.", self._text, re.M):
            entry = tomlkit.inline_table()
            entry.update(table)
        self.section(section, create=True)[name] = entry

    def prune(self, *keys: str) -> None:
        """Removes a section that Grove created, if nothing is left in it."""
        parent = self.section(*keys[:-1]) if keys[1:] else self.data
        if self._name(*keys) in self._made and keys[-1] in parent and not parent[keys[-1]]:
            del parent[keys[-1]]

    def prepare(self) -> None:
        """Everything that can be known to fail, fails before any file is written."""
        nearest = next(path for path in (self._target, *self._target.parents) if path.exists())
        folder = nearest.parent if nearest == self._target else nearest
        if not (os.access(nearest, os.W_OK) and os.access(folder, os.W_OK) and folder.is_dir()):
            raise self.refusal("it cannot be written")
        if not self._means_what_was_edited():
            raise self.refusal("its layout cannot be edited safely; use plain [tables]")
        if nearest != self._target:
            self._note_made()

    def save(self) -> None:
        text = self._dump()
        if self._name() in self._made and text.strip() in ("", "{}"):
            self._target.unlink(missing_ok=True)
            return
        if "\r\n" in self._text:
            text = text.replace("\n", "\r\n")
        # A lone surrogate can only have come from a JSON escape, and goes back as one.
        self._replace((self._mark + text).encode(self._encoding, "backslashreplace"))

    def refusal(self, cause: str) -> SettingsError:
        return BrokenSettingsFile(f"Mend {self.path} first: {cause}.")

    @property
    def _format(self) -> str:
        return "TOML" if self._is_toml else "JSON"

    def _parse(self, text: str) -> Any:
        return tomlkit.parse(text) if self._is_toml else json.loads(text.strip() or "{}")

    def _means_what_was_edited(self) -> bool:
        if not self._is_toml:
            return True
        try:
            return _filled(tomllib.loads(self._dump())) == _filled(self.data.unwrap())
        except tomllib.TOMLDecodeError:
            return False

    def _dump(self) -> str:
        if self._is_toml:
            ending = self._text[len(self._text.rstrip("\r\n")) :].replace("\r", "")
            return tomlkit.dumps(self.data).rstrip("\n") + (ending or "\n")
        indent = _INDENT.search(self._text)
        text = json.dumps(self.data, indent=indent[0] if indent else 2, ensure_ascii=False)
        return text + "\n" * (not self._text or self._text.endswith("\n"))

    def _replace(self, content: bytes) -> None:
        self._target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(self._target) as file:
            file.write(content)
            if self._target.exists():
                shutil.copymode(self._target, file.name)

    def _name(self, *keys: str) -> str:
        return "#".join([str(self.path), *keys])

    def _note_made(self, *keys: str) -> None:
        if self._name(*keys) not in self._made:
            self._made.append(self._name(*keys))


def _filled(document: dict[str, Any]) -> dict[str, Any]:
    """A table that only held others is not written once they are gone."""
    return {key: value for key, value in document.items() if value != {}}
