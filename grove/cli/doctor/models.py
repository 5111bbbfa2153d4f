"""Checks the language model and the embedding model."""

import os
import socket
import threading
from urllib.parse import urlsplit

from pydantic import BaseModel

from grove.cli.doctor.findings import CheckResult, note, ok, problem
from grove.core.errors import GroveError
from grove.core.schemas.status import Status
from grove.core.settings import ModelSettings, Settings
from grove.features.memory import Memory
from grove.llm.budget import TokenUsage
from grove.recall.embedding.loading import ModelLoader

_NONE = "none is named, so turns are searchable but wait to be interpreted."
_APIS = {"anthropic": "the Messages API", "openai": "Chat Completions"}


class _Ready(BaseModel):
    ready: bool


def check_model(
    settings: Settings, served: Status | None, seconds: float, *, call: bool
) -> list[CheckResult]:
    ours, spending = settings.model.name, served and served.model
    if spending and spending.name != ours:
        differs = f"the daemon's is {spending.name or 'none'}, and this shell's {ours or 'none'}."
        return [note("model", f"{differs} Run doctor with the daemon's settings to check it.")]
    if ours is None:
        return [note("model", _NONE)]
    if call:
        return [_call(settings)]
    if cause := _why_unusable(settings.model, seconds):
        return [problem("model", cause)]
    if doubt := _doubt_about_address(settings.model):
        return [note("model", f"{doubt} --call-model tries it.")]
    speaks = _APIS[settings.model.api]
    return [
        ok("model", f"{ours} is set up, on {speaks}. It was not called; --call-model does that.")
    ]


def _doubt_about_address(model: ModelSettings) -> str | None:
    """Only a doubt, since a gateway may have any path."""
    if model.base_url is None:
        return None
    path = urlsplit(model.base_url).path.rstrip("/")
    if model.api == "openai" and not path:
        return "With GROVE_MODEL__API=openai, GROVE_MODEL__BASE_URL usually ends in /v1."
    if model.api == "anthropic" and path.endswith("/v1"):
        return "GROVE_MODEL__BASE_URL ends in /v1, which usually needs GROVE_MODEL__API=openai."
    return None


def _why_unusable(model: ModelSettings, seconds: float) -> str | None:
    if model.base_url is None:
        in_environment = model.api == "anthropic" and "ANTHROPIC_API_KEY" in os.environ
        return (
            None
            if model.api_key or in_environment
            else "A model is named, but no key. Set GROVE_MODEL__API_KEY."
        )
    try:
        parts = urlsplit(model.base_url)
        port = parts.port or (443 if parts.scheme == "https" else 80)
        socket.create_connection((parts.hostname or "", port), seconds).close()
    except (OSError, ValueError) as error:
        return f"{model.base_url} cannot be reached ({error}). Check GROVE_MODEL__BASE_URL."
    return None


def _call(settings: Settings) -> CheckResult:
    meter = TokenUsage()
    try:
        with Memory(settings) as memory:  # the budget is in the store
            memory.model.structured("Reply with ready: true.", "Are you ready?", _Ready, meter)
    except GroveError as error:
        return problem("model", str(error))
    return ok("model", f"{meter.model} answered in the schema, for {meter.tokens:,} tokens")


def check_embeddings(settings: Settings, served: Status | None) -> list[CheckResult]:
    if served and served.search:
        why_not = served.why_lexical
    elif settings.url:
        return []
    else:
        loader = ModelLoader(settings.embedding, threading.Event())
        loader.at_hand()  # never downloads
        why_not = loader.problem()
    if why_not is None and served and served.search == "lexical":  # an older daemon
        return [note("embeddings", "search is by words alone. `grove status` says why.")]
    if why_not is None:
        return [ok("embeddings", "search is by words and by meaning")]
    finding = problem if why_not.code == "load_failed" else note
    return [finding("embeddings", why_not.detail)]
