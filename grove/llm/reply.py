"""What a model answered, whichever provider served it."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Reply:
    stop_reason: str | None
    tokens: int | None  # None if the server did not say
    blocks: list[dict[str, Any]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(str(b.get("text") or "") for b in self.blocks if b.get("type") == "text")

    @property
    def tool_calls(self) -> list[dict[str, Any]]:
        return [block for block in self.blocks if block.get("type") == "tool_use"]
