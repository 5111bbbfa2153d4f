"""The MCP tools' arguments. Their descriptions are all that an agent knows of them."""

import json
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, computed_field

from grove.core.handoffs import Handoff
from grove.core.values import Request
from grove.server.mcp.introduction import shipped_text

ALL_PROJECTS = "*"
_NOISE = ("title", "default", "minLength", "maxLength", "pattern")


class ProjectArgument(Request):
    project: str | None = Field(default=None, description="Default: the current one. * for all.")


class AtTimes(ProjectArgument):
    valid_at: str | None = Field(default=None, description="ISO date: what was true then.")
    known_at: str | None = Field(default=None, description="ISO date: as Grove knew it then.")


class Recall(AtTimes):
    query: str = Field(description="The task, topic or names, in plain words.")
    limit: int | None = None
    max_tokens: Annotated[int, Field(le=20_000)] | None = None
    retracted: bool | None = Field(default=None, description="Include retracted records.")


class Ask(AtTimes):
    question: str


class Get(AtTimes):
    id: str | None = Field(default=None, description="type:key, or any id shown in [].")
    ids: list[str] = Field(default=[], max_length=50, description="Several, instead of id.")
    neighbours: bool = Field(default=False, description="Add the linked records.")
    history: bool = Field(default=False, description="Add every revision.")
    revision: int | None = Field(default=None, description="As it stood after this revision.")


class List(AtTimes):
    type: str | None = Field(default=None, description="Such as task, blocker or decision.")
    status: str | None = Field(default=None, description="Such as open or accepted.")
    verb: str | None = Field(default=None, description="Only along links such as blocks or owns.")
    from_: str | None = Field(default=None, alias="from", description="The id to walk from.")
    direction: Literal["out", "in", "both"] | None = None
    depth: Annotated[int, Field(le=5)] | None = None
    limit: Annotated[int, Field(ge=1, le=200)] = 50
    after: str | None = Field(default=None, description="From the previous page.")


class Resume(ProjectArgument):
    topic: str | None = Field(default=None, description="Whose handoff. Default: the latest.")


class GetBlame(ProjectArgument):
    path: str
    line: Annotated[int, Field(ge=1)] | None = None


class GetPending(ProjectArgument):
    @computed_field
    def digest(self) -> bool:
        """An agent pays for each token, so it is never offered the transcript."""
        return True


class LeaveHandoff(Handoff):
    project: str | None = None


class Nothing(Request):
    pass


def input_schema(arguments: type[BaseModel] | None) -> dict[str, Any]:
    """None stands for a directive, whose own schema is a union too long and deep for an agent."""
    if arguments is None:
        return dict(json.loads(shipped_text("remember.json")))
    schema = arguments.model_json_schema()
    properties = {name: _plain(field) for name, field in schema["properties"].items()}
    required = {"required": schema["required"]} if "required" in schema else {}
    return {"type": "object", "properties": properties, **required}


def _plain(field: dict[str, Any]) -> dict[str, Any]:
    """One type for each field: some clients cannot pass `anyOf` to their model."""
    merged = {**field.get("anyOf", [{}])[0], **field}
    return {key: value for key, value in merged.items() if key not in ("anyOf", *_NOISE)}
