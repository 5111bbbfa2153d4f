"""Reading turns again with another model."""

from grove.core.callers import Caller
from grove.core.schemas.reinterpreting import Reinterpretation, ReinterpretRequest
from grove.features import reinterpreting
from grove.features.memory import Memory
from grove.features.routes.table import operation


@operation("POST", "/v1/reinterpret", "admin", all_projects=True)
def reinterpret(memory: Memory, caller: Caller, request: ReinterpretRequest) -> Reinterpretation:
    """Estimates reading a range of turns again. With `confirm`, queues them for the model."""
    return reinterpreting.reinterpret(memory.context, caller, request)
