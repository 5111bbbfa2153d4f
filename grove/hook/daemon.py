"""The hook's way to the daemon. It never opens the store, which would take too long."""

import http.client
import json
from contextlib import closing
from typing import Any
from urllib.parse import urlencode, urlsplit

from grove.hook.config import Config
from grove.hook.trouble import DaemonDown, HookError, clear_trouble
from grove.local.home import running_daemon, saved_token

OPEN, CLOSE = "<grove-memory>\n", "\n</grove-memory>"
_MOST_CHARACTERS = 10_000
_MOST_BYTES = 20_000_000


class Daemon:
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
        secure = parts.scheme == "https"
        kind = http.client.HTTPSConnection if secure else http.client.HTTPConnection
        query = "?" + urlencode(data, errors="replace") if method == "GET" else ""
        body = None if query else json.dumps(data).encode()
        try:
            with closing(kind(parts.hostname or "", parts.port)) as connection:
                headers = {"Authorization": f"Bearer {self._token or ''}"}
                connection.request(method, parts.path + path + query, body, headers)
                response = connection.getresponse()
                return response.status, response.read(_MOST_BYTES)
        except (OSError, http.client.HTTPException) as error:
            cause = type(error).__name__
            is_down = self._is_local and isinstance(error, ConnectionRefusedError)
            raise (DaemonDown if is_down else HookError)(
                f"the daemon was out of reach ({cause}). Check `grove status`."
            ) from None


def _code_of(problem: bytes) -> object:
    try:
        return json.loads(problem)["code"]
    except (ValueError, LookupError, TypeError):  # a proxy's page
        return None


def _is_one_block(text: str) -> bool:
    whole = text.startswith(OPEN) and text.endswith(CLOSE)
    return whole and text.count(CLOSE.strip()) == 1 and len(text) <= _MOST_CHARACTERS
