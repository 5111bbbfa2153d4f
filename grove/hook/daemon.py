"""The hook's way to the daemon. It never opens the store, which would take too long."""

import json
import re
import socket
from contextlib import closing
from typing import Any
from urllib.parse import SplitResult, urlencode, urlsplit

from grove.hook.config import Config
from grove.hook.trouble import DaemonDown, HookError, clear_trouble
from grove.local.home import running_daemon, saved_token

OPEN, CLOSE = "<grove-memory>\n", "\n</grove-memory>"
_MOST_CHARACTERS = 10_000
_MOST_BYTES = 20_000_000
_LONGEST_HEADER = 65_536
_STATUS_LINE = re.compile(rb"HTTP/1\.\d (\d{3})")


class Daemon:
    """The daemon's address and token, and a call to it with a deadline."""

    def __init__(self, config: Config) -> None:
        self._home = config.home
        self._is_local = not config.url
        if config.url:
            self._url, self._token = config.url, config.token or saved_token(config.home)
        elif running := running_daemon(config.home):
            self._url, self._token = running[0], config.token or running[1]
        else:
            raise DaemonDown("the daemon was not running. Start it with `grove setup`.")

    def call(self, method: str, path: str, data: dict[str, Any]) -> dict[str, Any]:
        """The answer, whose `text` is empty or is one whole block of Grove's."""
        status, body = self._request(method, path, data)
        if status == 404 and _code_of(body) == "unknown_project":
            status, body = 200, b'{"text": "", "shown": []}'
        if status != 200:
            raise HookError(f"the daemon answered {status} to {path}. Check `grove status`.")
        answer: dict[str, Any] = json.loads(body)
        if answer["text"] != "" and not _is_one_block(answer["text"]):
            raise HookError(f"the answer to {path} was not Grove's. Check GROVE_URL.")
        clear_trouble(self._home)
        return answer

    def _request(self, method: str, path: str, data: dict[str, Any]) -> tuple[int, bytes]:
        parts = urlsplit(self._url.rstrip("/"))
        query = "?" + urlencode(data, errors="replace") if method == "GET" else ""
        body = b"" if query else json.dumps(data).encode()
        is_near = parts.scheme == "http" and parts.hostname in ("127.0.0.1", "::1", "localhost")
        exchange = _plain_exchange if is_near else _full_exchange
        try:
            return exchange(parts, method, parts.path + path + query, self._token or "", body)
        except OSError as error:
            cause = type(error).__name__
            is_down = self._is_local and isinstance(error, ConnectionRefusedError)
            raise (DaemonDown if is_down else HookError)(
                f"the daemon was out of reach ({cause}). Check `grove status`."
            ) from None


def _plain_exchange(
    daemon: SplitResult, method: str, target: str, token: str, body: bytes
) -> tuple[int, bytes]:
    """With a daemon on this machine. Importing `http.client` is a fifth of a hook's cost."""
    head = (
        f"{method} {target} HTTP/1.0\r\nHost: {daemon.netloc}\r\n"
        f"Authorization: Bearer {token}\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    with socket.create_connection((daemon.hostname, daemon.port or 80)) as connection:
        connection.sendall(head.encode() + body)
        with connection.makefile("rb") as stream:
            if not (status := _STATUS_LINE.match(stream.readline(_LONGEST_HEADER))):
                raise ConnectionError("the answer is not HTTP")
            length = _MOST_BYTES
            while header := stream.readline(_LONGEST_HEADER).strip():
                if header.lower().startswith(b"content-length:"):
                    length = min(int(header.partition(b":")[2]), _MOST_BYTES)
            return int(status[1]), stream.read(length)


def _full_exchange(
    daemon: SplitResult, method: str, target: str, token: str, body: bytes
) -> tuple[int, bytes]:
    """With a daemon elsewhere, which may be behind TLS or a proxy."""
    import http.client

    kind = http.client.HTTPSConnection if daemon.scheme == "https" else http.client.HTTPConnection
    try:
        with closing(kind(daemon.hostname or "", daemon.port)) as connection:
            connection.request(method, target, body or None, {"Authorization": f"Bearer {token}"})
            response = connection.getresponse()
            return response.status, response.read(_MOST_BYTES)
    except http.client.HTTPException as error:
        raise ConnectionError("the answer is not HTTP") from error


def _code_of(problem: bytes) -> object:
    try:
        return json.loads(problem)["code"]
    except (ValueError, LookupError, TypeError):  # a proxy's page
        return None


def _is_one_block(text: str) -> bool:
    whole = text.startswith(OPEN) and text.endswith(CLOSE)
    return whole and text.count(CLOSE.strip()) == 1 and len(text) <= _MOST_CHARACTERS
