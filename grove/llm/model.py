"""Asks the model for a reply of a given shape, within the budget."""

import json
from functools import cache, cached_property
from importlib.resources import files
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ValidationError

from grove.core.errors import BadReply, ModelOutage, NoModel
from grove.core.settings import ModelSettings
from grove.core.token_sizes import estimated_tokens
from grove.core.validation import describe, storable
from grove.llm.budget import Budget, TokenUsage
from grove.llm.reply import Reply

if TYPE_CHECKING:
    from grove.llm.anthropic_client import AnthropicClient

Shape = TypeVar("Shape", bound=BaseModel)

_REPLY_TOOL = "reply"
_BAD_ENDINGS = {
    "max_tokens": "The model's reply was cut off (max_tokens).",
    "model_context_window_exceeded": "The model's reply was cut off: its context is full.",
    "refusal": "The model refused (refusal).",
}


@cache
def prompt(package: str, name: str) -> str:
    """A prompt lives in `prompts/`, beside the code that sends it."""
    return files(package).joinpath("prompts", f"{name}.txt").read_text(encoding="utf-8")


class Model:
    """No call happens unless the settings name a model, and none is ever retried here."""

    def __init__(self, settings: ModelSettings, budget: Budget) -> None:
        self.name = settings.name
        self.budget = budget
        self._settings = settings

    def structured(
        self, system: str, user: str, shape: type[Shape], usage: TokenUsage, *, strong: bool = False
    ) -> Shape:
        """Raises ModelOutage if the provider is at fault, and BadReply if the reply is."""
        schema, as_tool = self._client.schema(shape), self._settings.structured == "tool"
        request: dict[str, Any] = {
            "output_config": {"format": {"type": "json_schema", "schema": schema}}
        }
        if as_tool:
            tool = {"name": _REPLY_TOOL, "description": "Give your reply.", "input_schema": schema}
            request = {"tools": [tool], "tool_choice": {"type": "any"}}
        reply = self.send(
            system, [{"role": "user", "content": user}], usage, strong=strong, **request
        )
        try:
            given = reply.tool_calls[0].get("input") if reply.tool_calls else json.loads(reply.text)
            return shape.model_validate(storable(given))
        except ValidationError as error:
            raise BadReply(
                f"The reply does not fit the schema: {describe(error.errors())}"
            ) from None
        except (ValueError, RecursionError):
            hint = "" if as_tool else " A local server may need GROVE_MODEL__STRUCTURED=tool."
            raise BadReply(f"The model replied in prose, not in the schema.{hint}") from None

    def send(
        self,
        system: str,
        messages: list[dict[str, Any]],
        usage: TokenUsage,
        *,
        strong: bool = False,
        **request: Any,
    ) -> Reply:
        """One call, which is paid for whether or not its reply is of use."""
        client = self._client
        usage.model = (strong and self._settings.ask_name) or self.name
        request |= {
            "model": usage.model,
            "max_tokens": self._settings.max_output_tokens,
            "system": [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}],
            "messages": messages,
        }
        estimate = estimated_tokens(len(json.dumps(request, ensure_ascii=False)))
        day = self.budget.reserve(estimate)
        usage.calls += 1
        try:
            reply = client.create(request)
        except (ModelOutage, BadReply) as error:
            # A request that was turned away costs nothing. One that timed out may have.
            billed = isinstance(error.__cause__, TimeoutError)
            self.budget.adjust(day, 0 if billed else -estimate)
            raise
        spent = estimate if reply.tokens is None else reply.tokens
        usage.tokens += spent
        self.budget.adjust(day, spent - estimate)
        if reply.stop_reason not in ("end_turn", "tool_use", "stop_sequence"):
            ending = f"The model's reply ended with {str(reply.stop_reason)[:60]!r}."
            raise BadReply(_BAD_ENDINGS.get(reply.stop_reason or "", ending))
        return reply

    @cached_property
    def _client(self) -> "AnthropicClient":
        if not self.name:
            raise NoModel("No model is named. Set GROVE_MODEL__NAME.")
        from grove.llm.anthropic_client import AnthropicClient  # the SDK takes a second to import

        return AnthropicClient(self._settings)
