"""Readies recall in the project that was worked in last, where the next prompt most likely is."""

from contextlib import suppress

from grove.core.callers import OWNER
from grove.core.errors import GroveError
from grove.core.schemas.reads import Scope
from grove.core.schemas.recollection import RecallRequest
from grove.features.memory import Memory
from grove.graph.conversations import latest_conversations

_ANY_PROMPT = "fix the failing tests and update the documentation"


def warm_up(memory: Memory) -> None:
    """It asks as the prompt hook does, which opens the index and loads the code."""
    with suppress(GroveError):  # the store's troubles are for status to tell
        with memory.graphs.open(OWNER, Scope()) as everything:
            latest = latest_conversations(everything, 1)
        for conversation in latest:
            with memory.graphs.open(OWNER, Scope(project=conversation.project)) as graph:
                memory.recaller.recall(graph, RecallRequest(query=_ANY_PROMPT, strict=True))
