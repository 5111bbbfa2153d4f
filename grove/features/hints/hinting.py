"""Opens the graph for a hint, which an ignored or unknown project never gets."""

from contextlib import suppress

from grove.core.callers import Caller
from grove.core.errors import InvalidInput
from grove.core.schemas.hints import EditHintRequest, FailureHintRequest, Hint
from grove.core.schemas.reads import Scope
from grove.features.blame.target import find_target
from grove.features.hints.after_failure import mend_hint
from grove.features.hints.before_edit import rules_hint
from grove.features.memory import Memory
from grove.graph import Graph


def before_edit(memory: Memory, caller: Caller, request: EditHintRequest) -> Hint:
    projects = memory.projects
    with memory.graphs.open(caller, Scope(project=request.project)) as graph:
        if projects.ignores(graph.tx, request.project):
            return Hint()
        paths = []
        for given in request.paths:
            with suppress(InvalidInput):  # a scratch file, or the agent's own notes
                target = find_target(projects, graph.tx, caller, request.project, given)
                if not target.root or _is_of_the_project(memory, graph, str(target.root)):
                    paths.append(target.path)
        return rules_hint(graph, paths, request, memory.settings)


def after_failure(memory: Memory, caller: Caller, request: FailureHintRequest) -> Hint:
    with memory.graphs.open(caller, Scope(project=request.project)) as graph:
        if memory.projects.ignores(graph.tx, request.project):
            return Hint()
        return mend_hint(graph, request, memory.settings.zone)


def _is_of_the_project(memory: Memory, graph: Graph, folder: str) -> bool:
    """An agent may edit a file of another repository, which has rules of its own."""
    found = memory.projects.find(graph.tx, memory.projects.place(folder))
    return found is not None and graph.caller.sees_project(found.slug)
