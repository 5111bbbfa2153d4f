"""`grove mcp`: the tools on standard input and output."""

import os
import sys
import threading
from itertools import chain
from typing import IO, Any, NoReturn, cast

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from grove.client.connection import Connection
from grove.core.logging import configure_logging
from grove.core.redaction.text import redact
from grove.core.settings import Settings
from grove.server.mcp.opening import REPLAYED
from grove.server.mcp.server import build_server
from grove.server.mcp.toolbox import Toolbox

_GRACE_SECONDS = 4  # for each further answer, once standard input has closed
_CLOSING_SECONDS = 1


def serve_stdio(settings: Settings, unread: list[bytes], *, read_only: bool) -> NoReturn:
    """Starts with `unread`. Ends the process when input closes, even if a call is stuck."""
    configure_logging("warning", redact)
    notices: list[str] = []
    connection = Connection(settings, notices.append)
    server = build_server(Toolbox(connection, in_folder=True), read_only=read_only, notices=notices)
    try:
        anyio.run(_serve, server, unread)
    except* BrokenPipeError:
        pass  # the client has gone
    closing = threading.Thread(target=connection.close, daemon=True)
    closing.start()
    closing.join(_CLOSING_SECONDS)
    os._exit(0)


async def _serve(server: Server[Any], unread: list[bytes]) -> None:
    """The SDK cancels open requests at the end of input, so that end is held back a little."""
    to_server, requests = anyio.create_memory_object_stream[SessionMessage | Exception]()
    replies, from_server = anyio.create_memory_object_stream[SessionMessage]()
    unanswered = _Unanswered()
    lines = anyio.wrap_file(cast("IO[str]", _Replay(unread)))
    async with stdio_server(lines) as (stdin, stdout), anyio.create_task_group() as tasks:

        async def pass_in() -> None:
            async with to_server, stdin:
                async for item in stdin:
                    unanswered.note(item)
                    await to_server.send(item)
                await unanswered.wait()

        async def pass_out() -> None:
            async with from_server, stdout:
                async for item in from_server:
                    if getattr(item.message, "id", None) != REPLAYED:
                        await stdout.send(item)
                    unanswered.note(item)

        tasks.start_soon(pass_in)
        tasks.start_soon(pass_out)
        await server.run(requests, replies, server.create_initialization_options())


class _Replay:
    """Standard input, after the lines that were read before the SDK was loaded."""

    def __init__(self, earlier: list[bytes]) -> None:
        self._lines = chain(earlier, sys.stdin.buffer)

    def readline(self) -> str:
        return next(self._lines, b"").decode(errors="replace")


class _Unanswered:
    def __init__(self) -> None:
        self._ids: set[object] = set()
        self._answered = anyio.Event()

    def note(self, item: SessionMessage | Exception) -> None:
        message = None if isinstance(item, Exception) else item.message
        if isinstance(message, types.JSONRPCRequest):
            self._ids.add(message.id)
        elif isinstance(message, types.JSONRPCResponse | types.JSONRPCError):
            self._ids.discard(message.id)
            self._answered.set()

    async def wait(self) -> None:
        while self._ids:
            self._answered = anyio.Event()
            with anyio.move_on_after(_GRACE_SECONDS) as waiting:
                await self._answered.wait()
            if waiting.cancelled_caught:
                return
