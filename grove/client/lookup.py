"""Finds what an id names, for the commands and tools that take any kind."""

from collections.abc import Callable

from grove.client.connection import Connection
from grove.core.errors import GroveError, InvalidInput, NotFound
from grove.core.records import Record
from grove.core.schemas.conversations import OpenedConversation
from grove.core.schemas.reads import TurnPage
from grove.core.short_ids import is_short_id

Found = Record | TurnPage | OpenedConversation


def look_up(
    connection: Connection,
    id: str,
    read_record: Callable[[], Record],
    *,
    around: int = 0,
    project: str | None = None,
) -> Found:
    """A record, a turn with `around` others on each side, or a conversation."""

    def read_turn() -> TurnPage:
        return connection.call("GET", "/v1/turns/{id}", TurnPage, {"around": around}, id=id)

    def read_conversation() -> OpenedConversation:
        path = "/v1/conversations/{id}"
        return connection.call("GET", path, OpenedConversation, {"project": project}, id=id)

    readers: list[Callable[[], Found]] = [read_turn, read_conversation]
    if ":" in id or is_short_id(id):
        readers.insert(0, read_record)
    errors: list[GroveError] = []
    for read in readers:
        try:
            return read()
        except (NotFound, InvalidInput) as error:
            errors.append(error)
    if ":" in id:
        raise errors[0]
    raise next((error for error in errors if isinstance(error, InvalidInput)), None) or NotFound(
        f"There is no turn or conversation {id[:80]!r} that this token may read. "
        "A record's id is type:key, such as task:ship."
    )
