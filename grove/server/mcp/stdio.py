"""`grove mcp`: the tools on standard input and output."""

import os
import signal
import threading
from typing import Any

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from grove.client.connection import Connection
from grove.core.logging import configure_logging
from grove.core.redaction.text import redact
from grove.core.settings import Settings
from grove.server.mcp.server import build_server
from grove.server.mcp.toolbox import Toolbox

_GRACE_SECONDS = 4  # for each further answer, once standard input has closed
_CLOSING_SECONDS = 1


def serve_stdio(settings: Settings, *, read_only: bool) -> None:
    """Ends the process when standard input closes, even if a call is stuck."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # else Ctrl-C would wait for a line of input
    configure_logging("warning", redact)
    notices: list[str] = []
    connection = Connection(settings, notices.append)
    server = build_server(Toolbox(connection, in_folder=True), read_only=read_only, notices=notices)
    try:
        anyio.run(_serve, server)
    except* BrokenPipeError:
        pass  # the client has gone
    closing = threading.Thread(target=connection.close, daemon=True)
    closing.start()
    closing.join(_CLOSING_SECONDS)
    os._exit(0)


async def _serve(server: Server[Any]) -> None:
    """The SDK cancels open requests at the end of input, so that end is held back a little."""
    to_server, requests = anyio.create_memory_object_stream[SessionMessage | Exception]()
    replies, from_server = anyio.create_memory_object_stream[SessionMessage]()
    unanswered = _Unanswered()
    async with stdio_server() as (stdin, stdout), anyio.create_task_group() as tasks:

        async def pass_in() -> None:
            async with to_server, stdin:
                async for item in stdin:
                    unanswered.note(item)
                    await to_server.send(item)
                await unanswered.wait()

        async def pass_out() -> None:
            async with from_server, stdout:
                async for item in from_server:
                    await stdout.send(item)
                    unanswered.note(item)

        tasks.start_soon(pass_in)
        tasks.start_soon(pass_out)
        await server.run(requests, replies, server.create_initialization_options())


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
