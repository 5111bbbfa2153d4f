"""Memory at the point of work."""

from grove.core.callers import Caller
from grove.core.schemas.blame import Blame, BlameRequest
from grove.core.schemas.hints import EditHintRequest, FailureHintRequest, Hint
from grove.features.blame import blaming
from grove.features.hints import hinting
from grove.features.memory import Memory
from grove.features.routes.table import operation


@operation("POST", "/v1/blame", "read")
def blame(memory: Memory, caller: Caller, request: BlameRequest) -> Blame:
    """The edits behind a line or a file, each with its request, decisions and commit."""
    with memory.throttle.question():
        return blaming.blame(memory.context, caller, request)


@operation("POST", "/v1/hints/edit", "read")
def hint_before_edit(memory: Memory, caller: Caller, request: EditHintRequest) -> Hint:
    """What the person decided or rejected about these files. Usually nothing."""
    with memory.throttle.question():
        return hinting.before_edit(memory, caller, request)


@operation("POST", "/v1/hints/failure", "read")
def hint_after_failure(memory: Memory, caller: Caller, request: FailureHintRequest) -> Hint:
    """What mended the same error before. Usually nothing."""
    with memory.throttle.question():
        return hinting.after_failure(memory, caller, request)
