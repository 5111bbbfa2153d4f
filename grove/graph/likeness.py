"""Groups the projects that are likely one repository, on clues that prove nothing."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, combinations, pairwise
from typing import NamedTuple

from grove.local.places import repository_name

_FILES_IN_COMMON = 2
_DEPTH_OF_A_HOMES_FOLDER = 3
_COMMON_FILE = 50  # projects; a path that more of them have tells nothing
_SAME_FOLDER = "they were worked on in the same folder"
_WORKTREES = re.compile(r"(?:^|[._-])(?:worktrees?|workspaces|trees|wt)$")
_SEPARATOR = re.compile(r"[._-]")


@dataclass(eq=False)
class Candidate:
    """One project, with all that was merged into it. Folders are in lower case, without a host."""

    slug: str
    members: list[str]
    remotes: list[str]
    folders: list[str]
    gone: list[str]  # the folders that Grove cannot look into
    is_a_checkout: bool = False
    remotes_seen: set[str] = field(default_factory=set)
    commits: set[str] = field(default_factory=set)
    files: set[str] = field(default_factory=set)

    @property
    def is_adrift(self) -> bool:
        """Nothing on this machine or in a log says which repository it is."""
        return not self.remotes and bool(self.gone) and self.gone == self.folders

    @property
    def names(self) -> set[str]:
        return set(map(repository_name, self.remotes or self.folders))


class Clue(NamedTuple):
    one: Candidate
    other: Candidate
    reason: str


@dataclass(eq=False)
class Group:
    """Projects that are likely one repository."""

    candidates: list[Candidate]
    reasons: list[str] = field(default_factory=list)

    @property
    def head(self) -> Candidate:
        """The one that is named after the repository, else that with the best name."""
        names = {repository_name(remote) for each in self.candidates for remote in each.remotes}

        def rank(each: Candidate) -> tuple[object, ...]:
            own = name_rank(each.slug, each.folders)
            return each.slug not in names, not each.remotes, own, each.slug

        first_name = min(self.candidates, key=rank)
        # `shop-2` is what `shop` came to be called by mistake.
        stem = re.sub(r"-\d+$", "", first_name.slug)
        return next((each for each in self.candidates if each.slug == stem), first_name)

    @property
    def members(self) -> list[str]:
        return [slug for each in self.candidates for slug in each.members]

    @property
    def has_a_remote(self) -> bool:
        return any(each.remotes for each in self.candidates)


def name_rank(slug: str, folders: Sequence[str]) -> tuple[bool, bool, int]:
    """Lower is better for a repository: no bare number, no worktree's name, and short."""
    is_a_number = not any(map(str.isalpha, slug))
    is_a_worktree = bool(folders) and all(map(_holder, folders))
    return is_a_number, is_a_worktree, len(slug)


def likely_groups(
    candidates: Sequence[Candidate], are_apart: Callable[[list[str], list[str]], bool]
) -> list[Group]:
    """Stronger clues go first. No chain of weak ones brings two remotes together."""
    groups = {candidate: Group([candidate]) for candidate in candidates}
    for find in (_same_folder, _same_history, _named_after, _siblings, _same_files):
        for one, other, reason in find(candidates):
            ours, theirs = groups[one], groups[other]
            if ours is theirs or are_apart(ours.members, theirs.members):
                continue
            if ours.has_a_remote and theirs.has_a_remote and reason != _SAME_FOLDER:
                continue
            ours.candidates += theirs.candidates
            ours.reasons = list(dict.fromkeys([*ours.reasons, *theirs.reasons, reason]))
            groups.update(dict.fromkeys(theirs.candidates, ours))
    return [group for group in dict.fromkeys(groups.values()) if len(group.candidates) > 1]


def _by_key(
    candidates: Iterable[Candidate], keys: Callable[[Candidate], Iterable[str]]
) -> dict[str, list[Candidate]]:
    found = defaultdict(list)
    for candidate in candidates:
        for key in sorted(set(keys(candidate))):
            found[key].append(candidate)
    return found


def _chained(sharing: dict[str, list[Candidate]], reason: str) -> Iterator[Clue]:
    """Each pair once, though two projects may share hundreds of commits."""
    for one, other in dict.fromkeys(chain.from_iterable(map(pairwise, sharing.values()))):
        yield Clue(one, other, reason)


def _same_folder(candidates: Sequence[Candidate]) -> Iterator[Clue]:
    def folders(each: Candidate) -> Iterator[str]:
        for folder in each.folders:
            # In containers, many repositories have the same short path, such as /app.
            if folder not in each.gone or folder.count("/") >= _DEPTH_OF_A_HOMES_FOLDER:
                yield folder

    return _chained(_by_key(candidates, folders), _SAME_FOLDER)


