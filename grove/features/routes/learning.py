"""Extraction on its own, and what it has found."""

from grove.core.callers import Caller
from grove.core.schemas.learning import Extracted, ExtractRequest, Learned, LearnedRequest
from grove.core.schemas.reads import Scope
from grove.core.times import start_of
from grove.features.learned import learned_since
from grove.features.memory import Memory
from grove.features.routes.table import operation


@operation("POST", "/v1/extract", "write", all_projects=True)
def extract(memory: Memory, caller: Caller, request: ExtractRequest) -> Extracted:
    """Extracts from the turns that wait. It calls no model."""
    with memory.throttle.importing():
        memory.extraction.catch_up(seconds=request.seconds)
    with memory.store.read() as tx:
        return Extracted(backlog=memory.extraction.backlog(tx))


@operation("GET", "/v1/learned", "read")
def get_learned(memory: Memory, caller: Caller, request: LearnedRequest) -> Learned:
    """The conversations captured, and the records extracted, since a time."""
    with memory.graphs.open(caller, Scope()) as graph:
        return learned_since(graph, start_of(request.since, memory.settings.zone))
