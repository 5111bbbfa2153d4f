"""Serves the viewer's page. Its source is in `viewer/`, and `static/` is built from that."""

from datetime import timedelta
from pathlib import Path

from fastapi import FastAPI, Response
from fastapi.responses import JSONResponse, RedirectResponse
from pydantic import BaseModel
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from grove.core.changes import Name
from grove.core.schemas.viewing import VIEWER_PATH
from grove.features.memory import Memory

VISIT = timedelta(hours=12)
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cache-Control": "no-cache",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
# Python takes media types from the system, where these are often missing or wrong.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".woff2": "font/woff2"}


class SignIn(BaseModel):
    ticket: Name


class _Assets(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(HEADERS)
        if media_type := _MEDIA_TYPES.get(Path(path).suffix):
            response.headers["Content-Type"] = media_type
        return response


def mount_viewer(app: FastAPI, memory: Memory) -> None:
    """The page holds no data and needs no token. All that it shows comes from /v1."""

    @app.get("/", include_in_schema=False)
    async def front_door() -> Response:
        return RedirectResponse(f".{VIEWER_PATH}")

    @app.post(f"{VIEWER_PATH}session", include_in_schema=False)
    def sign_in(request: SignIn) -> Response:
        caller = memory.tickets.redeem(request.ticket, memory.store.clock())
        token = memory.tokens.lend(caller, VISIT)
        return JSONResponse({"token": token}, headers={"Cache-Control": "no-store"})

    assets = _Assets(directory=Path(__file__).with_name("static"), html=True)
    app.mount(VIEWER_PATH.rstrip("/"), assets)
