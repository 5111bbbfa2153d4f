"""What the viewer needs beyond the other reads: the map, search, and a way to sign in."""

from datetime import timedelta
from urllib.parse import urlencode

from grove.core.callers import Caller
from grove.core.schemas.browsing import Hits, NotedRequest, NotedStatements, SearchRequest
from grove.core.schemas.maps import Map, MapRequest, Roster, RosterRequest
from grove.core.schemas.reads import Scope
from grove.core.schemas.viewing import VIEWER_PATH, Ticket, TicketRequest, Visitor
from grove.features.map import chart, roster
from grove.features.memory import Memory
from grove.features.noted import noted_statements
from grove.features.routes.table import operation
from grove.features.search import search
from grove.graph.names import locate


@operation("GET", "/v1/map", "read")
def get_map(memory: Memory, caller: Caller, request: MapRequest) -> Map:
    """Records, links and regions, compactly. Past `limit`, only the regions asked for open."""
    with memory.graphs.open(caller, request) as graph:
        return chart(memory.store, graph, request, memory.settings)


@operation("GET", "/v1/map/records", "read")
def list_map_records(memory: Memory, caller: Caller, request: RosterRequest) -> Roster:
    """The records that the map would show or mark under the same filters, sorted."""
    with memory.graphs.open(caller, request) as graph:
        return roster(memory.store, graph, request, memory.settings.zone)


@operation("GET", "/v1/noted", "read")
def list_noted(memory: Memory, caller: Caller, request: NotedRequest) -> NotedStatements:
    """The statements that wait to be kept or dropped, the most repeated first."""
    with memory.graphs.open(caller, Scope(project=request.project)) as graph:
        return noted_statements(graph, request.limit)


@operation("POST", "/v1/search", "read")
def search_memory(memory: Memory, caller: Caller, request: SearchRequest) -> Hits:
    """What recall finds, with an excerpt and a reason for each hit."""
    scope = Scope(project=request.project)
    with memory.throttle.question(), memory.graphs.open(caller, scope) as graph:
        return search(graph, memory.recaller, request, memory.settings.zone)


@operation("POST", "/v1/viewer/tickets", "read")
def create_ticket(memory: Memory, caller: Caller, request: TicketRequest) -> Ticket:
    """A link that signs one browser tab in, once, with this token's rights."""
    query = ""
    if request.focus:
        with memory.graphs.open(caller, Scope(project=request.project)) as graph:
            query = "?" + urlencode({"focus": locate(graph, request.focus)})
    now = memory.store.clock()
    expires = now + timedelta(seconds=request.seconds)
    ticket = memory.tickets.issue(caller, now, expires)
    return Ticket(link=f"{VIEWER_PATH}{query}#ticket={ticket}", expires_at=expires)


@operation("GET", "/v1/viewer/visitor", "read")
def get_visitor(memory: Memory, caller: Caller) -> Visitor:
    """The token's name and rights, and the time zone that days are counted in."""
    return Visitor(
        name=caller.token,
        access=caller.access,
        projects=caller.project_list,
        timezone=str(memory.settings.zone),
    )
