"""Errors as RFC 9457 problem documents."""

from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.responses import Response

from grove.core.errors import GroveError, InvalidInput
from grove.core.logging import log
from grove.core.validation import describe, storable

MEDIA_TYPE = "application/problem+json"


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
    code: str = Field(description="A stable word for programs, such as `unknown_project`.")


def problem(error: GroveError) -> Response:
    return _document(error.status, error.code, str(error))


def _document(
    status: int, code: str, detail: str, headers: dict[str, str] | None = None
) -> Response:
    title = HTTPStatus(status).phrase
    body = Problem(title=title, status=status, detail=storable(detail), code=code)
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else headers
    return Response(body.model_dump_json(), status, headers, MEDIA_TYPE)


def answer_errors_with_problems(app: FastAPI) -> None:
    @app.exception_handler(GroveError)
    async def _ours(request: Request, error: GroveError) -> Response:
        if error.status >= 500:
            log.error("request_failed", route=request.scope["route"].name, error=str(error))
        return problem(error)

    @app.exception_handler(RequestValidationError)
    async def _malformed(request: Request, error: RequestValidationError) -> Response:
        faults = [{**item, "loc": item["loc"][1:]} for item in error.errors()]
        return problem(InvalidInput(describe(faults)))

    @app.exception_handler(HTTPException)
    async def _routing(request: Request, error: HTTPException) -> Response:
        route = f"{request.method} {request.scope['path'][:200]}"
        detail = f"{error.detail}: {route}. /openapi.json lists the routes."
        code = HTTPStatus(error.status_code).name.lower()
        return _document(error.status_code, code, detail, dict(error.headers or {}))

    @app.exception_handler(Exception)
    async def _unforeseen(request: Request, error: Exception) -> Response:
        return problem(
            GroveError(f"{type(error).__name__} in Grove itself. Its log has the details.")
        )
