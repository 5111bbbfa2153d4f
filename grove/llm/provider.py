"""The seam between Grove and a model's API: what is asked, what comes back, and who carries it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Protocol

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    description: str
    schema: Json


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    name: str
    arguments: object  # as the model gave them, so perhaps not an object


@dataclass(frozen=True, slots=True)
class ToolResult:
    call_id: str
    text: str
    is_error: bool = False


@dataclass(frozen=True, slots=True)
class ToolResults:
    """The answers to one reply's calls, and any words that follow them."""

    results: Sequence[ToolResult]
    remark: str = ""


class ReplyEnding(Enum):
    FINISHED = auto()
    CUT_OFF = auto()
    CONTEXT_FULL = auto()
    PROMPT_CUT = auto()
    REFUSED = auto()
    UNKNOWN = auto()


@dataclass(frozen=True, slots=True)
class Reply:
    """What a model answered, whichever provider served it."""

    ending: ReplyEnding
    stop_reason: str  # the provider's own word for the ending
    tokens: int | None  # None if the server did not say
    text: str = ""
    tool_calls: Sequence[ToolCall] = ()
    # In the provider's own form, to be sent back unchanged: it may hold signed reasoning.
    message: Json = field(default_factory=dict)


Message = str | Reply | ToolResults  # a string is the user's


@dataclass(frozen=True, slots=True)
class ModelRequest:
    model: str
    system: str
    messages: Sequence[Message]
    max_tokens: int
    schema: Json | None = None  # that the reply's text must fit
    tools: Sequence[Tool] = ()
    must_call_tool: bool = False


class Provider(Protocol):
    """One API. It never repeats a request, and knows nothing of the budget."""

    def encode(self, request: ModelRequest) -> Json:
        """The body that would be sent, so that it can be charged for first."""

    def send(self, body: Json) -> Reply:
        """Raises ModelOutage if any request would fail now, and BadReply if this one is refused."""
