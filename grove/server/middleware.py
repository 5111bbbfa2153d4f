"""Every request passes here first: its token is checked, then its size and its JSON."""

import json
from urllib.parse import parse_qsl, urlencode

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from grove.core.callers import Caller
from grove.core.errors import GroveError, InvalidInput, StoreUnavailable, TooLarge, Unauthorized
from grove.core.validation import MAX_BODY_BYTES, parse_json, too_large
from grove.features.status import STORE_DOWN
from grove.features.tokens import Tokens
from grove.server.problems import problem

GUARDED = ("/v1", "/mcp", "/metrics")
STREAMED = ("/v1/restore",)  # its body is a whole export, which the route reads as it comes
_MONITORS = ("/metrics", "/v1/status")
_UNSIGNED_BYTES = 10_000
_DRAINED = 4 * MAX_BODY_BYTES


class AuthMiddleware:
    """Only a header can carry the token, so another site cannot borrow a browser's sign-in."""

    def __init__(self, app: ASGIApp, tokens: Tokens) -> None:
        self._app = app
        self._tokens = tokens

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        try:
            guarded = scope["path"].startswith(GUARDED)
            if guarded:
                scope.setdefault("state", {})["caller"] = await self._caller(scope)
            if scope["method"] == "POST" and scope["path"] not in STREAMED:
                if not guarded:
                    _refuse_a_strangers_large_body(Headers(scope=scope))
                receive = _replaying(await _clean_body(scope, receive), receive)
        except GroveError as error:
            return await problem(error)(scope, receive, send)
        # `?project=&role=` means that neither was given.
        scope["query_string"] = urlencode(
            parse_qsl(scope["query_string"].decode(errors="replace"))
        ).encode()
        return await self._app(scope, receive, send)

    async def _caller(self, scope: Scope) -> Caller:
        scheme, _, secret = Headers(scope=scope).get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not secret.strip():
            raise Unauthorized("Send 'Authorization: Bearer TOKEN'. It is in $GROVE_HOME/token.")
        tokens, secret = self._tokens, secret.strip()
        recognise = tokens.recognise_in_outage if scope["path"] in _MONITORS else tokens.recognise
        try:
            return tokens.recognise_own(secret) or await run_in_threadpool(recognise, secret)
        except StoreUnavailable:
            raise StoreUnavailable(STORE_DOWN) from None


def _refuse_a_strangers_large_body(headers: Headers) -> None:
    length = headers.get("content-length", "0")
    if "transfer-encoding" in headers or not length.isdecimal() or int(length) > _UNSIGNED_BYTES:
        raise TooLarge(
            f"Outside /v1, a body must state a length of at most {_UNSIGNED_BYTES:,} bytes."
        )


async def _clean_body(scope: Scope, receive: Receive) -> bytes:
    headers = MutableHeaders(scope=scope)
    declared = headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > _DRAINED:
        raise too_large()
    parts, size, more = [], 0, True
    # Reading on past the limit lets a client that is still sending hear the refusal.
    while more and size <= _DRAINED:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise InvalidInput("The request ended before its body did.")
        size, more = size + len(message.get("body", b"")), message.get("more_body", False)
        parts += [message.get("body", b"")] if size <= MAX_BODY_BYTES else []
    if size > MAX_BODY_BYTES:
        raise too_large()
    raw = b"".join(parts)
    body = _tidied(raw) if size < 50_000 else await run_in_threadpool(_tidied, raw)
    headers["content-type"], headers["content-length"] = "application/json", str(len(body))
    return body


def _tidied(raw: bytes) -> bytes:
    return json.dumps(parse_json(raw) if raw.strip() else {}, ensure_ascii=False).encode()


def _replaying(body: bytes, receive: Receive) -> Receive:
    waiting: list[Message] = [{"type": "http.request", "body": body, "more_body": False}]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay
