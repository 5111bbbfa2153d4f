"""The settings' rules for what is never stored, under every spelling of a path or a project."""

import glob
import os
import re
import sys
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from grove.core.projects import slug_for
from grove.core.settings import CaptureSettings
from grove.core.values import digest
from grove.local.files import write_private
from grove.local.places import (
    FOLDER_SCHEME,
    Place,
    is_repository,
    local_folder,
    place_named,
    place_of,
)

_WILDCARD = re.compile(r"[*?\[]")
_PATHS_IGNORE_CASE = sys.platform in ("darwin", "win32")


class IgnoreRules:
    """`capture.ignore_paths` and `capture.ignore_projects`.

    Only a folder's own files show which repository it belongs to. So when a rule covers a folder,
    the hashes of both are kept in the home, and answer for the folder once it is gone.
    """

    def __init__(self, settings: CaptureSettings, home: Path) -> None:
        self._host = settings.host
        self._answers = home / "ignored"
        self._paths = {rule: _patterns(rule) for rule in settings.ignore_paths}
        self._names: dict[str, str] = {}  # the rule, by each slug and locator that it stands for
        for rule in settings.ignore_projects:
            place = place_named(rule, self._host)
            names = filter(None, (place.remote, place.folder)) if place else [slug_for(rule)]
            self._names |= dict.fromkeys(names, rule)
        self._hashes = set(map(digest, [*self._paths, *settings.ignore_projects]))

    def __bool__(self) -> bool:
        return bool(self._hashes)

    def cover_path(self, path: str) -> bool:
        """A pattern covers what it matches, and everything below."""
        return self._rule_for_path(path) is not None

    def cover_names(self, names: Iterable[str]) -> bool:
        """Whether a rule names one of these slugs or locators."""
        return not self._names.keys().isdisjoint(names)

    def cover_place(self, place: Place) -> bool:
        folder = place.folder and local_folder(place.folder, self._host)
        return self._rule_for_place(place) is not None or bool(folder and self._recalls(folder))

    def cover_folder(self, folder: str, slug: str | None = None) -> bool:
        """For a working directory as a log gives it. `slug` is its project's, if it has one."""
        if not self:
            return False
        path, place = Path(folder), place_of(folder, None, self._host)
        if rule := self._rule_for_path(folder):
            self._remember(path, rule)
            return True
        checkout = _checkout_of(path)
        rule = self._names.get(slug or "")
        if place and not rule:
            # A mere subfolder that is named like an ignored project is not that project.
            rule = self._rule_for_place(place if checkout else place._replace(name=""))
        if rule is None:
            return self._recalls(path)
        # What lies below a plain folder, such as a home, is other projects.
        if checkout and is_repository(path):
            self._remember(checkout, rule)
        else:
            self._remember(path, rule, alone=True)
        return True

    def _rule_for_path(self, path: str) -> str | None:
        spellings = _spellings(path) if self._paths else ()
        for rule, patterns in self._paths.items():
            for pattern in patterns:
                if any(fnmatchcase(f"{spelt}/", f"{pattern}/*") for spelt in spellings):
                    return rule
        return None

    def _rule_for_place(self, place: Place) -> str | None:
        for name in (place.name and slug_for(place.name), place.remote, place.folder):
            if name in self._names:
                return self._names[name]
        folder = place.folder and local_folder(place.folder, self._host)
        return self._rule_for_path(str(folder)) if folder else None

    def _remember(self, folder: Path, rule: str, *, alone: bool = False) -> None:
        if not os.path.isdir(folder):  # noqa: PTH112  (Path.is_dir raises without permission)
            return
        for spelt in _keys(folder, alone=alone):
            if self._answer_for(spelt) != digest(rule):
                write_private(self._answers / digest(spelt), digest(rule))

    def _recalls(self, folder: Path) -> bool:
        """An answer holds for as long as its rule does, unless a new checkout takes the path."""
        if not self:
            return False
        for above in (folder, *folder.parents):
            if os.path.exists(above / ".git"):  # noqa: PTH110
                return False
            keys = _keys(above, alone=False)
            if above == folder:
                keys |= _keys(folder, alone=True)
            if any(self._answer_for(key) in self._hashes for key in keys):
                return True
        return False

    def _answer_for(self, spelt: str) -> str | None:
        with suppress(FileNotFoundError):
            return (self._answers / digest(spelt)).read_text(encoding="ascii")
        return None


def ignored_notice(slug: str) -> str:
    return (
        f"The settings ignore the project {slug!r}, so Grove neither stores nor offers anything of "
        f"it. What it stored before is out of date; `grove forget --project {slug}` erases that."
    )


def _checkout_of(folder: Path) -> Path | None:
    above = (folder, *folder.parents) if folder.is_absolute() else ()
    return next((root for root in above if os.path.exists(root / ".git")), None)  # noqa: PTH110


def _keys(folder: Path, *, alone: bool) -> set[str]:
    """Under which an answer is kept: for the folder alone, or for all below it too."""
    return {f"{spelt}/." if alone else spelt for spelt in _spellings(str(folder))}


def _patterns(rule: str) -> set[str]:
    """The rule as a pattern and as a plain path, each with and without its links followed."""
    written = os.path.expandvars(os.path.expanduser(rule.removeprefix(FOLDER_SCHEME)))  # noqa: PTH111
    patterns = {_comparable(written), *map(glob.escape, _spellings(written))}
    if wildcard := _WILDCARD.search(written):
        cut = max(written.rfind("/", 0, wildcard.start()), 0)
        fixed, rest = written[:cut], _comparable(written[cut:])
        patterns |= {glob.escape(spelt) + rest for spelt in _spellings(fixed) if fixed}
    return patterns


def _spellings(path: str) -> set[str]:
    spellings = {_comparable(path)}
    if os.path.isabs(path):  # noqa: PTH117
        with suppress(OSError, ValueError):
            spellings.add(_comparable(os.path.realpath(path)))
    return spellings


def _comparable(path: str) -> str:
    tidy = os.path.normpath(path.replace("\\", "/")).replace("\\", "/").rstrip("/")
    composed = unicodedata.normalize("NFC", tidy)
    is_windows_path = composed[1:2] == ":"
    return composed.casefold() if _PATHS_IGNORE_CASE or is_windows_path else composed