def _same_history(candidates: Sequence[Candidate]) -> Iterator[Clue]:
    def remotes(each: Candidate) -> Iterable[str]:
        is_unambiguous = each.is_adrift and len(each.remotes_seen) == 1
        return each.remotes_seen if is_unambiguous else each.remotes

    yield from _chained(_by_key(candidates, remotes), "their logs name the same remote")
    # Commits never join two remotes, and most projects have one.
    telling = {commit for each in candidates if not each.remotes for commit in each.commits}
    commits = _by_key(candidates, lambda each: each.commits & telling)
    yield from _chained(commits, "their logs show the same commits")


def _named_after(candidates: Sequence[Candidate]) -> Iterator[Clue]:
    by_name = _by_key(candidates, lambda each: each.names)
    for candidate in candidates:
        for folder in candidate.gone if candidate.is_adrift else ():
            for name in _names_in(folder):
                named = [each for each in by_name.get(name, []) if each is not candidate]
                owners = [each for each in named if _may_own(each, name, folder)]
                repositories = [each for each in owners if each.remotes]
                if owners and len(repositories) <= 1:
                    owner = (repositories or owners)[0]
                    yield Clue(owner, candidate, f"their folders are named after {name}")
                    break


def _names_in(folder: str) -> Iterator[str]:
    """What a worktree's repository may be called: `shop-fix`, `shop.worktrees/fix`, `shop/fix`."""
    *above, last = folder.split("/")
    yield last
    for separator in reversed(list(_SEPARATOR.finditer(last))):
        yield last[: separator.start()]
    for part in reversed(above):
        yield _WORKTREES.sub("", part).rstrip("._-")


def _may_own(owner: Candidate, name: str, folder: str) -> bool:
    if owner.remotes or owner.is_a_checkout or _holder(folder):
        return True
    if name == repository_name(folder):  # it was moved, unless the namesake is gone too
        return not owner.is_adrift
    # A home or a folder of repositories lies above many projects, and is none of them.
    return any(_parent(own) == _parent(folder) for own in owner.folders)


def _siblings(candidates: Sequence[Candidate]) -> Iterator[Clue]:
    def kin(each: Candidate) -> Iterator[str]:
        for folder in each.gone:
            stem, *rest = _SEPARATOR.split(repository_name(folder))
            if holder := _holder(folder):
                yield holder
            elif rest and stem and not stem.isdigit():
                yield f"{_parent(folder)}/{stem}*"

    for sharing in _by_key(candidates, kin).values():
        settled = [each for each in sharing if not each.is_adrift]
        adrift = [each for each in sharing if each.is_adrift]
        # Among several known repositories, a neighbour could belong to any.
        if len(settled) <= 1:
            yield from _chained({"": [*settled, *adrift]}, "their folders lie side by side")


def _holder(folder: str) -> str | None:
    """For a path that looks like a worktree's, the folder that holds one repository's worktrees."""
    parts = folder.split("/")
    for index, part in enumerate(parts[:-1]):
        if not _WORKTREES.search(part):
            continue
        if parts[index - 1] == ".codex":  # worktrees/ID/REPOSITORY
            return "/".join([*parts[: index + 1], "*", *parts[index + 2 : index + 3]])
        names_no_repository = _WORKTREES.fullmatch(part) is not None and not part.startswith(".")
        if names_no_repository and len(parts) > index + 2:
            return "/".join(parts[: index + 2])
        return None if part == "workspaces" else "/".join(parts[: index + 1])
    return None


def _same_files(candidates: Sequence[Candidate]) -> Iterator[Clue]:
    adrift = {each for each in candidates if each.is_adrift}
    if not adrift:
        return
    counts: Counter[tuple[Candidate, Candidate]] = Counter()
    for sharing in _by_key(candidates, lambda each: each.files).values():
        if len(sharing) <= _COMMON_FILE and not adrift.isdisjoint(sharing):
            counts.update(combinations(sharing, 2))
    for (one, other), count in counts.most_common():
        are_siblings = not set(map(_parent, one.gone)).isdisjoint(map(_parent, other.folders))
        is_enough = count >= _FILES_IN_COMMON or are_siblings
        if is_enough and (one.is_adrift or other.is_adrift):
            yield Clue(one, other, "the same files were changed in them")


def _parent(folder: str) -> str:
    return folder.rpartition("/")[0]
