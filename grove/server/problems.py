"""Errors as RFC 9457 problem documents."""

from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.responses import Response

from grove.core.errors import GroveError
from grove.core.logging import log
from grove.core.validation import describe, storable

MEDIA_TYPE = "application/problem+json"


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str


def problem(status: int, detail: str, headers: dict[str, str] | None = None) -> Response:
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail=storable(detail))
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else headers
    return Response(body.model_dump_json(), status, headers, MEDIA_TYPE)


def answer_errors_with_problems(app: FastAPI) -> None:
    @app.exception_handler(GroveError)
    async def _ours(request: Request, error: GroveError) -> Response:
        if error.status >= 500:
            log.error("request_failed", route=request.scope["route"].name, error=str(error))
        return problem(error.status, str(error))

    @app.exception_handler(RequestValidationError)
    async def _malformed(request: Request, error: RequestValidationError) -> Response:
        return problem(422, describe([{**item, "loc": item["loc"][1:]} for item in error.errors()]))

    @app.exception_handler(HTTPException)
    async def _routing(request: Request, error: HTTPException) -> Response:
        route = f"{request.method} {request.scope['path'][:200]}"
        detail = f"{error.detail}: {route}. /openapi.json lists the routes."
        return problem(error.status_code, detail, dict(error.headers or {}))

    @app.exception_handler(Exception)
    async def _unforeseen(request: Request, error: Exception) -> Response:
        return problem(500, f"{type(error).__name__} in Grove itself. Its log has the details.")
