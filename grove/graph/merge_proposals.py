"""Asks a person about projects that are likely one. Proposals are worked out, and never stored."""

import shlex
from collections.abc import Iterator
from functools import partial

from grove.core.callers import GROVE, Caller
from grove.core.changes import ReceiptItem
from grove.core.errors import InvalidInput
from grove.core.projects import Project
from grove.core.records import InboxItem
from grove.core.rendering import one_line
from grove.core.schemas.review import Verdict
from grove.core.values import Basis, Outcome, digest
from grove.graph.clues import CLUES, Clues
from grove.graph.likeness import Candidate, Group, likely_groups
from grove.graph.merging import APART, are_kept_apart, keep_apart
from grove.graph.projects import Projects
from grove.local.places import Place, comparable_path, is_remote, is_repository
from grove.store import Tx

KIND = "project_merge"
_NAMED = 5  # projects, in one line


def proposals(
    projects: Projects, tx: Tx, caller: Caller, about: str | None = None
) -> list[InboxItem]:
    """A token for some projects gets none, since they name the others."""
    if caller.projects is not None:
        return []
    groups = _groups(projects, tx)
    return [_item(tx, group) for group in groups if about is None or about in group.members]


def settle(projects: Projects, tx: Tx, item: InboxItem, verdict: Verdict) -> ReceiptItem:
    if verdict.edit:
        raise InvalidInput("A merge cannot be edited. Use `grove projects merge FROM INTO`.")
    into, others = item.fields["into"], item.fields["projects"]
    if verdict.decision == "reject":
        keep_apart(tx, [into, *others])
        reason = f"kept apart from {', '.join(others)}"
    else:
        for slug in others:
            projects.merge(tx, GROVE, slug, into)
        reason = f"now includes {', '.join(others)}"
    return ReceiptItem(
        op=verdict.decision, record=item.record, outcome=Outcome.WRITTEN, reason=reason
    )


def doubt_about(projects: Projects, tx: Tx, place: Place) -> str | None:
    """One line that names the likely project, and the command that joins them."""
    known = projects.find(tx, place)
    slug = tx.merges.head(known.slug) if known else place.locator
    newcomer = None if known else _candidate(projects, _as_project(place), {})
    for group in _groups(projects, tx, newcomer):
        if slug not in group.members:
            continue
        if newcomer is None:
            return _group_text(tx, group)
        group.candidates.remove(newcomer)
        return _pair_text(slug, group.head.slug, group)
    return None


def proposal_lines(projects: Projects, tx: Tx) -> list[str]:
    """One for each proposal."""
    return [_group_text(tx, group) for group in _groups(projects, tx)]


def stray_lines(projects: Projects, tx: Tx) -> list[str]:
    """One for each known folder that has come to hold another remote."""
    return list(filter(None, map(partial(doubt_about, projects, tx), _strays(projects, tx))))


def _strays(projects: Projects, tx: Tx) -> Iterator[Place]:
    known = {locator for project in tx.projects.all() for locator in project.locators}
    for locator in sorted(known):
        if projects.folder_here(locator):
            place = projects.place(locator)
            if place.remote and place.remote not in known and not projects.find(tx, place):
                yield place


def _groups(projects: Projects, tx: Tx, newcomer: Candidate | None = None) -> list[Group]:
    known = [project for project in projects.visible(tx, GROVE) if project.locators]
    if len(known) + bool(newcomer) < 2:
        return []
    ignored = projects.ignored_slugs(tx, GROVE)
    clues = CLUES.on(tx.session).items()
    candidates = [_candidate(projects, each, clues) for each in known if each.slug not in ignored]
    candidates += [newcomer] if newcomer else []
    return likely_groups(candidates, partial(are_kept_apart, APART.on(tx.session).all()))


def _as_project(place: Place) -> Project:
    return Project(slug=place.locator, locators=list(filter(None, [place.remote, place.folder])))


def _candidate(projects: Projects, project: Project, clues: dict[str, Clues]) -> Candidate:
    remotes = list(filter(is_remote, project.locators))
    candidate = Candidate(project.slug, [project.slug, *project.merged], remotes, [], [])
    for locator in project.locators:
        if is_remote(locator):
            continue
        path, folder = comparable_path(locator).casefold(), projects.folder_here(locator)
        candidate.folders.append(path)
        if folder is None:
            candidate.gone.append(path)
        elif not remotes and is_repository(folder):
            candidate.is_a_checkout = True
    for own in filter(None, map(clues.get, candidate.members)):
        candidate.remotes_seen.update(own.pushed_to or own.requested_in or own.seen)
        candidate.commits.update(own.commits)
        candidate.files.update(own.files)
    return candidate


def _others(group: Group) -> list[str]:
    head = group.head
    return sorted(each.slug for each in group.candidates if each is not head)


def _item(tx: Tx, group: Group) -> InboxItem:
    """The id changes with the group, so that nobody accepts a project that they were not shown."""
    into, others = group.head.slug, _others(group)
    return InboxItem(
        id=digest(KIND, into, others)[:12],
        record=f"project:{into}",
        subject=f"project:{into}",
        outcome=Outcome.PROPOSED,
        kind=KIND,
        reason=f"likely one repository: {'; '.join(group.reasons)}",
        op="put",
        fields={
            "title": f"Merge {', '.join(others)} into {into}",
            "into": into,
            "projects": others,
        },
        revisions=[],
        basis=Basis.DERIVED,
        author=GROVE.token,
        project=into,
        valid_from=tx.now,
        recorded_at=tx.now,
    )


def _group_text(tx: Tx, group: Group) -> str:
    into, others = group.head.slug, _others(group)
    if len(others) == 1:
        return _pair_text(others[0], into, group)
    named = ", ".join(others[:_NAMED]) + " and more" * (len(others) > _NAMED)
    return (
        f"{named} are likely the project {into}. `grove inbox accept {_item(tx, group).id}` joins "
        f"them all, and `grove projects merge {others[0]} {into}` joins one."
    )


def _pair_text(name: str, into: str, group: Group) -> str:
    return one_line(
        f"{name} is likely the project {into}: {group.reasons[0]}. "
        f"`grove projects merge {shlex.quote(name)} {into}` joins them."
    )
