"""Chat Completions, through the `openai` SDK: for local servers and most hosted services."""

import json
import os
import re
from dataclasses import replace
from urllib.parse import urlsplit

import openai
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from grove.core.settings import ModelSettings
from grove.llm.faults import Faults, error_message, no_key
from grove.llm.provider import Json, Message, ModelRequest, Reply, ReplyEnding, Tool, ToolCall

_OPENAI = "https://api.openai.com/v1"
# These refuse `max_tokens` for their newer models, and other servers know nothing else.
_OPENAIS_HOSTS = (".openai.com", ".azure.com")
_FROM_THE_ENVIRONMENT = ("OPENAI_CUSTOM_HEADERS", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID")
# vLLM refuses a request whose limit on the reply does not fit what is left of the context.
_LIMIT_DOES_NOT_FIT = re.compile(
    r"max_tokens.{0,60}(?:too large|cannot be greater)|\d+ in the completion|\d+ output tokens"
)
# Ollama drops the start of a prompt that is too long, and only its count of tokens shows it.
_SMALLEST_CONTEXT = 2_000  # tokens
_MOST_CHARACTERS_A_TOKEN = 7  # prose takes about four
_ENDINGS = {
    "stop": ReplyEnding.FINISHED,
    "eos": ReplyEnding.FINISHED,
    "tool_calls": ReplyEnding.FINISHED,
    "length": ReplyEnding.CUT_OFF,
    "model_length": ReplyEnding.CONTEXT_FULL,
    "content_filter": ReplyEnding.REFUSED,
}


class _Part(BaseModel):
    """Of a completion. The SDK validates no 200, and servers add fields that they want back."""

    model_config = ConfigDict(extra="allow")


class _Function(_Part):
    name: str
    arguments: str | Json = ""


class _Call(_Part):
    id: str = ""
    function: _Function


class _Said(_Part):
    content: str | None = None
    refusal: str | None = None
    tool_calls: list[_Call] | None = None


class _Choice(_Part):
    message: _Said
    finish_reason: str | None = None


class _Usage(_Part):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None  # some count reasoning only here


class _Completion(_Part):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class OpenAIClient:
    """The provider for Chat Completions. No key, address or proxy comes from the environment."""

    def __init__(self, settings: ModelSettings) -> None:
        url = settings.base_url or _OPENAI
        key = settings.api_key.get_secret_value() if settings.api_key else None
        if settings.base_url is None and not key:
            raise no_key()
        for name in _FROM_THE_ENVIRONMENT:
            os.environ.pop(name, None)  # the SDK would send it to any address
        is_openai = (urlsplit(url).hostname or "").endswith(_OPENAIS_HOSTS)
        self._limit_name = "max_completion_tokens" if is_openai else "max_tokens"
        self._faults = Faults(url, key)
        self._client = openai.OpenAI(
            api_key=key or "none",
            admin_api_key="",
            base_url=url,
            max_retries=0,  # the phase's pause is the one retry layer
            timeout=openai.Timeout(settings.timeout_seconds, connect=5),
            http_client=openai.DefaultHttpxClient(trust_env=False),
        )

    def encode(self, request: ModelRequest) -> Json:
        messages = [{"role": "system", "content": request.system}]
        for message in request.messages:
            messages += _encoded(message)
        body: Json = {
            "model": request.model,
            self._limit_name: request.max_tokens,
            "messages": messages,
        }
        if request.schema:
            schema = {"name": "reply", "strict": True, "schema": request.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        if request.tools:
            body["tools"] = [_function(tool) for tool in request.tools]
        if request.must_call_tool:
            body["tool_choice"] = "required"
        return body

    def send(self, body: Json) -> Reply:
        try:
            content = self._client.chat.completions.with_raw_response.create(**body).content
        except openai.APITimeoutError:
            raise self._faults.timed_out() from None
        except openai.APIConnectionError as error:
            raise self._faults.unreachable(error) from None
        except openai.APIStatusError as error:
            if self._is_over_the_context(error, body):
                # The context then bounds the reply, and more tightly than the limit did.
                return self.send({key: body[key] for key in body if key != "max_tokens"})
            headers = error.response.headers
            raise self._faults.of_status(error.status_code, error.body, headers) from None
        # Not parsed by pydantic, which refuses the lone surrogate of a cut-off emoji.
        given = _parsed(content)
        try:
            completion = _Completion.model_validate(given)
        except ValidationError:
            is_error = isinstance(given, dict) and "error" in given
            raise self._faults.no_reply(error_message(given) if is_error else "") from None
        reply = _decoded(completion)
        return (
            replace(reply, ending=ReplyEnding.PROMPT_CUT) if _was_cut(body, completion) else reply
        )

    @staticmethod
    def _is_over_the_context(error: openai.APIStatusError, body: Json) -> bool:
        said = error_message(error.body)
        names_the_context = "context length" in said or "max_model_len" in said
        is_about_the_limit = names_the_context and bool(_LIMIT_DOES_NOT_FIT.search(said))
        return error.status_code == 400 and "max_tokens" in body and is_about_the_limit


def _was_cut(body: Json, completion: _Completion) -> bool:
    counted = (completion.usage or _Usage()).prompt_tokens or 0
    # A run of spaces or dashes is one token, however long.
    texts = (re.sub(r"(\W)\1+", r"\1", said.get("content") or "") for said in body["messages"])
    return (
        counted >= _SMALLEST_CONTEXT and sum(map(len, texts)) > counted * _MOST_CHARACTERS_A_TOKEN
    )


def _function(tool: Tool) -> Json:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.schema}
    return {"type": "function", "function": function}


def _encoded(message: Message) -> list[Json]:
    if isinstance(message, str):
        return [{"role": "user", "content": message}]
    if isinstance(message, Reply):
        return [message.message]
    results = [
        {"role": "tool", "tool_call_id": result.call_id, "content": result.text}
        for result in message.results
    ]
    if message.remark:  # some chat templates refuse a user's message after a tool's
        results[-1]["content"] += f"\n\n{message.remark}"
    return results


def _decoded(completion: _Completion) -> Reply:
    choice = completion.choices[0]
    said = choice.message
    stop_reason = "refusal" if said.refusal else choice.finish_reason or "stop"
    return Reply(
        ending=ReplyEnding.REFUSED
        if said.refusal
        else _ENDINGS.get(stop_reason, ReplyEnding.UNKNOWN),
        stop_reason=stop_reason,
        tokens=_tokens(completion.usage or _Usage()),
        text=said.content or "",
        tool_calls=[_tool_call(call) for call in said.tool_calls or []],
        message=said.model_dump(exclude_none=True) | {"role": "assistant"},
    )


def _tool_call(call: _Call) -> ToolCall:
    given = call.function.arguments
    return ToolCall(
        call.id, call.function.name, _parsed(given) if isinstance(given, str) else given
    )


def _tokens(usage: _Usage) -> int | None:
    """None for zero too: a server that does not count must not get round the budget."""
    summed = (usage.prompt_tokens or 0) + (usage.completion_tokens or 0)
    return max(summed, usage.total_tokens or 0, 0) or None


def _parsed(text: str | bytes) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
