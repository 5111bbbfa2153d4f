"""A text file among another program's settings, saved the way that it was found."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from grove.core.errors import SettingsError
from grove.local.encodings import BYTE_ORDER_MARK, encoding_of
from grove.local.files import replacing


class BrokenSettingsFile(SettingsError):
    def __init__(self, path: Path, remedy: str) -> None:
        super().__init__(f"Nothing was changed. {remedy}")
        self.path = path
        self.remedy = remedy


class EditedFile:
    """A file that keeps its encoding, line endings, mode and symlink when it is saved.

    Edit `text`, list each edit in `changes`, then `prepare` and `save`. `made` names the files
    and folders that Grove created, which alone it may remove.
    """

    def __init__(self, path: Path, made: list[str]) -> None:
        self.path = path
        self.changes: list[str] = []
        self._made = made
        self._target = Path(os.path.realpath(path))  # so that a symlink stays a symlink
        try:
            raw = self._target.read_bytes() if self._target.exists() else b""
            self._encoding = encoding_of(raw)
            found = raw.decode(self._encoding)
        except (OSError, ValueError) as error:
            raise self.refusal(f"it cannot be read ({error})") from None
        self._mark = BYTE_ORDER_MARK if found.startswith(BYTE_ORDER_MARK) else ""
        self._line_end = "\r\n" if "\r\n" in found else "\n"
        self.text = found.removeprefix(self._mark).replace("\r\n", "\n")

    def prepare(self) -> None:
        """Everything that can be known to fail, fails before any file is written."""
        nearest = next(path for path in (self._target, *self._target.parents) if path.exists())
        folder = nearest.parent if nearest == self._target else nearest
        if not (os.access(nearest, os.W_OK) and os.access(folder, os.W_OK) and folder.is_dir()):
            raise self.refusal("it cannot be written")
        if nearest != self._target:
            self.note_made()
        new_folders = [f"{above}/" for above in self._target.parents if not above.exists()]
        self._made += [name for name in new_folders if name not in self._made]

    def save(self) -> None:
        if self.was_made() and self.text.strip() in ("", "{}"):
            self._delete()
            return
        text = self._mark + self.text.replace("\n", self._line_end)
        self._target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(self._target) as file:
            # A lone surrogate can only be meant as a JSON escape, and is written as one.
            file.write(text.encode(self._encoding, "backslashreplace"))
            if self._target.exists():
                shutil.copymode(self._target, file.name)

    def refusal(self, cause: str) -> SettingsError:
        return BrokenSettingsFile(self.path, f"Mend {self.path} first: {cause}.")

    def was_made(self, *keys: str) -> bool:
        """Whether Grove created the file or, with keys, that place in it."""
        return self._name(keys) in self._made

    def note_made(self, *keys: str) -> None:
        if not self.was_made(*keys):
            self._made.append(self._name(keys))

    def _name(self, keys: tuple[str, ...]) -> str:
        return "#".join([str(self.path), *keys])

    def _delete(self) -> None:
        self._target.unlink(missing_ok=True)
        with suppress(OSError):  # a folder has come to hold something else
            for folder in self._target.parents:
                if f"{folder}/" in self._made:
                    folder.rmdir()
