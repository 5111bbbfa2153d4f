"""Joins the projects that stored turns prove to be one repository."""

from collections.abc import Sequence

from grove.core.projects import Project, slug_for
from grove.core.turns import Turn
from grove.graph import merging
from grove.graph.clues import CLUES, Clues, note_clues
from grove.graph.projects import Projects
from grove.local.places import Place, is_repository, repository_name
from grove.store import Tx


def join_on_proof(projects: Projects, tx: Tx, turns: Sequence[Turn]) -> None:
    """The turns may show which repository a folder was, now that it is gone."""
    for clues in note_clues(tx, turns):
        if clues.remote and _is_adrift(projects, tx, clues.project):
            _join_remote(projects, tx, clues.project, clues.remote)
        if clues.commits:
            _join_same_commits(projects, tx, clues)


def _join_remote(projects: Projects, tx: Tx, slug: str, remote: str) -> None:
    place = Place(repository_name(remote), remote, None)
    if projects.ignores(tx, place):
        return
    if owner := projects.find(tx, place):
        if projects.join(tx, slug, owner.slug):
            projects.add(tx, owner.slug, [remote])
        return
    # A worktree's name makes a poor name for the repository.
    named = Project(slug=slug_for(place.name), locators=[remote])
    if tx.projects.get(named.slug) is None and projects.may_join(tx, slug, named.slug):
        tx.projects.put(named.slug, named)
        merging.merge(tx, slug, named.slug)
    else:
        projects.add(tx, slug, [remote])


def _join_same_commits(projects: Projects, tx: Tx, clues: Clues) -> None:
    """A fork has the same commits, and is another project if its remote says so."""
    commits = set(clues.commits)
    for other in CLUES.on(tx.session).all():
        is_joined = tx.merges.head(other.project) == tx.merges.head(clues.project)
        if is_joined or commits.isdisjoint(other.commits):
            continue
        if _is_adrift(projects, tx, clues.project):
            projects.join(tx, clues.project, other.project)
        elif _is_adrift(projects, tx, other.project):
            projects.join(tx, other.project, clues.project)


def _is_adrift(projects: Projects, tx: Tx, slug: str) -> bool:
    """It has no remote, and no folder that is plainly something else than a repository."""
    whole = projects.whole(tx, slug)
    folders = filter(None, map(projects.folder_here, whole.locators))
    return not whole.has_a_remote and all(map(is_repository, folders))
