"""Memory at the point of work."""

from grove.core.callers import Caller
from grove.core.schemas.blame import Blame, BlameRequest
from grove.features.blame import blaming
from grove.features.memory import Memory
from grove.features.routes.table import operation


@operation("POST", "/v1/blame", "read")
def blame(memory: Memory, caller: Caller, request: BlameRequest) -> Blame:
    """The edits behind a line or a file, each with its request, decisions and commit."""
    with memory.throttle.question():
        return blaming.blame(memory.context, caller, request)
