"""The Messages API, through the `anthropic` SDK."""

import os

import anthropic

from grove.core.settings import ModelSettings
from grove.llm.faults import Faults, no_key
from grove.llm.provider import Json, Message, ModelRequest, Reply, ReplyEnding, ToolCall, ToolResult

_ANTHROPIC = "https://api.anthropic.com"
_USAGE = ("input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_ENDINGS = {
    "end_turn": ReplyEnding.FINISHED,
    "tool_use": ReplyEnding.FINISHED,
    "stop_sequence": ReplyEnding.FINISHED,
    "max_tokens": ReplyEnding.CUT_OFF,
    "model_context_window_exceeded": ReplyEnding.CONTEXT_FULL,
    "refusal": ReplyEnding.REFUSED,
}


class AnthropicClient:
    """The provider for Claude. It takes nothing from the environment that the settings forbid."""

    def __init__(self, settings: ModelSettings) -> None:
        url = settings.base_url or _ANTHROPIC
        key = settings.api_key.get_secret_value() if settings.api_key else None
        if settings.base_url is None:  # Anthropic's key never goes to another address
            key = key or os.environ.get("ANTHROPIC_API_KEY")
            if not key:
                raise no_key()
        os.environ.pop("ANTHROPIC_CUSTOM_HEADERS", None)  # the SDK would let it replace the key
        self._faults = Faults(url, key)
        self._client = anthropic.Anthropic(
            api_key=key or "none",
            base_url=url,
            max_retries=0,  # the phase's pause is the one retry layer
            timeout=anthropic.Timeout(settings.timeout_seconds, connect=5),
            open_telemetry=False,
            http_client=anthropic.DefaultHttpxClient(trust_env=not settings.is_local),
        )

    def encode(self, request: ModelRequest) -> Json:
        system = {"type": "text", "text": request.system, "cache_control": {"type": "ephemeral"}}
        body: Json = {
            "model": request.model,
            "max_tokens": request.max_tokens,
            "system": [system],
            "messages": [_encoded(message) for message in request.messages],
        }
        if request.schema:
            schema = anthropic.transform_schema(request.schema)  # Claude refuses bounds
            body["output_config"] = {"format": {"type": "json_schema", "schema": schema}}
        if request.tools:
            body["tools"] = [
                {"name": tool.name, "description": tool.description, "input_schema": tool.schema}
                for tool in request.tools
            ]
        if request.must_call_tool:
            body["tool_choice"] = {"type": "any"}
        return body

    def send(self, body: Json) -> Reply:
        try:
            message = self._client.messages.create(**body)
        except anthropic.APITimeoutError:
            raise self._faults.timed_out() from None
        except anthropic.APIConnectionError as error:
            raise self._faults.unreachable(error) from None
        except anthropic.APIStatusError as error:
            headers = error.response.headers
            raise self._faults.of_status(error.status_code, error.body, headers) from None
        except ValueError:
            raise self._faults.no_reply() from None  # a 200 whose body is broken JSON
        if not isinstance(getattr(message, "content", None), list):
            raise self._faults.no_reply()
        return _decoded(message)


def _encoded(message: Message) -> Json:
    if isinstance(message, str):
        return {"role": "user", "content": message}
    if isinstance(message, Reply):
        return message.message
    blocks = [_result_block(result) for result in message.results]
    if message.remark:
        blocks.append({"type": "text", "text": message.remark})
    return {"role": "user", "content": blocks}


def _result_block(result: ToolResult) -> Json:
    block: Json = {"type": "tool_result", "tool_use_id": result.call_id, "content": result.text}
    if result.is_error:
        block["is_error"] = True
    return block


def _decoded(message: anthropic.types.Message) -> Reply:
    """The SDK does not validate a 200, so any part may be missing."""
    counts = [getattr(message.usage, name, None) for name in _USAGE]
    known = [max(count, 0) for count in counts if isinstance(count, int)]
    blocks = [b.to_dict(warnings=False) for b in message.content if hasattr(b, "to_dict")]
    text, calls = "", []
    for block in blocks:
        if block.get("type") == "text":
            text += str(block.get("text") or "")
        elif block.get("type") == "tool_use":
            calls.append(ToolCall(str(block.get("id")), str(block.get("name")), block.get("input")))
    stop_reason = str(message.stop_reason)
    return Reply(
        ending=_ENDINGS.get(stop_reason, ReplyEnding.UNKNOWN),
        stop_reason=stop_reason,
        tokens=sum(known) if known else None,
        text=text,
        tool_calls=calls,
        message={"role": "assistant", "content": blocks},
    )
