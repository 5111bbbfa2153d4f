"""From a folder or a git remote to a project's locators. Light: the hook imports it.

Git's files are read directly, so that no repository's configuration can make Grove run a program.
"""

import os
import posixpath
import re
import sys
import unicodedata
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

FOLDER_SCHEME = "file://"
_URL = re.compile(r"[a-z][a-z0-9+]*://(?:[^/]*@)?([^/:]+)(?::\d*)?/+(.+)", re.IGNORECASE)
_SCP = re.compile(r"(?:[^/@]+@)?([^/:\\]{2,}):/*(.+)")
_BARE = re.compile(r"([\w-]+(?:\.[\w-]+)+)/(.+)")
_WINDOWS_PATH = re.compile(r"[A-Za-z]:[\\/]|\\\\")
_LONG_PATH_PREFIX = re.compile(r"^//\?/")
_DRIVE = re.compile(r"^(?:/?([a-z]):|/(?:mnt/|cygdrive/)([a-z]))(?=/|$)", re.IGNORECASE)
_AGENT_WORKTREE = re.compile(r"/\.claude/worktrees/.*")
_REMOTE_URL = re.compile(r'^\s*\[remote "([^"]+)"\][^\[]*?^\s*url\s*=\s*"?([^"\r\n]+)', re.M)


class Place(NamedTuple):
    name: str  # the repository's or the folder's, from which a slug is made
    remote: str | None
    folder: str | None
    given: str | None = None  # the folder as it was named, which may be a worktree or a link
    checkout: str | None = None  # stays the same when the folder moves or its remote changes

    @property
    def locator(self) -> str:
        return self.remote or self.folder or self.name


def remote_locator(url: str) -> str | None:
    """`host/org/repo`, however the remote was spelt, and without its credentials."""
    url = url.strip()
    if url.startswith(FOLDER_SCHEME):
        return None
    match = _URL.fullmatch(url) or _SCP.fullmatch(url) or _BARE.fullmatch(url)
    if not match:
        return None
    path = match[2].rstrip("/").removesuffix(".git")
    # A careless script can leave an `origin` such as https://host/..git, which names nothing.
    return f"{match[1]}/{path}".lower() if path.strip("./") else None


def place_named(text: str, host: str) -> Place | None:
    """The place that a `project` argument names. None if it is a plain slug."""
    if text.startswith(FOLDER_SCHEME):
        where, _, path = text.removeprefix(FOLDER_SCHEME).partition("/")
        if where in ("", host):
            return place_of(path if _WINDOWS_PATH.match(path) else f"/{path}", None, host)
        return Place(_last_part(text), None, text.rstrip("/"))
    if text.startswith(("/", "~/")) or _WINDOWS_PATH.match(text):
        return place_of(str(Path(text).expanduser()), None, host)
    if remote := remote_locator(text):
        return Place(_last_part(remote), remote, None)
    return None


def place_of(folder: str | None, remote_url: str | None, host: str) -> Place | None:
    """Where a conversation ran. The folder may be gone, or on another machine."""
    remote = remote_locator(remote_url) if remote_url else None
    if not folder:
        return Place(_last_part(remote), remote, None) if remote else None
    path = _plain_path(folder)
    checkout = None
    if repository := _repository(Path(path)):
        root, configured = repository
        # An old log may come from another repository than the one that its folder now holds.
        checkout = _checkout_mark(root, host) if remote in (None, configured) else None
        path, remote = root.as_posix(), remote or configured
    elif path.startswith("/") and not path.startswith("//"):
        with suppress(OSError, ValueError):
            path = Path(os.path.realpath(path)).as_posix()
        if remote and remote == _remote_of_home(Path(path)):
            remote = None
    return Place(_last_part(remote or path), remote, _locator(path, host), folder, checkout)


def spellings_of(place: Place, host: str) -> set[str]:
    """Keys for its folder. An earlier release stored a plain folder with its links unfollowed."""
    keys = {folder_key(place.folder)} if place.folder else set()
    if place.given and not (place.remote or is_repository(Path(place.given))):
        keys.add(folder_key(_locator(_plain_path(place.given), host)))
    return keys


