"""Tells a provider's faults apart, by who must act."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from grove.core.errors import BadReply, GroveError, ModelOutage, RequestRefused
from grove.core.redaction.text import redact

# No provider has a status of its own for these, so their wording has to tell.
_TOO_LONG = re.compile(
    r"(?:prompt|input) is too long|exceed\w*.{0,40}context|context[ _](?:length|size|window)",
    re.IGNORECASE,
)
_NO_CREDIT = re.compile(
    r"\bcredits?\b|insufficient[ _](?:quota|balance|funds)|(?:usage|spend\w*|hard)[ _]limit",
    re.IGNORECASE,
)
_BAD_KEY = re.compile(r"api[ _-]?key", re.IGNORECASE)
_NO_MODEL = re.compile(
    r"no models? (?:is |are )?loaded|failed to load model|model (?:is )?unloaded|model_not_found"
    r"|invalid model|not a valid model",
    re.IGNORECASE,
)
_REFUSALS = (400, 422)
_UNCLEAR = (403, 408, 500, 502, 504)  # a firewall answers 403 to text that it dislikes
_WAIT = "Grove tries again by itself; nothing is lost."
_CHECK_CREDIT = "Check the account's credit, billing and spending limit."
_CHECK_KEY = "Check GROVE_MODEL__API_KEY."
_CHECK_ADDRESS = "Check GROVE_MODEL__API and GROVE_MODEL__BASE_URL, which ends in /v1 for openai."
_NEXT_STEPS = {
    401: _CHECK_KEY,
    402: _CHECK_CREDIT,
    403: "Check that the key may use this model.",
    404: f"Check GROVE_MODEL__NAME. {_CHECK_ADDRESS}",
}
_LONGEST_MESSAGE = 600


class UnclearOutage(ModelOutage):
    """It looks like the server's fault, but this request may have caused it."""


class ModelTimeout(UnclearOutage):
    """The one outage that may have been billed."""


@dataclass(frozen=True, slots=True)
class Faults:
    """Makes the errors of one address. None of them shows its key."""

    url: str
    key: str | None

    def timed_out(self) -> ModelOutage:
        advice = f"{_WAIT} A slow model needs a higher GROVE_MODEL__TIMEOUT_SECONDS."
        return ModelTimeout(self._sentence("did not answer in time"), advice)

    def unreachable(self, error: Exception) -> ModelOutage:
        cause = self._sentence(f"cannot be reached ({error.__cause__ or error})")
        return ModelOutage(cause, f"Check GROVE_MODEL__BASE_URL. {_WAIT}")

    def no_reply(self, said: str = "") -> ModelOutage:
        """For a 200 that holds something else, such as a web page or a gateway's error."""
        what = "did not answer with a message"
        return ModelOutage(self._sentence(f"{what}: {said}" if said else what), _CHECK_ADDRESS)

    def of_status(self, status: int, body: object, headers: Mapping[str, str]) -> GroveError:
        whole, refused = str(body), status in _REFUSALS
        answered = self._sentence(f"answered {status}: {error_message(body)}")
        if status == 413 or (refused and _TOO_LONG.search(whole)):
            return BadReply(f"The prompt is too long for the model. {answered}")
        if (refused or status == 429) and _NO_CREDIT.search(whole):
            return ModelOutage(answered, _CHECK_CREDIT, _retry_after(headers))
        if refused and _BAD_KEY.search(whole):
            return ModelOutage(answered, _CHECK_KEY)
        if refused and _NO_MODEL.search(whole):
            return ModelOutage(answered, "Check GROVE_MODEL__NAME, and that the server has it.")
        if refused:
            return RequestRefused(
                f"{answered} If every request fails so, check the GROVE_MODEL__ settings."
            )
        if status == 429:
            answered = self._sentence(f"answered 429 (rate limit): {error_message(body)}")
        kind = UnclearOutage if status in _UNCLEAR else ModelOutage
        return kind(answered, _NEXT_STEPS.get(status, _WAIT), _retry_after(headers))

    def _sentence(self, what: str) -> str:
        message = f"The model at {self.url} {what}"
        if self.key and len(self.key) > 7:
            message = message.replace(self.key, "[key]")
        return redact(message)[:_LONGEST_MESSAGE].rstrip(".") + "."


def no_key() -> ModelOutage:
    return ModelOutage("A model is named, but there is no key.", "Set GROVE_MODEL__API_KEY.")


def error_message(body: object) -> str:
    """The words of an error's body, however deep the server wraps them."""
    while isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        body = inner
    return str(body)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """In seconds. A server may give a number or a date."""
    given = headers.get("retry-after", "")
    if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", given):
        return float(given)
    with suppress(ValueError, TypeError):
        return max((parsedate_to_datetime(given) - datetime.now(UTC)).total_seconds(), 0)
    return None
