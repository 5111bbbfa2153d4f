"""Opens the graph for a request's project and times."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import tzinfo

from grove.core.callers import Caller
from grove.core.ontology import Ontology
from grove.core.schemas.reads import Scope
from grove.core.times import end_of
from grove.graph.projects import Projects
from grove.graph.view import Graph
from grove.store import Store


class Graphs:
    """Opens a caller's view of the graph, for one request."""

    def __init__(self, store: Store, ontology: Ontology, projects: Projects, zone: tzinfo) -> None:
        self._store = store
        self._ontology = ontology
        self._projects = projects
        self._zone = zone

    @contextmanager
    def open(self, caller: Caller, scope: Scope) -> Iterator[Graph]:
        """With a project, the graph shows that project and the shared records alone."""
        valid_at = end_of(scope.valid_at, self._zone) if scope.valid_at else None
        known_at = end_of(scope.known_at, self._zone) if scope.known_at else None
        with self._store.read() as tx:
            project = self._projects.for_reading(tx, caller, scope.project)
            reader = tx.merges.within(caller, project)
            yield Graph(tx, self._ontology, reader, valid_at, known_at, project)
