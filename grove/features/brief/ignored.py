"""What an agent is told in a project that the settings ignore."""

from grove.core.callers import Caller
from grove.core.rendering import wrapped
from grove.core.schemas.briefs import Brief
from grove.graph.ignoring import ignored_notice
from grove.phases.phase import Context

_NEVER_STORED = (
    "The settings ignore this project, so Grove neither stores nor offers anything of it."
)


def brief_if_ignored(context: Context, caller: Caller, name: str | None) -> Brief | None:
    """Nothing keeps its records up to date, so they would pass for the present."""
    projects = context.projects
    if name is None or not projects.ignore_rules:
        return None
    with context.store.read() as tx:
        if not projects.ignores(tx, name):
            return None
        known = projects.find(tx, projects.place(name))
    if known and caller.sees_project(known.slug):
        return Brief(project=known.slug, text=wrapped(ignored_notice(known.slug)), shown=[])
    if caller.projects is not None:  # to this token it is as unknown as any other
        return None
    return Brief(project=None, text=wrapped(_NEVER_STORED), shown=[])
