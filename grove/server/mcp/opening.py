"""Answers the requests that open a connection, before the MCP SDK is loaded.

The SDK takes over a second to load, and some agents start without a server that is that slow.
Only fixed answers are given here. The first request of another kind goes to the SDK, for good.
"""

import json
import sys
from typing import Any

from grove import __version__
from grove.server.mcp import introduction

REPLAYED = "grove-replayed"  # the id under which the SDK is told of `initialize`
PROTOCOL_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
_CAPABILITIES = {"prompts": {"listChanged": False}, "tools": {"listChanged": False}}
_INTERNAL_ERROR = -32603

Json = dict[str, Any]


def answer_opening(*, read_only: bool) -> list[bytes] | None:
    """The lines that the SDK must read first. None if the client left with every answer."""
    line = sys.stdin.buffer.readline()
    request = _parsed(line)
    version = _version_asked(request)
    if version not in PROTOCOL_VERSIONS:
        return [line]
    _reply(request, _greeting(version, read_only))
    unread = [json.dumps(request | {"id": REPLAYED}).encode()]
    for line in sys.stdin.buffer:
        request = _parsed(line)
        method = request.get("method") if _is_plain_request(request) else None
        if request.get("method") == "notifications/initialized" and "id" not in request:
            unread.append(line)
        elif method == "tools/list":
            _reply(request, {"tools": _tools(read_only)})
        elif method == "prompts/list":
            _reply(request, {"prompts": introduction.prompts(read_only=read_only)})
        elif method == "ping":
            _reply(request, {})
        else:
            return [*unread, line]
    return None


def refuse(line: bytes, cause: str) -> None:
    """Answers a request that the SDK will never get."""
    request = _parsed(line)
    if _is_plain_request(request):
        _send(request, {"error": {"code": _INTERNAL_ERROR, "message": cause}})


def _parsed(line: bytes) -> Json:
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return message if isinstance(message, dict) and message.get("jsonrpc") == "2.0" else {}


def _is_plain_request(message: Json) -> bool:
    return type(message.get("id")) in (int, str) and isinstance(message.get("params", {}), dict)


def _version_asked(request: Json) -> Any:
    """None unless it is a well-formed `initialize`. The SDK words the errors."""
    if not _is_plain_request(request) or request.get("method") != "initialize":
        return None
    given = request.get("params", {})
    client = given.get("clientInfo")
    if not (isinstance(client, dict) and isinstance(given.get("capabilities"), dict)):
        return None
    is_named = all(isinstance(client.get(field), str) for field in ("name", "version"))
    return given.get("protocolVersion") if is_named else None


def _greeting(version: str, read_only: bool) -> Json:
    return {
        "protocolVersion": version,
        "capabilities": _CAPABILITIES,
        "serverInfo": {"name": introduction.NAME, "version": __version__},
        "instructions": introduction.instructions(read_only=read_only),
    }


def _tools(read_only: bool) -> list[Json]:
    from grove.server.mcp.tools import definition, offered_tools

    return [definition(name) for name in offered_tools(read_only=read_only)]


def _reply(request: Json, result: Json) -> None:
    _send(request, {"result": result})


def _send(request: Json, outcome: Json) -> None:
    reply = {"jsonrpc": "2.0", "id": request["id"], **outcome}
    sys.stdout.buffer.write(json.dumps(reply).encode() + b"\n")
    sys.stdout.buffer.flush()
