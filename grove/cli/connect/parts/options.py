"""Single settings of an agent. One that a person gave is neither changed nor removed."""

import json
from dataclasses import dataclass
from pathlib import Path

from grove.cli.connect.edits import Edits


@dataclass(frozen=True, slots=True)
class ConfigOption:
    """A value under a path of keys."""

    path: Path
    keys: tuple[str, ...]
    value: str | int
    purpose: str
    comments: bool = False

    def add(self, edits: Edits) -> None:
        file = edits.settings(self.path, comments=self.comments)
        if self._is_unset(edits):
            file.section(*self.keys[:-1], create=True)[self.keys[-1]] = self.value
            file.note_made(*self.keys)
            file.changes.append(f"+ {self._name} = {json.dumps(self.value)}, {self.purpose}")

    def remove(self, edits: Edits) -> None:
        file = edits.settings(self.path, comments=self.comments)
        if file.was_made(*self.keys) and self._given(edits) == self.value:
            del file.section(*self.keys[:-1])[self.keys[-1]]
            file.prune(*self.keys[:-1])
            file.changes.append(f"- {self._name}")

    def is_present(self, edits: Edits) -> bool:
        return False  # a person may have set it for another reason

    def faults(self, edits: Edits) -> list[str]:
        return [f"{self._name} must be set, {self.purpose}"] if self._is_unset(edits) else []

    @property
    def _name(self) -> str:
        return ".".join(self.keys)

    def _is_unset(self, edits: Edits) -> bool:
        return self._given(edits) is None

    def _given(self, edits: Edits) -> object:
        """One value in place of a table is the person's answer for all of its keys."""
        value = edits.settings(self.path, comments=self.comments).data
        for key in self.keys:
            if isinstance(value, dict):
                value = value.get(key)
        return value


@dataclass(frozen=True, slots=True)
class ListItem:
    """An item of the list under a path of keys."""

    path: Path
    keys: tuple[str, ...]
    item: str
    purpose: str

    def add(self, edits: Edits) -> None:
        file = edits.settings(self.path)
        if not self._is_listed(edits):
            file.section(*self.keys, kind=list, create=True).append(self.item)
            file.note_made(*self.keys, self.item)
            file.changes.append(f"+ {self._name}, {self.purpose}")

    def remove(self, edits: Edits) -> None:
        file = edits.settings(self.path)
        if file.was_made(*self.keys, self.item) and self._is_listed(edits):
            file.section(*self.keys, kind=list).remove(self.item)
            file.prune(*self.keys)
            file.changes.append(f"- {self._name}")

    def is_present(self, edits: Edits) -> bool:
        return False

    def faults(self, edits: Edits) -> list[str]:
        return [] if self._is_listed(edits) else [f"It needs {self._name}, {self.purpose}"]

    @property
    def _name(self) -> str:
        return f"{self.item} in {'.'.join(self.keys)}"

    def _is_listed(self, edits: Edits) -> bool:
        return self.item in edits.settings(self.path).section(*self.keys, kind=list)
