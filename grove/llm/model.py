"""Asks the model for a reply of a given shape, within the budget."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property
from importlib.resources import files
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from grove.core.errors import BadReply, ModelOutage, NoModel
from grove.core.settings import ModelSettings
from grove.core.token_sizes import estimated_tokens
from grove.core.validation import describe, storable
from grove.llm.budget import Budget, TokenUsage
from grove.llm.faults import ModelTimeout
from grove.llm.provider import Message, ModelRequest, Provider, Reply, ReplyEnding, Tool
from grove.llm.schemas import strict_schema

Shape = TypeVar("Shape", bound=BaseModel)

_BAD_ENDINGS = {
    ReplyEnding.CUT_OFF: "The model's reply was cut off ({}).",
    ReplyEnding.CONTEXT_FULL: "The model's reply was cut off: its context is full.",
    ReplyEnding.PROMPT_CUT: "The server read only a part of the prompt. Give it a longer context, "
    "or set GROVE_MODEL__PROMPT=short.",
    ReplyEnding.REFUSED: "The model refused ({}).",
    ReplyEnding.UNKNOWN: "The model's reply ended with {!r}.",
}
# A server that enforces no schema passes on a model's thinking, and its Markdown.
_THINKING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL)


@cache
def prompt(package: str, name: str) -> str:
    """A prompt lives in `prompts/`, beside the code that sends it."""
    return files(package).joinpath("prompts", f"{name}.txt").read_text(encoding="utf-8")


class Model:
    """The named model. No call happens unless the settings name one, and none is retried here."""

    def __init__(self, settings: ModelSettings, budget: Budget) -> None:
        self.name = settings.name
        self.is_small = settings.is_small
        self.budget = budget
        self._settings = settings

    def structured(
        self,
        system: str,
        user: str,
        shape: type[Shape],
        usage: TokenUsage,
        *,
        strong: bool = False,
        asked_as: type[BaseModel] | None = None,
    ) -> Shape:
        """Raises ModelOutage if the provider is at fault, and BadReply if the reply is.

        `asked_as` is a narrower shape to ask for. Any reply that fits `shape` is taken.
        """
        schema, as_tool = strict_schema(asked_as or shape), self._settings.structured == "tool"
        request = self._request(system, [user], strong)
        if as_tool:
            tool = Tool("reply", "Give your reply.", schema)
            request = replace(request, tools=[tool], must_call_tool=True)
        else:
            request = replace(request, schema=schema)
        reply = self._send(request, usage)
        try:
            given = reply.tool_calls[0].arguments if reply.tool_calls else _json_in(reply.text)
            return shape.model_validate(storable(given))
        except ValidationError as error:
            raise BadReply(
                f"The reply does not fit the schema: {describe(error.errors())}"
            ) from None
        except (ValueError, RecursionError):
            hint = "" if as_tool else " A local server may need GROVE_MODEL__STRUCTURED=tool."
            raise BadReply(f"The model replied in prose, not in the schema.{hint}") from None

    def converse(
        self, system: str, messages: Sequence[Message], tools: Sequence[Tool], usage: TokenUsage
    ) -> Reply:
        """The stronger model's next words, or its calls of tools."""
        return self._send(replace(self._request(system, messages, True), tools=tools), usage)

    def _request(self, system: str, messages: Sequence[Message], strong: bool) -> ModelRequest:
        if not self.name:
            raise NoModel("No model is named. Set GROVE_MODEL__NAME.")
        name = (strong and self._settings.ask_name) or self.name
        return ModelRequest(name, system, messages, self._settings.max_output_tokens)

    def _send(self, request: ModelRequest, usage: TokenUsage) -> Reply:
        """One call, which is paid for whether or not its reply is of use."""
        body = self._provider.encode(request)
        usage.model = request.model
        estimate = estimated_tokens(len(json.dumps(body, ensure_ascii=False)))
        day = self.budget.reserve(estimate)
        usage.calls += 1
        try:
            reply = self._provider.send(body)
        except ModelTimeout:
            raise  # it may have been billed
        except (ModelOutage, BadReply):
            self.budget.adjust(day, -estimate)  # a request that was turned away costs nothing
            raise
        uncounted = estimate + estimated_tokens(len(reply.text))
        spent = uncounted if reply.tokens is None else reply.tokens
        usage.tokens += spent
        self.budget.adjust(day, spent - estimate)
        if reply.ending is not ReplyEnding.FINISHED:
            raise BadReply(_BAD_ENDINGS[reply.ending].format(reply.stop_reason[:60]))
        return reply

    @cached_property
    def _provider(self) -> Provider:
        """Imported on first use, since each SDK takes a second."""
        if self._settings.api == "openai":
            from grove.llm.openai_client import OpenAIClient

            return OpenAIClient(self._settings)
        from grove.llm.anthropic_client import AnthropicClient

        return AnthropicClient(self._settings)


def _json_in(text: str) -> object:
    text = _THINKING.sub("", text).strip()
    fenced = _FENCED.fullmatch(text)
    return json.loads(fenced[1] if fenced else text)