@lru_cache(maxsize=8_192)
def folder_key(locator: str) -> str:
    """The same for every spelling of a folder's locator."""
    host = locator.removeprefix(FOLDER_SCHEME).partition("/")[0]
    return f"{host.casefold()}:{comparable_path(locator)}"


def comparable_path(folder: str) -> str:
    """For a path or a folder's locator. Windows and macOS ignore case, and WSL mounts drives."""
    if folder.startswith(FOLDER_SCHEME):
        folder = "/" + folder.removeprefix(FOLDER_SCHEME).partition("/")[2]
    path = unicodedata.normalize("NFC", folder.replace("\\", "/").rstrip("/"))
    path, drives = _DRIVE.subn(r"\1\2:", path)
    return path.casefold() if drives or sys.platform == "darwin" else path


def is_remote(locator: str) -> bool:
    return not locator.startswith(FOLDER_SCHEME)


def repository_name(locator: str) -> str:
    return _last_part(locator).casefold()


def is_repository(folder: Path) -> bool:
    return _repository(folder) is not None


def local_folder(locator: str, host: str) -> Path | None:
    """The folder that a locator names, if it is on this host."""
    prefix = f"{FOLDER_SCHEME}{host}/"
    if not locator.startswith(prefix):
        return None
    path = locator.removeprefix(prefix)
    return Path(path if _WINDOWS_PATH.match(path) else f"/{path}")


def _plain_path(folder: str) -> str:
    path = _LONG_PATH_PREFIX.sub("", folder.replace("\\", "/"))
    return posixpath.normpath(_AGENT_WORKTREE.sub("", path) or "/")


def _locator(path: str, host: str) -> str:
    return f"{FOLDER_SCHEME}{host}/{path.lstrip('/')}"


def _checkout_mark(root: Path, host: str) -> str | None:
    """Git writes `description` once, when it makes a repository, and a move keeps the file."""
    for git in (root / ".git", root):
        with suppress(OSError):
            made = (git / "description").stat()
            if made.st_mtime_ns % 10**9:  # whole seconds come from an archive or an image
                return f"{host}/{made.st_ino}/{made.st_mtime_ns}"
    return None


def _remote_of_home(folder: Path) -> str | None:
    """An agent that works below a home of dotfiles reports their remote as its own."""
    with suppress(OSError, RuntimeError):
        home = Path.home().resolve()
        if home in folder.parents and (home / ".git").exists():
            return _checkout(home, 0)[1]
    return None


def _last_part(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2] or "root"


def _repository(folder: Path, hops: int = 3) -> tuple[Path, str | None] | None:
    """The main checkout that `folder` belongs to, and its remote."""
    if not folder.is_absolute():
        return None
    try:
        folder = folder.resolve()
        for root in (folder, *folder.parents):
            if (root / ".git").exists():
                # A home that is a repository holds dotfiles, and not the work below it.
                is_below_home = root != folder and root == Path.home().resolve()
                return None if is_below_home else _checkout(root, hops)
    except (OSError, ValueError, RuntimeError):
        pass  # unreadable or absurd: the path alone names the project
    return None


def _checkout(root: Path, hops: int) -> tuple[Path, str | None]:
    git = root / ".git"
    if git.is_file():
        git = (root / _read(git).removeprefix("gitdir:").strip()).resolve()
        if common := _read(git / "commondir").strip():  # a worktree, and not a submodule
            git = (git / common).resolve()
            root = git.parent if git.name == ".git" else git
    remotes = dict(_REMOTE_URL.findall(_read(git / "config")))
    url = (remotes.get("origin") or next(iter(remotes.values()), "")).strip()
    local = url.removeprefix(FOLDER_SCHEME)
    if local.startswith(("/", ".")):  # a clone of a folder belongs with that folder
        source = (root / local).resolve()
        found = _repository(source, hops - 1) if hops and (source / ".git").exists() else None
        return found or (root, f"localhost{source.as_posix().removesuffix('.git')}")
    return root, remote_locator(url)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
