"""The `anthropic` SDK, with nothing taken from the environment that the settings did not allow."""

import os
from typing import Any
from urllib.parse import urlsplit

import anthropic
from pydantic import BaseModel

from grove.core.errors import BadReply, GroveError, ModelOutage
from grove.core.redaction.text import redact
from grove.core.settings import ModelSettings
from grove.llm.reply import Reply

_ANTHROPIC = "https://api.anthropic.com"
_USAGE = ("input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_TOO_LONG = ("prompt is too long", "exceed_context_size")
_WAIT = "Grove tries again by itself; nothing is lost."
_NEXT_STEPS = {
    400: "Check the account's credit and the GROVE_MODEL__ settings.",
    401: "Check GROVE_MODEL__API_KEY.",
    402: "Check the account's billing.",
    403: "Check that the key may use this model.",
    404: "Check GROVE_MODEL__NAME and GROVE_MODEL__BASE_URL.",
}


class AnthropicClient:
    def __init__(self, settings: ModelSettings) -> None:
        self._url = settings.base_url or _ANTHROPIC
        self._key = settings.api_key.get_secret_value() if settings.api_key else None
        if settings.base_url is None:  # Anthropic's key never goes to another address
            self._key = self._key or os.environ.get("ANTHROPIC_API_KEY")
            if not self._key:
                raise ModelOutage(
                    "A model is named, but there is no key.", "Set GROVE_MODEL__API_KEY."
                )
        os.environ.pop("ANTHROPIC_CUSTOM_HEADERS", None)  # the SDK would let it replace the key
        loopback = urlsplit(self._url).hostname in ("localhost", "127.0.0.1", "::1")
        self._client = anthropic.Anthropic(
            api_key=self._key or "none",
            base_url=self._url,
            max_retries=0,  # the phase's pause is the one retry layer
            timeout=anthropic.Timeout(settings.timeout_seconds, connect=5),
            open_telemetry=False,
            http_client=anthropic.DefaultHttpxClient(trust_env=not loopback),
        )

    @staticmethod
    def schema(shape: type[BaseModel]) -> dict[str, Any]:
        return anthropic.transform_schema(shape)

    def create(self, request: dict[str, Any]) -> Reply:
        try:
            message = self._client.messages.create(**request)
        except anthropic.APITimeoutError:
            advice = f"{_WAIT} A slow model needs a higher GROVE_MODEL__TIMEOUT_SECONDS."
            raise self._outage("did not answer in time", advice) from TimeoutError()
        except anthropic.APIConnectionError as error:
            cause = f"cannot be reached ({error.__cause__ or error})"
            raise self._outage(cause, f"Check GROVE_MODEL__BASE_URL. {_WAIT}") from None
        except anthropic.APIStatusError as error:
            raise self._refused(error) from None
        except ValueError:
            message = None  # a 200 whose body is broken JSON
        if not isinstance(getattr(message, "content", None), list):
            raise self._outage("did not answer with a message", "Check GROVE_MODEL__BASE_URL.")
        counts = [getattr(message.usage, name, None) for name in _USAGE]
        known = [max(count, 0) for count in counts if isinstance(count, int)]
        blocks = [b.to_dict(warnings=False) for b in message.content if hasattr(b, "to_dict")]
        return Reply(message.stop_reason, sum(known) if known else None, blocks)

    def _refused(self, error: anthropic.APIStatusError) -> GroveError:
        status = error.status_code
        if status == 413 or (status == 400 and any(sign in str(error) for sign in _TOO_LONG)):
            return BadReply("The prompt is too long for the model.")
        inner = error.body.get("error") if isinstance(error.body, dict) else None
        said = inner.get("message") if isinstance(inner, dict) else error.message
        kind = " (rate limit)" if status == 429 else ""
        wait = error.response.headers.get("retry-after", "")
        return self._outage(
            f"answered {status}{kind}: {str(said).rstrip('.')}",
            _NEXT_STEPS.get(status, _WAIT),
            float(wait) if wait.isdecimal() else None,
        )

    def _outage(self, what: str, next_step: str, retry_after: float | None = None) -> ModelOutage:
        message = f"The model at {self._url} {what}"
        if self._key and len(self._key) > 7:
            message = message.replace(self._key, "[key]")
        return ModelOutage(redact(message)[:600] + ".", next_step, retry_after)
