"""Runs operations in this process, for when there is no daemon."""

from collections.abc import Mapping
from typing import Any

from grove.core.callers import OWNER, Caller
from grove.core.validation import storable
from grove.features.memory import Memory
from grove.features.routes import all_operations


class LocalTransport:
    """Carries a client's calls straight to a Memory in this process."""

    def __init__(self, memory: Memory, caller: Caller = OWNER) -> None:
        self.memory = memory
        self._caller = caller

    def call(
        self, method: str, path: str, data: Mapping[str, Any], id: str | None, seconds: float | None
    ) -> Any:
        operation = all_operations()[method, path]
        request = operation.parse(storable(dict(data)))
        return operation.run(self.memory, self._caller, request, storable(id)).model_dump(
            mode="json"
        )

    def close(self) -> None:
        self.memory.close()
