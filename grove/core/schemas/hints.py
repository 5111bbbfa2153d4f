"""What an agent is told around a tool call."""

from typing import Annotated

from pydantic import Field

from grove.core.changes import Name
from grove.core.schemas.blame import FilePath
from grove.core.times import Instant
from grove.core.values import Request, Value


class HintRequest(Request):
    project: Name = Field(description="A slug, a git remote or a folder.")
    exclude: Annotated[list[str], Field(max_length=10_000)] = Field(
        default=[], description="The `shown` of this conversation's earlier hints."
    )
    conversation: Name | None = Field(default=None, description="It is not told its own past.")
    compacted_at: Instant | None = Field(default=None, description="But it is, up to this time.")


class EditHintRequest(HintRequest):
    paths: Annotated[list[FilePath], Field(max_length=20)] = Field(description="As for `blame`.")


class FailureHintRequest(HintRequest):
    command: Annotated[str, Field(max_length=50_000)]
    output: Annotated[str, Field(max_length=50_000)] = Field(description="It is not kept.")


class Hint(Value):
    text: str = ""  # usually empty
    shown: list[str] = []
