"""Lineage, changes, the audit, raw queries and forgetting."""

from grove.core.callers import Caller
from grove.core.schemas.forgetting import ForgetRequest, Forgotten
from grove.core.schemas.insight import (
    Audit,
    Changes,
    ChangesRequest,
    Lineage,
    QueryRequest,
    QueryResult,
    WhyRequest,
)
from grove.core.schemas.reads import InProject, Scope
from grove.features.audit import audit
from grove.features.changes import changes
from grove.features.forget import forget
from grove.features.memory import Memory
from grove.features.routes.table import operation
from grove.features.why import why


@operation("GET", "/v1/why/{id}", "read")
def get_lineage(memory: Memory, caller: Caller, request: WhyRequest, id: str) -> Lineage:
    """What a record rests on, down to the quoted turns; or all that rests on it."""
    with memory.graphs.open(caller, request) as graph:
        return why(graph, id, request)


@operation("GET", "/v1/changes", "read")
def get_changes(memory: Memory, caller: Caller, request: ChangesRequest) -> Changes:
    """What was added and what was revised since a time."""
    with memory.graphs.open(caller, Scope(project=request.project)) as graph:
        return changes(graph, request, memory.settings.zone)


@operation("GET", "/v1/audit", "read")
def get_audit(memory: Memory, caller: Caller, request: InProject) -> Audit:
    """Whether the graph is connected, evidenced and being revisited."""
    with memory.graphs.open(caller, Scope(project=request.project)) as graph:
        return audit(graph)


@operation("POST", "/v1/query", "admin", all_projects=True)
def run_query(memory: Memory, caller: Caller, request: QueryRequest) -> QueryResult:
    """Read-only SQL on SQLite, or read-only Cypher on Neo4j."""
    columns, rows = memory.store.backend.raw_query(
        request.query, request.limit + 1, request.seconds
    )
    return QueryResult(
        columns=columns, rows=rows[: request.limit], truncated=len(rows) > request.limit
    )


@operation("POST", "/v1/forget", "admin")
def forget_matches(memory: Memory, caller: Caller, request: ForgetRequest) -> Forgotten:
    """Lists what would be erased. With `confirm: true`, erases it at every known time."""
    return forget(memory.context, caller, request)
