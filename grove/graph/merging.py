"""Makes two projects one, and takes them apart again."""

from collections.abc import Collection

from grove.core.errors import InvalidInput
from grove.core.logging import log
from grove.core.values import Value, digest
from grove.store import Forgetting, StoredKind, Tx
from grove.store.merges import Merge
from grove.store.tokens import scoped_tokens


class Apart(Value):
    """A person said that these projects are not one, by rejecting or undoing a merge."""

    projects: list[str]


def _forget_apart(forgetting: Forgetting, apart: Apart) -> Apart | None:
    kept = [slug for slug in apart.projects if slug != forgetting.project]
    return Apart(projects=kept) if len(kept) > 1 else None


APART = StoredKind("projects_apart", Apart, forget=_forget_apart)


def merge(tx: Tx, project: str, into: str) -> None:
    """Each side is taken with all that it has been merged with. `Projects` checks who may."""
    project, into = tx.merges.head(project), tx.merges.head(into)
    if project != into:
        tokens = [token.name for token in scoped_tokens(tx.session)]
        tx.merges.put(Merge(project=project, into=into, at=tx.next_stamp(), earlier_tokens=tokens))
        log.info("projects_merged", project=project, into=into)


def unmerge(tx: Tx, project: str) -> None:
    made = tx.merges.of(project)
    if made is None:
        others = tx.merges.below(project)[1:]
        advice = f" These were merged into it: {', '.join(others)}." if others else ""
        raise InvalidInput(f"The project {project!r} was not merged into another.{advice}")
    tx.merges.put(made.model_copy(update={"undone": True, "settled": False}))
    keep_apart(tx, [project, made.into])
    tx.next_stamp()  # for the caches that last until the next commit


def keep_apart(tx: Tx, projects: Collection[str]) -> None:
    slugs = sorted(projects)
    APART.on(tx.session).put(digest(slugs), Apart(projects=slugs))


def are_kept_apart(rulings: list[Apart], ours: Collection[str], theirs: Collection[str]) -> bool:
    for ruling in rulings:
        named = set(ruling.projects)
        if not (named.isdisjoint(ours) or named.isdisjoint(theirs)):
            return True
    return False
