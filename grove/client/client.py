"""The typed client."""

import logging
from collections.abc import Iterator, Mapping
from datetime import date
from pathlib import Path
from typing import Any, Self

from grove.client.connection import MODEL_SECONDS, Connection
from grove.client.spool import Pending
from grove.core.changes import Receipt
from grove.core.records import Record
from grove.core.schemas.conversations import Conversation, ConversationList, OpenedConversation
from grove.core.schemas.history import History
from grove.core.schemas.reads import Answer, RecordList, TurnPage
from grove.core.schemas.recollection import Recollection
from grove.core.schemas.status import Status
from grove.core.settings import load_settings
from grove.core.turns import Turn

When = str | date | None


class Client:
    """Talks to the daemon at `url`, or to this home's daemon, or opens the store itself.

    Whatever is left out comes from the environment and `grove.toml`, as for the command.
    """

    def __init__(
        self, url: str | None = None, token: str | None = None, *, home: str | Path | None = None
    ) -> None:
        warn = logging.getLogger("grove_client").warning
        settings = load_settings(on_misspelling=warn, url=url, token=token, home=home)
        self._connection = Connection(settings, warn)

    @classmethod
    def _over(cls, connection: Connection) -> Self:
        client = cls.__new__(cls)
        client._connection = connection
        return client

    def recall(
        self,
        query: str,
        *,
        project: str | None = None,
        limit: int | None = None,
        max_tokens: int | None = None,
        valid_at: When = None,
        known_at: When = None,
        retracted: bool = False,
    ) -> Recollection:
        request = {"query": query, "limit": limit, "max_tokens": max_tokens, "retracted": retracted}
        scope = _scope(project, valid_at, known_at)
        return self._connection.call("POST", "/v1/recall", Recollection, request | scope)

    def ask(
        self,
        question: str,
        *,
        project: str | None = None,
        valid_at: When = None,
        known_at: When = None,
    ) -> Answer:
        request = {"question": question} | _scope(project, valid_at, known_at)
        return self._connection.call("POST", "/v1/ask", Answer, request, seconds=MODEL_SECONDS)

    def get(
        self,
        id: str,
        *,
        project: str | None = None,
        valid_at: When = None,
        known_at: When = None,
        revision: int | None = None,
    ) -> Record:
        request = {"revision": revision} | _scope(project, valid_at, known_at)
        return self._connection.call("GET", "/v1/records/{id}", Record, request, id=id)

    def history(self, id: str, *, project: str | None = None) -> History:
        return self._connection.call(
            "GET", "/v1/history/{id}", History, {"project": project}, id=id
        )

    def records(
        self,
        *,
        project: str | None = None,
        type: str | None = None,
        status: str | None = None,
        standing: str | None = None,
        verb: str | None = None,
        active: bool | None = None,
        valid_at: When = None,
        known_at: When = None,
    ) -> Iterator[Record]:
        filters = {
            "type": type,
            "status": status,
            "standing": standing,
            "verb": verb,
            "active": active,
        }
        request = filters | _scope(project, valid_at, known_at) | {"limit": 500}
        while True:
            page = self._connection.call("GET", "/v1/records", RecordList, request)
            yield from page.records
            if page.next is None:
                return
            request["after"] = page.next

    def turns(self, *, project: str | None = None, role: str | None = None) -> Iterator[Turn]:
        request = {"project": project, "role": role, "limit": 1_000}
        while True:
            page = self._connection.call("GET", "/v1/turns", TurnPage, request)
            yield from page.turns
            if page.next is None:
                return
            request["after"] = page.next

    def conversations(self, *, project: str | None = None) -> Iterator[Conversation]:
        """Newest first."""
        request = {"project": project, "limit": 200}
        while True:
            page = self._connection.call("GET", "/v1/conversations", ConversationList, request)
            yield from page.conversations
            if page.next is None:
                return
            request["after"] = page.next

    def conversation(self, id: str, *, project: str | None = None) -> OpenedConversation:
        """With its requests in order, and the records that rest on it."""
        path = "/v1/conversations/{id}"
        return self._connection.call("GET", path, OpenedConversation, {"project": project}, id=id)

    def direct(self, directive: Mapping[str, Any]) -> Receipt | Pending:
        """Pending if the daemon at `url` is away; a later call that reaches it sends this once."""
        return self._connection.write(directive)

    def remember(
        self, text: str, *, project: str | None = None, author: str | None = None
    ) -> Receipt | Pending:
        given = {"text": text, "project": project, "author": author}
        return self.direct({name: value for name, value in given.items() if value is not None})

    def status(self) -> Status:
        return self._connection.call("GET", "/v1/status", Status)

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _scope(project: str | None, valid_at: When, known_at: When) -> dict[str, Any]:
    return {"project": project, "valid_at": valid_at, "known_at": known_at}
