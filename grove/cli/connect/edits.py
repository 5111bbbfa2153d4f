"""The files that connecting one agent touches, and the ledger of what Grove made in them."""

import json
from pathlib import Path

from grove.cli.connect.edited_file import EditedFile
from grove.cli.connect.settings_file import SettingsFile
from grove.local.files import write_private


class Edits:
    """Opens each file once, so that several parts can edit it. Only saving writes."""

    def __init__(self, home: Path, ledger: Path) -> None:
        self.home = home
        self.notes: list[str] = []
        self.made = _read_ledger(ledger)
        self._ledger = ledger
        self._settings: dict[Path, SettingsFile] = {}
        self._texts: dict[Path, EditedFile] = {}

    def settings(self, path: Path, *, comments: bool = False) -> SettingsFile:
        """`comments`: the file's owner allows them in its JSON."""
        if path not in self._settings:
            self._settings[path] = SettingsFile(path, self.made, comments=comments)
        return self._settings[path]

    def text(self, path: Path) -> EditedFile:
        if path not in self._texts:
            self._texts[path] = EditedFile(path, self.made)
        return self._texts[path]

    def leave(self, what: str, file: EditedFile) -> None:
        self.notes.append(f"{what} in {file.path} was set up by hand, and is left as it is.")

    @property
    def edited(self) -> list[EditedFile]:
        return [file for file in (*self._settings.values(), *self._texts.values()) if file.changes]

    def save_additions(self) -> None:
        """The ledger is written first and removed last, so an interrupted run can be undone."""
        if self.edited:
            self._write_ledger(self.made)
        for file in self.edited:
            file.save()

    def save_removals(self, *, is_the_last: bool) -> None:
        """`is_the_last`: no other folder of the agent is connected, and needs the ledger."""
        for file in self.edited:
            file.save()
        if is_the_last:
            self._ledger.unlink(missing_ok=True)
            return
        undone = {str(file.path) for file in self.edited if file.path.parent != self.home}
        self._write_ledger([name for name in self.made if name.partition("#")[0] not in undone])

    def _write_ledger(self, made: list[str]) -> None:
        write_private(self._ledger, json.dumps(made, indent=2) + "\n")


def _read_ledger(path: Path) -> list[str]:
    try:
        return [str(item) for item in json.loads(path.read_bytes())]
    except (OSError, ValueError, TypeError):
        return []
