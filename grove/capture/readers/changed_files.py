"""Which files a tool call changed, named from the root of the repository."""

import os
import posixpath
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from grove.capture.readers.tools import Call, command_of
from grove.capture.readers.values import as_object, as_text

_EDITING_TOOLS = frozenset(
    {"edit", "multiedit", "write", "notebookedit", "create", "replace", "strreplace", "delete"}
    | {"writefile", "editfile", "deletefile", "writetofile", "replaceinfile", "searchreplace"}
)
_EDITOR_TOOLS = frozenset({"strreplaceeditor", "editor"})  # these can also just view
_PATH_FIELDS = ("file_path", "filePath", "path", "notebook_path", "target_file", "absolutePath")
_PATCH_OPENING = "*** Begin Patch"
_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", re.MULTILINE)
_DRIVE = re.compile(r"^(?:([A-Za-z]):|/([a-z]))(?=/)")
_WORKTREE = re.compile(r".*?/(?:\.claude/worktrees|\.worktrees|[^/]+[._-]worktrees)/[^/]+")
_MOST_FILES = 200
_LONGEST_PATH = 4096


def files_changed(call: Call, first_folder: str, folder: str) -> tuple[str, ...]:
    edited = path_edited(call)
    paths = [edited] if edited else _PATCHED_FILE.findall(patch_in(call))[:_MOST_FILES]
    files = (file_named(path, call, first_folder, folder) for path in paths)
    return tuple(dict.fromkeys(filter(None, files)))


def file_named(path: str, call: Call, first_folder: str, folder: str) -> str | None:
    folder = as_text(as_object(call.arguments).get("workdir")) or folder
    return within_repository(path.strip()[:_LONGEST_PATH], first_folder, folder)


def path_edited(call: Call) -> str:
    """The file of a tool that edits one, as the call wrote it."""
    name = call.name.rpartition("__")[2].lower().replace("_", "")
    fields = as_object(call.arguments)
    if name in _EDITING_TOOLS or (name in _EDITOR_TOOLS and fields.get("command") != "view"):
        return next((path for field in _PATH_FIELDS if (path := as_text(fields.get(field)))), "")
    return ""


def patch_in(call: Call) -> str:
    fields = as_object(call.arguments)
    patch = as_text(fields.get("patchText") or fields.get("input")) or command_of(call.arguments)
    return patch if _PATCH_OPENING in patch else ""


def within_repository(path: str, first_folder: str, folder: str) -> str | None:
    """None for a file elsewhere, such as a scratch file or the agent's own notes.

    The folders may be gone or on another machine. The first one then stands for the root.
    """
    path, first_folder, folder = _posix(path), _posix(first_folder), _posix(folder)
    if path.startswith("~/") or "/.git/" in f"/{path}":
        return None
    if not (path.startswith("/") or _DRIVE.match(path)):
        path = posixpath.normpath(posixpath.join(folder, path))
    if not first_folder:
        return None if path.startswith(("/", "..")) or _DRIVE.match(path) else path
    root = _checkout_of(first_folder) or first_folder
    relative = _below(root, path)
    if relative is not None and not _WORKTREE.match(f"/{relative}"):
        return relative
    if worktree := _worktree_of(path, root, folder):
        return _below(worktree, path)
    return None


def _worktree_of(path: str, root: str, folder: str) -> str | None:
    """The root of the other checkout of this repository that holds `path`."""
    on_disk = _checkout_of(posixpath.dirname(path))
    if on_disk and on_disk != root and _shared_git(on_disk) == _shared_git(root):
        return on_disk
    own = _WORKTREE.match(root)
    main = re.sub(r"(?:/\.claude/|/\.|[._-]+)worktrees/.*", "", own[0]) if own else root
    if not path.startswith((f"{main}/", f"{main}.", f"{main}-", f"{main}_")):
        return None
    if on_disk and os.path.isfile(f"{on_disk}/.git"):  # noqa: PTH113
        return on_disk
    if worktree := _WORKTREE.match(path):
        return worktree[0]
    if path.startswith(f"{main}/"):
        return main
    sibling = main + path[len(main) :].partition("/")[0]
    return sibling if f"{folder}/".startswith(f"{sibling}/") else None


def _shared_git(checkout: str) -> str:
    """The folder that a repository's worktrees have in common, wherever they are."""
    git = f"{checkout}/.git"
    with suppress(OSError, ValueError):
        if Path(git).is_file():
            pointer = Path(git).read_text(encoding="utf-8").removeprefix("gitdir:").strip()
            git = posixpath.join(checkout, pointer).rpartition("/worktrees/")[0] or git
        return os.path.realpath(git)
    return git


def _below(root: str, path: str) -> str | None:
    prefix = f"{root.rstrip('/')}/"
    if _DRIVE.match(prefix) and ":" in prefix[:2]:
        # Windows ignores case, and Git Bash writes C:\ as /c/.
        path = _DRIVE.sub(lambda drive: f"{drive[1] or drive[2]}:", path)
        return path[len(prefix) :] if path.lower().startswith(prefix.lower()) else None
    return path[len(prefix) :] if path.startswith(prefix) else None


def _posix(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/")) if path else ""


@lru_cache(maxsize=256)
def _checkout_of(folder: str) -> str | None:
    """A home folder kept in git is no project's repository."""
    home = os.path.expanduser("~")  # noqa: PTH111
    while folder.startswith("/") and folder not in ("/", "//", home):
        if os.path.lexists(f"{folder}/.git"):
            return folder
        folder = posixpath.dirname(folder)
    return None
