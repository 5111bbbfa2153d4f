"""How an operation is declared and run."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, get_type_hints

from pydantic import BaseModel, ValidationError

from grove.core.callers import Access, Caller
from grove.core.errors import Forbidden, InvalidInput
from grove.core.validation import describe
from grove.features.memory import Memory
from grove.graph.kept import seeing_kept
from grove.store.write_queue import answering_a_request

Handler = TypeVar("Handler", bound=Callable[..., BaseModel])
TABLE: dict[tuple[str, str], "Operation"] = {}


@dataclass(frozen=True, slots=True)
class Operation:
    """One route: its path, the access that it needs, its shapes and its handler."""

    method: str
    path: str
    needs: Access
    all_projects: bool  # closed to a token for some projects only
    handler: Callable[..., BaseModel]
    request: type[BaseModel] | None
    response: type[BaseModel]

    def run(
        self, memory: Memory, caller: Caller, request: BaseModel | None, id: str | None
    ) -> BaseModel:
        authorise(caller, self.needs, self.all_projects)
        caller = seeing_kept(memory.store, caller)
        given = {"request": request, "id": id}
        with answering_a_request():
            return self.handler(memory, caller, **{k: v for k, v in given.items() if v is not None})

    def parse(self, data: Mapping[str, Any]) -> BaseModel | None:
        try:
            return self.request.model_validate(data) if self.request else None
        except ValidationError as error:
            raise InvalidInput(describe(error.errors())) from None


def authorise(caller: Caller, needs: Access, all_projects: bool = False) -> None:
    if not caller.may(needs):
        raise Forbidden(
            f"This needs {needs} access; the token {caller.token!r} has {caller.access}."
        )
    if all_projects and caller.projects is not None:
        raise Forbidden(f"This needs a token for all projects, which {caller.token!r} is not.")


def operation(
    method: Literal["GET", "POST", "DELETE"],
    path: str,
    needs: Access,
    *,
    all_projects: bool = False,
) -> Callable[[Handler], Handler]:
    """Declares `handler(memory, caller, [request], [id])`. The path may hold one `{id}`."""

    def declare(handler: Handler) -> Handler:
        hints = get_type_hints(handler)
        TABLE[method, path] = Operation(
            method, path, needs, all_projects, handler, hints.get("request"), hints["return"]
        )
        return handler

    return declare
