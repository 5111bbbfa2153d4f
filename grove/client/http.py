"""Reaches a daemon over HTTP. The standard library's client keeps commands quick to start."""

import http.client
import json
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Any, BinaryIO
from urllib.parse import quote, urlencode, urlsplit

from grove.core import errors
from grove.core.validation import MAX_BODY_BYTES, too_large

_CONNECT_SECONDS = 5
_ERRORS: dict[int, type[errors.GroveError]] = {
    401: errors.Unauthorized,
    403: errors.Forbidden,
    404: errors.NotFound,
    409: errors.Conflict,
    413: errors.TooLarge,
    422: errors.InvalidInput,
    502: errors.BadReply,
    503: errors.Unavailable,
}


class NotListening(errors.DaemonUnreachable):
    """The request never left this machine."""


class HttpTransport:
    def __init__(self, url: str, token: str | None) -> None:
        self.url = url.rstrip("/")
        self._token = token
        try:
            self._parts = urlsplit(self.url)
            self._port = self._parts.port
        except ValueError as error:
            raise errors.SettingsError(f"Bad address {url!r}: {error}. Check GROVE_URL.") from None
        if token and not (token.isascii() and token.isprintable()):
            raise errors.SettingsError(
                "The token holds a character that no token has. Check GROVE_TOKEN."
            )

    def call(
        self, method: str, path: str, data: Mapping[str, Any], id: str | None, seconds: float | None
    ) -> Any:
        target, body = path.replace("{id}", quote(id or "", safe="", errors="replace")), None
        if method == "POST":
            body = json.dumps(data, ensure_ascii=False).encode(errors="replace")
            if len(body) > MAX_BODY_BYTES:
                raise too_large()
        elif data:
            target += "?" + urlencode(data, errors="replace")
        with self.open(method, target, body, seconds) as response:
            try:
                return json.load(response)
            except ValueError:
                raise self._unreachable("the answer is not Grove's") from None

    @contextmanager
    def open(
        self, method: str, target: str, body: bytes | BinaryIO | None, seconds: float | None
    ) -> Iterator[http.client.HTTPResponse]:
        """A successful response, still to be read. Any other raises its problem."""
        with closing(self._connect()) as connection:
            try:
                connection.sock.settimeout(seconds)
                headers = {"Authorization": f"Bearer {self._token or ''}"}
                connection.request(method, self._parts.path + target, body, headers)
                response = connection.getresponse()
                if response.status != 200:
                    raise self._problem(response)
                yield response
            except (ConnectionError, TimeoutError, http.client.HTTPException) as error:
                raise self._unreachable(str(error) or type(error).__name__) from None

    def _connect(self) -> http.client.HTTPConnection:
        secure = self._parts.scheme == "https"
        kind = http.client.HTTPSConnection if secure else http.client.HTTPConnection
        try:
            connection = kind(self._parts.hostname or "", self._port, timeout=_CONNECT_SECONDS)
            connection.connect()
        except (OSError, ValueError, http.client.InvalidURL) as error:
            raise NotListening(str(self._unreachable(str(error)))) from None
        return connection

    def _problem(self, response: http.client.HTTPResponse) -> errors.GroveError:
        try:
            detail = json.load(response)["detail"]
        except (ValueError, LookupError, TypeError):  # a proxy's page, or another program
            return self._unreachable(f"it answered {response.status} {response.reason}")
        return _ERRORS.get(response.status, errors.GroveError)(str(detail))

    def _unreachable(self, cause: str) -> errors.DaemonUnreachable:
        return errors.DaemonUnreachable(
            f"The daemon at {self.url} cannot be reached: {cause}. Start it, or check GROVE_URL."
        )
