"""Directives, turns and review."""

from typing import Annotated

from pydantic import Field

from grove.core.callers import Caller
from grove.core.changes import MAX_CHANGES, Directive, Name, Receipt, ReceiptList
from grove.core.records import Inbox
from grove.core.schemas.deliveries import Delivered, Ingested, IngestRequest, Shipment
from grove.core.schemas.reads import InProject, Limit, PendingBatch, PendingRequest, Scope
from grove.core.schemas.review import InboxRequest, Verdict
from grove.features.inbox import inbox_page
from grove.features.memory import Memory
from grove.features.routes.table import operation
from grove.graph.history import latest_receipts
from grove.graph.merge_proposals import proposals
from grove.graph.write import WriteOrigin
from grove.phases.extract.merged import settle_merges


class Verdicts(Verdict):
    ids: Annotated[list[Name], Field(min_length=1, max_length=MAX_CHANGES)]


class ReceiptsRequest(InProject):
    limit: Limit = 20


@operation("POST", "/v1/directives", "write")
def direct(memory: Memory, caller: Caller, request: Directive) -> Receipt:
    """Changes or prose in, a receipt out. 409 for a stale guard or a reused operation id."""
    return memory.directives.direct(caller, request)


@operation("POST", "/v1/statements", "write")
def state(memory: Memory, caller: Caller, request: Directive) -> Receipt:
    """A directive that a person gives by hand, so its basis is `stated`. Not for agents."""
    return memory.directives.direct(caller, request, WriteOrigin.PERSON)


@operation("GET", "/v1/receipts", "read")
def list_receipts(memory: Memory, caller: Caller, request: ReceiptsRequest) -> ReceiptList:
    """The latest receipts, newest first."""
    with memory.graphs.open(caller, Scope(project=request.project)) as graph:
        return ReceiptList(receipts=latest_receipts(graph, request.limit, caller))


@operation("GET", "/v1/pending", "read")
def get_pending(memory: Memory, caller: Caller, request: PendingRequest) -> PendingBatch:
    """The next batch to interpret. Answer it with a directive that carries its `batch`."""
    with memory.graphs.open(caller, Scope(project=request.project)) as graph:
        return (memory.batches.next_digest if request.digest else memory.batches.next_for)(graph)


@operation("POST", "/v1/turns", "write")
def receive_turns(memory: Memory, caller: Caller, request: Shipment) -> Delivered:
    """Turns from `grove ship`. Sending them twice stores them once."""
    return memory.ingest.receive(caller, request)


@operation("POST", "/v1/ingest", "admin", all_projects=True)
def ingest_file(memory: Memory, caller: Caller, request: IngestRequest) -> Ingested:
    """Reads a file on the daemon's own machine. Only the daemon's own token may."""
    memory.live_settings.refresh()  # `grove setup` may have just left a project out
    with memory.throttle.importing():
        return memory.ingest.read_file(caller, request)


@operation("GET", "/v1/inbox", "read")
def get_inbox(memory: Memory, caller: Caller, request: InboxRequest) -> Inbox:
    """Proposals, disputes and merges that wait for a person, oldest first.

    With a `limit`, pass `next` as `after` until there is none.
    """
    with memory.graphs.open(caller, Scope(project=request.project)) as graph:
        merges = proposals(memory.projects, graph.tx, caller, graph.project)
        return inbox_page(graph.tx, graph.caller, merges, request)


@operation("POST", "/v1/inbox/{id}", "write")
def review_item(memory: Memory, caller: Caller, request: Verdict, id: str) -> Receipt:
    """A person accepts, edits or rejects one item."""
    return _review(memory, caller, [id], request)


@operation("POST", "/v1/inbox", "write")
def review_items(memory: Memory, caller: Caller, request: Verdicts) -> Receipt:
    """The same verdict on several items, all or nothing."""
    return _review(memory, caller, request.ids, request)


def _review(memory: Memory, caller: Caller, ids: list[str], verdict: Verdict) -> Receipt:
    with memory.store.write() as tx:
        receipt = memory.reconciler.review(tx, caller, ids, verdict)
    settle_merges(memory.context)
    return receipt
