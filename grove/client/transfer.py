"""Moves an export between a file and the store, through the daemon if there is one."""

import shutil
from collections.abc import Callable
from typing import BinaryIO, TypeVar

from grove.client.connection import Connection
from grove.client.http import HttpTransport, NotListening
from grove.core.schemas.backup import Restored, Seal
from grove.features.backup.files import scratch
from grove.features.backup.stream import verify

T = TypeVar("T")


def export_into(connection: Connection, file: BinaryIO) -> Seal:
    """The file must be seekable, since it is read back and checked."""

    def fetch(daemon: HttpTransport) -> None:
        with daemon.open("GET", "/v1/export", None, None) as response:
            shutil.copyfileobj(response, file)

    def write() -> None:
        from grove.features.backup.export import write_export

        write_export(connection.local().memory.context, file)

    _either(connection, fetch, write)
    return verify(file)


def restore_from(connection: Connection, source: BinaryIO) -> Restored:
    def send(daemon: HttpTransport) -> Restored:
        # A refusal that comes while a large body is still being sent would not be heard.
        daemon.call("GET", "/v1/tokens", {}, None, None)
        file.seek(0)
        with daemon.open("POST", "/v1/restore", file, None) as response:
            return Restored.model_validate_json(response.read())

    def load() -> Restored:
        from grove.features.backup.restore import restore

        return restore(connection.local().memory.context, file)

    # A copy of its own can be read several times, and cannot change after it is checked.
    with scratch(connection.settings.home) as file:
        shutil.copyfileobj(source, file)
        verify(file)
        return _either(connection, send, load)


def _either(
    connection: Connection, remote: Callable[[HttpTransport], T], local: Callable[[], T]
) -> T:
    if daemon := connection.daemon():
        try:
            return remote(daemon)
        except NotListening:
            if connection.settings.url:
                raise
    return local()
