"""Conversations."""

from grove.core.callers import Caller
from grove.core.schemas.browsing import Transcript, TranscriptRequest
from grove.core.schemas.conversations import (
    ConversationList,
    ConversationsRequest,
    OpenedConversation,
)
from grove.core.schemas.reads import InProject, Scope
from grove.features.memory import Memory
from grove.features.routes.table import operation
from grove.graph.conversations import conversation_page, open_conversation, transcript


@operation("GET", "/v1/conversations", "read")
def list_conversations(
    memory: Memory, caller: Caller, request: ConversationsRequest
) -> ConversationList:
    """Conversations, newest first. Pass `next` as `after` until it is null."""
    with memory.graphs.open(caller, Scope(project=request.project)) as graph:
        return conversation_page(graph, request, memory.settings.zone)


@operation("GET", "/v1/conversations/{id}", "read")
def get_conversation(
    memory: Memory, caller: Caller, request: InProject, id: str
) -> OpenedConversation:
    """One conversation, with its requests in order and the records that rest on it."""
    with memory.graphs.open(caller, Scope(project=request.project)) as graph:
        return open_conversation(graph, id)


@operation("GET", "/v1/transcripts/{id}", "read")
def get_transcript(
    memory: Memory, caller: Caller, request: TranscriptRequest, id: str
) -> Transcript:
    """Some consecutive turns of a conversation, given its id or that of one of its turns."""
    with memory.graphs.open(caller, Scope(project=request.project)) as graph:
        return transcript(graph, id, request)
