"""Questions, records and turns."""

from grove.core.callers import Caller
from grove.core.ontology import Ontology
from grove.core.records import Record
from grove.core.schemas.history import History
from grove.core.schemas.reads import (
    Answer,
    AskRequest,
    ContextRequest,
    ListRequest,
    Neighbours,
    NeighboursRequest,
    RecordList,
    RecordRequest,
    Scope,
    TurnPage,
    TurnsRequest,
)
from grove.core.schemas.recollection import RecallRequest, Recollection
from grove.features.memory import Memory
from grove.features.routes.table import operation
from grove.graph import history, listing, turns
from grove.graph.names import locate


@operation("POST", "/v1/recall", "read")
def recall(memory: Memory, caller: Caller, request: RecallRequest) -> Recollection:
    """The records and turns that bear on a query. No model is called."""
    with memory.throttle.question(), memory.graphs.open(caller, request) as graph:
        # A strict recall is a hook's, which volunteers what it finds.
        if request.strict and graph.project and memory.projects.ignores(graph.tx, graph.project):
            return Recollection()
        return memory.recaller.recall(graph, request)


@operation("POST", "/v1/ask", "read")
def ask(memory: Memory, caller: Caller, request: AskRequest) -> Answer:
    """An answer with checked citations. With no model, recall's text."""
    return memory.asker.ask(caller, request)


@operation("GET", "/v1/records", "read")
def list_records(memory: Memory, caller: Caller, request: ListRequest) -> RecordList:
    """Records in id order. Pass `next` as `after` until it is null."""
    with memory.graphs.open(caller, request) as graph:
        return listing.list_records(graph, request)


@operation("GET", "/v1/records/{id}", "read")
def get_record(memory: Memory, caller: Caller, request: RecordRequest, id: str) -> Record:
    """One record, even if ended or retracted. 404 if it had not begun or was not known."""
    with memory.graphs.open(caller, request) as graph:
        return listing.get_record(graph, id, request.revision)


@operation("GET", "/v1/neighbours/{id}", "read")
def get_neighbours(
    memory: Memory, caller: Caller, request: NeighboursRequest, id: str
) -> Neighbours:
    """The records within some links of this one."""
    with memory.graphs.open(caller, request) as graph:
        return listing.neighbours(graph, id, request)


@operation("GET", "/v1/history/{id}", "read")
def get_history(memory: Memory, caller: Caller, request: Scope, id: str) -> History:
    """A record's or a link's revisions, oldest first."""
    with memory.graphs.open(caller, request) as graph:
        return history.history(graph, locate(graph, id))


@operation("GET", "/v1/turns", "read")
def list_turns(memory: Memory, caller: Caller, request: TurnsRequest) -> TurnPage:
    """Turns in capture order. Pass `next` as `after` until it is null."""
    with memory.graphs.open(caller, Scope(project=request.project)) as graph:
        return turns.turn_page(graph, request)


@operation("GET", "/v1/turns/{id}", "read")
def get_turn_in_context(
    memory: Memory, caller: Caller, request: ContextRequest, id: str
) -> TurnPage:
    """A turn, with those around it in its conversation."""
    with memory.graphs.open(caller, Scope()) as graph:
        return TurnPage(turns=turns.turns_around(graph, id, request.around))


@operation("GET", "/v1/schema", "read")
def get_schema(memory: Memory, caller: Caller) -> Ontology:
    """The types, their statuses, and the verbs."""
    return memory.ontology
