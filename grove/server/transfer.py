"""Export and restore, as streams. Each passes through a scratch file, so no client holds a lock."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import BinaryIO

from fastapi import FastAPI, Request
from fastapi.responses import StreamingResponse
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from grove.core.errors import Unavailable
from grove.core.schemas.backup import Restored
from grove.features.backup.export import write_export
from grove.features.backup.files import scratch
from grove.features.backup.restore import restore
from grove.features.backup.stream import MEDIA_TYPE, refusal
from grove.features.memory import Memory
from grove.features.routes.table import authorise
from grove.server.routes import BEARER, PROBLEMS

_CHUNK = 1 << 20
_CONTENT = {"content": {MEDIA_TYPE: {"schema": {"type": "string", "format": "binary"}}}}


def mount_transfer(app: FastAPI, memory: Memory) -> None:
    Restored.model_rebuild()

    @app.get(
        "/v1/export",
        operation_id="export",
        response_class=StreamingResponse,
        responses={200: _CONTENT, **PROBLEMS},
        dependencies=BEARER,
    )
    def export(request: Request) -> StreamingResponse:
        """The whole memory as JSON Lines.\n\nNeeds admin access for all projects."""
        authorise(request.state.caller, "admin", all_projects=True)
        with ExitStack() as stack:
            file = stack.enter_context(_spool(memory))
            write_export(memory.context, file)
            file.flush()
            headers = {"Content-Length": str(file.tell())}
            chunks = _chunks(file, stack.pop_all())
        return StreamingResponse(chunks, headers=headers, media_type=MEDIA_TYPE)

    @app.post(
        "/v1/restore",
        name="restore",
        operation_id="restore",
        responses=PROBLEMS,
        dependencies=BEARER,
        openapi_extra={"requestBody": {"required": True, **_CONTENT}},
    )
    async def restore_body(request: Request) -> Restored:
        """Loads an export, all or nothing.\n\nNeeds admin access for all projects."""
        authorise(request.state.caller, "admin", all_projects=True)
        with _spool(memory) as file:
            try:
                async for chunk in request.stream():
                    await run_in_threadpool(file.write, chunk)
            except ClientDisconnect:
                raise refusal("is cut short: the request ended before its body did") from None
            return await run_in_threadpool(restore, memory.context, file)


@contextmanager
def _spool(memory: Memory) -> Iterator[BinaryIO]:
    home = memory.settings.home
    try:
        with scratch(home) as file:
            yield file
    except OSError as error:
        raise Unavailable(
            f"A scratch file failed: {error.strerror}. Make room for a whole export in {home}, "
            "or in the daemon's TMPDIR."
        ) from error


def _chunks(file: BinaryIO, cleanup: ExitStack) -> Iterator[bytes]:
    with cleanup:
        file.seek(0)
        while chunk := file.read(_CHUNK):
            yield chunk
