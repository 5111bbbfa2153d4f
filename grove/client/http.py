"""Reaches a daemon over HTTP."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, BinaryIO
from urllib.parse import quote, urlencode

import urllib3
from urllib3.exceptions import ConnectTimeoutError, HTTPError, LocationValueError

from grove.core import errors
from grove.core.validation import MAX_BODY_BYTES, too_large

_CONNECT_SECONDS = 5


class NotListening(errors.DaemonUnreachable):
    """The request never left this machine."""


class HttpTransport:
    """One daemon's address and token. It follows no redirect, uses no proxy, and never retries."""

    def __init__(self, url: str, token: str | None) -> None:
        self.url = url.rstrip("/")
        self._token = token
        try:
            self._prefix = urllib3.util.parse_url(self.url).path or ""
        except LocationValueError as error:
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
                return response.json()
            except ValueError:
                raise self._unreachable("the answer is not Grove's") from None

    @contextmanager
    def open(
        self, method: str, target: str, body: bytes | BinaryIO | None, seconds: float | None
    ) -> Iterator[urllib3.BaseHTTPResponse]:
        """A successful response, still to be read. Any other raises its problem."""
        try:
            # No connection is kept, since one that has gone stale looks like a lost request.
            with urllib3.connection_from_url(self.url) as pool:
                response = pool.urlopen(
                    method,
                    self._prefix + target,
                    body,
                    {"Authorization": f"Bearer {self._token or ''}"},
                    retries=False,
                    redirect=False,
                    timeout=urllib3.Timeout(connect=_CONNECT_SECONDS, read=seconds),
                    preload_content=False,
                )
                with response:
                    if response.status != 200:
                        raise self._problem(response)
                    yield response
        except (ConnectTimeoutError, LocationValueError) as error:  # refusals are among the first
            raise NotListening(str(self._unreachable(_cause(error)))) from None
        except HTTPError as error:
            raise self._unreachable(_cause(error)) from None

    def _problem(self, response: urllib3.BaseHTTPResponse) -> errors.GroveError:
        try:
            problem = response.json()
            return errors.from_problem(response.status, problem.get("code"), str(problem["detail"]))
        except (ValueError, LookupError, AttributeError):  # a proxy's page, or another program
            return self._unreachable(f"it answered {response.status} {response.reason}")

    def _unreachable(self, cause: str) -> errors.DaemonUnreachable:
        return errors.DaemonUnreachable(
            f"The daemon at {self.url} cannot be reached: {cause}. Start it, or check GROVE_URL."
        )


def _cause(error: Exception) -> str:
    root = error.__cause__ or error.__context__ or error
    return str(root) or type(root).__name__
