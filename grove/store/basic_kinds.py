"""The stored kinds that belong to no one feature."""

from grove.core.errors import HistoriesDiffer
from grove.core.failures import Failure
from grove.core.projects import Project
from grove.core.turns import ConversationState
from grove.core.values import Value
from grove.local.places import FOLDER_SCHEME
from grove.store.kinds import StoredKind
from grove.store.policies import Forgetting, Restoring, only_if_empty


class Spans(Value):
    """The recorded times that one restore brought."""

    spans: list[tuple[int, int]]  # first and last recorded time, in order; both ends count


class CorrectionCount(Value):
    """How many of the head's epochs began with no more than a correction of turns."""

    count: int = 0


def _forget_failure(forgetting: Forgetting, failure: Failure) -> Failure | None:
    if forgetting.project and failure.project == forgetting.project:
        return None
    return failure.model_copy(update={"error": forgetting.cleaned(failure.error)})


def _forget_project(forgetting: Forgetting, project: Project) -> Project | None:
    return None if project.slug == forgetting.project else project


def _merge_project(restoring: Restoring, ours: Project | None, theirs: Project) -> Project | None:
    """Locators are joined, except those that another project has claimed."""
    if ours is None and theirs.slug in restoring.forgotten_projects:
        return None
    if ours and _are_two_repositories(ours, theirs):
        fix = "If they are one, give it the export's remote first; see `grove projects add`."
        raise HistoriesDiffer.of(f"the project {theirs.slug!r}, which names two repositories", fix)
    claimed = {locator for known in restoring.tx.projects.all() for locator in known.locators}
    new = [locator for locator in theirs.locators if locator not in claimed]
    return theirs.model_copy(update={"locators": [*(ours.locators if ours else []), *new]})


def _are_two_repositories(ours: Project, theirs: Project) -> bool:
    remotes = [
        {locator for locator in project.locators if not locator.startswith(FOLDER_SCHEME)}
        for project in (ours, theirs)
    ]
    return all(remotes) and remotes[0].isdisjoint(remotes[1])


FAILURES = StoredKind(
    "failure",
    Failure,
    weight=lambda failure: int(failure.skipped_at is None),
    merge=only_if_empty,  # one that a store in use lacks was closed there, or was never its own
    forget=_forget_failure,
)
CORRECTIONS = StoredKind("corrections", CorrectionCount, exported=False, forget=None)
RESTORES = StoredKind("restore", Spans, exported=False, forget=None)
PROJECTS = StoredKind("project", Project, merge=_merge_project, forget=_forget_project)
# A conversation's state is merged and erased together with its turns.
THREADS = StoredKind(
    "thread",
    ConversationState,
    weight=lambda thread: thread.pending,
    place=lambda thread: thread.place,
    merge=only_if_empty,
    forget=None,
)
