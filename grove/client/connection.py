"""Chooses where a call goes: the named daemon, this home's daemon, or the store itself."""

import math
import threading
import time
import uuid
from collections.abc import Callable, Mapping
from datetime import date
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ValidationError

from grove.client.http import HttpTransport, NotListening
from grove.client.spool import Pending, Spool
from grove.core.changes import Directive, Receipt
from grove.core.errors import (
    DaemonUnreachable,
    IgnoredProject,
    InvalidInput,
    RestoreUnderWay,
    Unavailable,
)
from grove.core.settings import Settings
from grove.core.validation import describe, storable
from grove.local import home
from grove.local.places import Place, place_named

if TYPE_CHECKING:
    from grove.client.local import LocalTransport

Result = TypeVar("Result", bound=BaseModel)
USUAL_SECONDS = 30.0
MODEL_SECONDS = 900.0
# The daemon finishes a slower write by itself, and the next attempt gets its receipt.
_SPOOLED_SECONDS = 10.0
_BETWEEN_TRIES = 0.5  # seconds
_WRITES = ("/v1/directives", "/v1/statements")


class Connection:
    """With an address in the settings, it never falls back to a local store."""

    def __init__(
        self,
        settings: Settings,
        notify: Callable[[str], None],
        local: "LocalTransport | None" = None,
    ) -> None:
        self.settings = settings
        self._notify = notify
        self._fixed = local
        self._local = local
        self._opening = threading.Lock()
        self._token = settings.token.get_secret_value() if settings.token else None

    def call(
        self,
        method: str,
        path: str,
        result: type[Result],
        data: Mapping[str, Any] | None = None,
        *,
        id: str | None = None,
        seconds: float | None = USUAL_SECONDS,
        waits_for_a_restore: bool = True,
    ) -> Result:
        """`path` is the route as declared, with `{id}` left in. Values of None are left out."""
        given = {k: _plain(v) for k, v in (data or {}).items() if v is not None}
        deadline = time.monotonic() + (math.inf if seconds is None else seconds)
        while True:
            try:
                return result.model_validate(self._send(method, path, given, id, seconds))
            except Unavailable as error:
                may_wait = waits_for_a_restore and time.monotonic() < deadline
                if error.code != RestoreUnderWay.code or not may_wait:
                    raise
            time.sleep(_BETWEEN_TRIES)

    def write(self, directive: Mapping[str, Any], *, by_person: bool = False) -> Receipt | Pending:
        path = "/v1/statements" if by_person else "/v1/directives"
        body = storable(_plain(dict(directive)))
        if self.settings.url and not body.get("operation_id"):
            body["operation_id"] = uuid.uuid4().hex
        try:
            checked = Directive.model_validate(body)
        except ValidationError as error:
            raise InvalidInput(describe(error.errors())) from None
        seconds, must_wait = _patience(body), bool(checked.text or not self.settings.url)
        try:
            return self.call(
                "POST", path, Receipt, body, seconds=seconds, waits_for_a_restore=must_wait
            )
        except Unavailable as error:
            # With prose, the outage may be the model's, and that is for the writer to hear.
            if not self.settings.url or (checked.text and not isinstance(error, DaemonUnreachable)):
                raise
            self._refuse_if_ignored(checked.project)
            return Spool(self.settings.home, self.settings.url.rstrip("/")).add(
                path, checked, str(error)
            )

    def daemon(self) -> HttpTransport | None:
        """Looked up on every call, since a daemon may start or stop while a client lives."""
        if self._fixed:
            return None
        if self.settings.url:
            return HttpTransport(
                self.settings.url, self._token or home.saved_token(self.settings.home)
            )
        running = home.running_daemon(self.settings.home)
        return HttpTransport(running[0], self._token or running[1]) if running else None

    def local(self) -> "LocalTransport":
        with self._opening:
            if self._local is None:
                from grove.client.local import LocalTransport
                from grove.features.memory import Memory

                self._local = LocalTransport(Memory(self.settings))
            return self._local

    def close(self) -> None:
        if self._local and not self._fixed:
            self._local.close()
            self._local = None

    def _send(
        self, method: str, path: str, given: dict[str, Any], id: str | None, seconds: float | None
    ) -> Any:
        if daemon := self.daemon():
            try:
                self._send_spool(daemon, before_a_write=path in _WRITES)
                return daemon.call(method, path, given, id, seconds)
            except NotListening:
                if self.settings.url:
                    raise
        return self.local().call(method, path, given, id, seconds)

    def _refuse_if_ignored(self, project: str | None) -> None:
        """The spool is on the disk too."""
        from grove.graph.ignoring import IgnoreRules

        place = project and place_named(project, self.settings.capture.host)
        rules = IgnoreRules(self.settings.capture, self.settings.home)
        if project and rules.cover_place(place or Place(project, None, None)):
            raise IgnoredProject("The settings ignore this project, so nothing is stored.")

    def _send_spool(self, daemon: HttpTransport, *, before_a_write: bool) -> None:
        def post(path: str, body: dict[str, Any]) -> object:
            return daemon.call("POST", path, body, None, _SPOOLED_SECONDS)

        sent = Spool(self.settings.home, daemon.url).send(post)
        for notice in sent.notices:
            self._notify(notice)
        if sent.outage and before_a_write:
            raise sent.outage


def _patience(directive: Mapping[str, Any]) -> float:
    return MODEL_SECONDS if directive.get("text") else USUAL_SECONDS


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value.isoformat() if isinstance(value, date) else value
