"""What a project's turns show of the repository that they were spoken in.

An agent may visit another repository, so a command counts only if it ran in its own folder.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from grove.core.turns import Turn
from grove.core.values import Value, digest
from grove.local.places import comparable_path, is_remote, remote_locator, repository_name
from grove.store import StoredKind, Tx

_KEPT = 200  # of each kind of clue, the latest
_TURNS_BACK = 300
_CHANGES_FOLDER = re.compile(
    r"""(?:\b(?:cd|pushd)|\bgit -C)\s+(?:"([^"]*)"|'([^']*)'|([^\s;&|)]+))"""
)
_NAMES_ANOTHER = re.compile(
    r"\s(?:--repo|-R|--git-dir)[ =]|\bGH_REPO=|\bgit (?:clone|submodule|subtree)\b"
    r"|\bgit (?:push|pull|fetch|remote get-url)(?: -\S+)* (?!origin\b|-|\d?>)[^\s;&|]"
    r"|\bgit (?:fetch|pull) --all\b|\bremote\.(?!origin\.)"
)
_LOGGED_COMMIT = re.compile(r"^([0-9a-f]{7,40}) (?:\([^)\n]*+\) )?(.+)\n", re.MULTILINE)
_REQUEST_PATH = re.compile(r"/(?:-/)?(?:pull|merge_requests)/\d+.*")


class Clues(Value):
    project: str
    pushed_to: list[str] = []  # remotes that git named in the project's own folder
    requested_in: list[str] = []  # repositories of the pull requests that were opened there
    seen: list[str] = []  # remotes that were named after the agent may have left the folder
    commits: list[str] = []  # hashed, as are the files
    files: list[str] = []

    @property
    def remote(self) -> str | None:
        """The one remote that is proved, if any. A fork's pull requests go to another."""
        named = self.pushed_to or self.requested_in
        return named[0] if len(named) == 1 else None


CLUES = StoredKind("project_clues", Clues)


def note_clues(tx: Tx, turns: Iterable[Turn]) -> list[Clues]:
    """Returns those of the projects that have gained a remote or a commit."""
    telling: defaultdict[str, list[Turn]] = defaultdict(list)
    for turn in filter(_may_tell, turns):
        telling[turn.project].append(turn)
    entries, gained = CLUES.on(tx.session), []
    for slug, own in telling.items():
        project = tx.projects.get(slug)
        if project is None or not project.locators:
            continue  # it was only ever named, and so is whatever its user says
        before = entries.get(slug) or Clues(project=slug)
        after = _with_turns(tx, before, own, project.locators)
        if after != before:
            entries.put(slug, after)
        if after.remote != before.remote or after.commits != before.commits:
            gained.append(after)
    return gained


def _may_tell(turn: Turn) -> bool:
    detail = turn.detail
    named = detail.remotes or detail.pull_requests or detail.commits or detail.files
    return bool(named or "git log" in detail.command or _CHANGES_FOLDER.search(detail.command))


def _with_turns(tx: Tx, clues: Clues, turns: Sequence[Turn], locators: list[str]) -> Clues:
    folders = [locator for locator in locators if not is_remote(locator)]
    needs_a_remote = len(folders) == len(locators)
    found: defaultdict[str, list[str]] = defaultdict(list)
    moves: dict[str, str] = {}  # by conversation, the last command that changed folder
    for turn in turns:
        detail = turn.detail
        if _CHANGES_FOLDER.search(detail.command):
            moves[turn.thread] = detail.command
        # Nearly every repository has a README.md or a package.json at its top.
        found["files"] += [digest(file)[:12] for file in detail.files if "/" in file.lstrip("/")]
        pushed = _locators(detail.remotes if needs_a_remote else ())
        urls = detail.pull_requests if needs_a_remote else ()
        requested = _locators(_REQUEST_PATH.sub("", url) for url in urls)
        commits = [commit for commit in _commits(turn) if commit not in clues.commits]
        remotes = [*pushed, *requested]
        if not (remotes or commits) or _leaves(detail.command, folders, remotes):
            continue
        if _NAMES_ANOTHER.search(detail.command):
            continue
        if turn.thread not in moves:
            moves[turn.thread] = _last_move(tx, turn)
        if _leaves(moves[turn.thread], folders, remotes):
            found["seen"] += remotes
            continue
        found["pushed_to"] += pushed
        found["requested_in"] += requested
        found["commits"] += commits
    grown = {name: [*getattr(clues, name), *new] for name, new in found.items()}
    return clues.model_copy(
        update={name: list(dict.fromkeys(each))[-_KEPT:] for name, each in grown.items()}
    )


def _locators(urls: Iterable[str]) -> list[str]:
    return list(filter(None, map(remote_locator, urls)))


def _commits(turn: Turn) -> list[str]:
    """With its subject, since seven digits alone do meet by chance."""
    commits = [(commit.hash, commit.subject) for commit in turn.detail.commits]
    if "git log" in turn.detail.command:
        commits += _LOGGED_COMMIT.findall(f"{turn.text}\n")
    return [digest(hash[:7], subject.strip())[:12] for hash, subject in commits if subject]


def _last_move(tx: Tx, turn: Turn) -> str:
    """A shell may stay where an earlier command took it."""
    earlier = reversed(tx.turns.before(turn.thread, turn.seq, _TURNS_BACK))
    return next(filter(_CHANGES_FOLDER.search, (each.detail.command for each in earlier)), "")


def _leaves(command: str, folders: list[str], remotes: list[str]) -> bool:
    targets = ["".join(spellings) for spellings in _CHANGES_FOLDER.findall(command)]
    return not all(_stays(target, folders, remotes) for target in targets)


def _stays(target: str, folders: list[str], remotes: list[str]) -> bool:
    path = posixpath.normpath(comparable_path(target) or ".")
    is_absolute = path.startswith("/") or path[1:2] == ":"
    if is_absolute:
        own = [comparable_path(folder) for folder in folders]
        above = next((folder for folder in own if f"{path}/".startswith(f"{folder}/")), None)
        if above is None:
            return False
        path = path.removeprefix(above)
    elif path.startswith(("..", "~", "$", "-", "`")):
        return False
    # A subfolder that is named after the remote is a clone of it, and not a part of this folder.
    return set(path.casefold().split("/")).isdisjoint(map(repository_name, remotes))
