"""MCP at /mcp. It keeps no session, so any daemon behind one address can take any request."""

import importlib
import re
from urllib.parse import urlsplit

from fastapi import FastAPI
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, QueryParams
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from grove.client.connection import Connection
from grove.client.local import LocalTransport
from grove.core.callers import Caller
from grove.core.errors import ForeignOrigin
from grove.core.validation import MAX_BODY_BYTES
from grove.features.memory import Memory

_LOOPBACK = re.compile(r"https?://(?:localhost|127\.0\.0\.1|\[::1\])(?::\d{1,5})?")


def mount_mcp(app: FastAPI, memory: Memory) -> None:
    app.router.routes.append(Route("/mcp", _Endpoint(memory), name="mcp", include_in_schema=False))


class _Endpoint:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._settings = memory.settings.model_copy(update={"url": None})  # a daemon never spools

    def _is_welcome(self, origin: str | None) -> bool:
        """`Host` proves nothing: a page that rebinds its name to this address sends its own."""
        if origin is None or _LOOPBACK.fullmatch(origin.lower()):
            return True
        own = urlsplit(self._memory.settings.url or "")
        return bool(own.netloc) and origin.lower() == f"{own.scheme}://{own.netloc}".lower()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not self._is_welcome(Headers(scope=scope).get("origin")):
            raise ForeignOrigin("/mcp takes no request from another site's page. Send no Origin.")
        # The SDK is slow to load, so neither start-up nor the event loop waits for it.
        await run_in_threadpool(importlib.import_module, "grove.server.mcp.server")
        from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

        from grove.server.mcp.server import build_server
        from grove.server.mcp.toolbox import Toolbox

        caller: Caller = scope["state"]["caller"]
        notices: list[str] = []
        transport = LocalTransport(self._memory, caller)
        toolbox = Toolbox(
            Connection(self._settings, notices.append, transport),
            in_folder=False,
            project=QueryParams(scope["query_string"]).get("project"),
        )
        # Any Host is welcome: a page that rebinds a name to this address has no token.
        manager = StreamableHTTPSessionManager(
            build_server(toolbox, read_only=not caller.may("write"), notices=notices),
            json_response=True,
            stateless=True,
            max_request_body_size=2 * MAX_BODY_BYTES,  # the gate holds the limit
        )
        async with manager.run():
            await manager.handle_request(scope, receive, send)
