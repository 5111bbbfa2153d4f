"""Another program's settings file, edited so that the rest of it stays as it was."""

import re
import tomllib
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from grove.cli.connect import json_text
from grove.cli.connect.edited_file import EditedFile


class SettingsFile(EditedFile):
    """JSON or TOML. Edit `data`, and `prepare` turns the edits into text."""

    def __init__(self, path: Path, made: list[str], *, comments: bool = False) -> None:
        super().__init__(path, made)
        self._is_toml = path.suffix == ".toml"
        self._comments = comments
        try:
            self.data = self._parse(self.text)
        except (ValueError, RecursionError, TOMLKitError) as error:
            kind = "TOML" if self._is_toml else "JSON"
            raise self.refusal(f"it cannot be read as {kind} ({error})") from None
        if not isinstance(self.data, dict):
            raise self.refusal("it is not a JSON object")

    def section(self, *keys: str, kind: type = dict, create: bool = False) -> Any:
        """The table or list under these keys. Unless created, a missing one is a loose empty."""
        if not keys:
            return self.data
        parent = self.section(*keys[:-1], create=create)
        if keys[-1] not in parent:
            if not create:
                return kind()
            parent[keys[-1]] = kind()
            self.note_made(*keys)
        if not isinstance(parent[keys[-1]], kind):
            expected = "a list" if kind is list else "a table of names"
            raise self.refusal(f"{'.'.join(keys)!r} is not {expected}")
        return parent[keys[-1]]

    def add(self, section: str, name: str, table: dict[str, Any]) -> None:
        """In TOML, a header after dotted keys would swallow the keys that follow it."""
        entry: Any = table
        if self._is_toml and re.search(rf"^\s*['\"]?{section}['\"]?\s*\.", self.text, re.M):
            entry = tomlkit.inline_table()
            entry.update(table)
        self.section(section, create=True)[name] = entry

    def prune(self, *keys: str) -> None:
        """Removes the section, and those above it, if Grove created them and they are empty."""
        if not keys:
            return
        parent = self.section(*keys[:-1])
        if self.was_made(*keys) and keys[-1] in parent and not parent[keys[-1]]:
            del parent[keys[-1]]
        self.prune(*keys[:-1])

    def prepare(self) -> None:
        super().prepare()
        self.text = self._as_toml() if self._is_toml else json_text.edited(self.text, self.data)
        if not self._means_what_was_edited():
            advice = "use plain [tables]" if self._is_toml else "give each key once"
            raise self.refusal(f"its layout cannot be edited safely; {advice}")

    def _parse(self, text: str) -> Any:
        if self._is_toml:
            return tomlkit.parse(text)
        return json_text.parsed(text, comments=self._comments)

    def _means_what_was_edited(self) -> bool:
        try:
            if self._is_toml:
                return _filled(tomllib.loads(self.text)) == _filled(self.data.unwrap())
            return bool(self._parse(self.text) == self.data)
        except ValueError:
            return False

    def _as_toml(self) -> str:
        """The blank lines at its two ends stay as they were."""
        opening = self.text[: len(self.text) - len(self.text.lstrip("\n"))]
        ending = self.text[len(self.text.rstrip("\n")) :] if self.text else "\n"
        return opening + tomlkit.dumps(self.data).strip("\n") + ending


def _filled(document: dict[str, Any]) -> dict[str, Any]:
    """A table that only held others is not written once they are gone."""
    return {key: value for key, value in document.items() if value != {}}
