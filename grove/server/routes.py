"""One route for each operation."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any

from fastapi import Body, FastAPI, Query, Request, Response, Security
from fastapi.security import HTTPBearer
from pydantic import BaseModel

from grove.features.memory import Memory
from grove.features.routes import Operation, all_operations
from grove.server.problems import MEDIA_TYPE, Problem

# The gate checks the token. This only tells the OpenAPI document about it.
BEARER = [Security(HTTPBearer(auto_error=False))]
PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {
        "description": "A problem document whose `detail` names the cause.",
        "content": {MEDIA_TYPE: {"schema": Problem.model_json_schema()}},
    }
    for status in ("4XX", "5XX")
}


def add_operations(app: FastAPI, memory: Memory) -> None:
    for operation in all_operations().values():
        name = operation.handler.__name__
        needs = f"{operation.needs} access" + " for all projects" * operation.all_projects
        app.add_api_route(
            operation.path.replace("{id}", "{id:path}"),
            _endpoint(memory, operation),
            methods=[operation.method],
            name=name,
            operation_id=name,
            description=f"{inspect.getdoc(operation.handler)}\n\nNeeds {needs}.",
            response_model=operation.response,
            responses=PROBLEMS,
            dependencies=BEARER,
        )


def _endpoint(memory: Memory, operation: Operation) -> Callable[..., Response]:
    def endpoint(
        http: Request, request: BaseModel | None = None, id: str | None = None
    ) -> Response:
        result = operation.run(memory, http.state.caller, request, id)
        return Response(result.model_dump_json(), media_type="application/json")

    # FastAPI reads what to parse, and what to document, from the signature.
    annotations: dict[str, Any] = {"http": Request}
    _build_now(operation.response)
    if operation.request:
        _build_now(operation.request)
        where = Body() if operation.method == "POST" else Query()
        annotations["request"] = Annotated[operation.request, where]
    if "{id}" in operation.path:
        annotations["id"] = str
    endpoint.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation)
            for name, annotation in annotations.items()
        ]
    )
    return endpoint


def _build_now(model: type[BaseModel]) -> None:
    """Models are built late to keep commands quick. Here that would race the first requests."""
    model.model_config["defer_build"] = False  # FastAPI's own adapter for the model reads this
    model.model_rebuild()
