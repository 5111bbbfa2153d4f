"""Grove's MCP tools, on the SDK's low-level server, which lets their schemas stay short."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import anyio.to_thread
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from pydantic import BaseModel, ValidationError

from grove import __version__
from grove.core.errors import Forbidden, GroveError, InvalidInput, NotFound
from grove.core.logging import log
from grove.core.rendering import clipped, wrapped
from grove.core.validation import describe, storable
from grove.server.mcp import arguments as given
from grove.server.mcp.prompts import PENDING, pending_prompt
from grove.server.mcp.toolbox import Toolbox

_MOST_CHARACTERS = 70_000  # Claude Code refuses a tool's output of over 25,000 tokens


@dataclass(frozen=True, slots=True)
class Tool:
    run: Callable[[Toolbox, Any], str]
    arguments: type[BaseModel] | None  # None for a directive, which the connection checks
    description: str
    writes: bool = False
    for_writers: bool = False  # it only reads, but is of no use to one who cannot write
    most_characters: int | None = _MOST_CHARACTERS


TOOLS = {
    "recall": Tool(
        Toolbox.recall,
        given.Recall,
        "Search memory before starting work: decisions, constraints, rejected approaches and past "
        "conversations, with ids, revisions and sources. Fast; calls no model.",
    ),
    "ask": Tool(
        Toolbox.ask,
        given.Ask,
        "Get an answer with citations to a question that spans records. Slower than recall.",
    ),
    "get": Tool(Toolbox.get, given.Get, "Read records, turns or conversations in full."),
    "list": Tool(
        Toolbox.list,
        given.List,
        "List records by type, status or link verb. With from, walk the links of that record. "
        "Type conversation lists past conversations, newest first.",
    ),
    "resume": Tool(
        Toolbox.resume,
        given.Resume,
        "The last handoff, open tasks and blockers, standing decisions, and what needs checking.",
    ),
    "schema": Tool(Toolbox.schema, given.Nothing, "All record types, statuses and link verbs."),
    "remember": Tool(
        Toolbox.remember,
        None,
        "Save conclusions, not transcripts: one fact a record. Returns a receipt with each "
        "change's outcome; tell the person of any that is proposed or declined. Example: "
        '{"changes":[{"op":"put","id":"decision:use-postgres","title":"Orders use Postgres",'
        '"status":"accepted","basis":"stated","evidence":[{"quote":"go with Postgres"}]}]}',
        writes=True,
    ),
    "handoff": Tool(
        Toolbox.handoff,
        given.LeaveHandoff,
        "Leave unfinished work for the next conversation. Replaces the topic's last handoff whole.",
        writes=True,
    ),
    "pending": Tool(
        Toolbox.pending,
        given.Pending,
        "A digest of conversations that nobody has interpreted, and how to answer it.",
        for_writers=True,
        most_characters=None,  # answering a batch moves past all its turns, so none may be cut out
    ),
}


def build_server(toolbox: Toolbox, *, read_only: bool, notices: list[str]) -> Server[Any]:
    """`notices` are what the connection had to say, and they go out with the next answer."""
    offered = [n for n, t in TOOLS.items() if not (read_only and (t.writes or t.for_writers))]

    async def list_tools(_: ServerRequestContext[Any], __: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_definition(name) for name in offered])

    async def call_tool(
        _: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        text, failed = await anyio.to_thread.run_sync(
            _answer, toolbox, offered, call, abandon_on_cancel=True
        )
        told = [text, *(notices.pop(0) for _ in range(len(notices)))]
        content = types.TextContent(text=wrapped("\n".join(told)))
        return types.CallToolResult(content=[content], is_error=failed)

    async def list_prompts(_: ServerRequestContext[Any], __: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=[] if read_only else [PENDING])

    async def get_prompt(
        _: ServerRequestContext[Any], request: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        if read_only or request.name != PENDING.name:
            raise MCPError(types.INVALID_PARAMS, f"There is no prompt {request.name[:60]!r}.")
        return await anyio.to_thread.run_sync(
            pending_prompt, toolbox, request.arguments or {}, abandon_on_cancel=True
        )

    guidance = given.shipped_text("instructions.txt")
    if read_only:
        lines = guidance.split("\n")
        guidance = "\n".join(line for line in lines if not line.startswith(("- Save", "- Show")))
    return Server(
        "grove",
        version=__version__,
        instructions=guidance,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
    )


@cache
def _definition(name: str) -> types.Tool:
    tool = TOOLS[name]
    hints = (
        types.ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
        if tool.writes
        else types.ToolAnnotations(read_only_hint=True)
    )
    return types.Tool(
        name=name,
        description=tool.description,
        input_schema=given.input_schema(tool.arguments),
        annotations=hints,
    )


def _answer(
    toolbox: Toolbox, offered: list[str], call: types.CallToolRequestParams
) -> tuple[str, bool]:
    """The text, and whether it tells of an error."""
    try:
        if call.name not in TOOLS:
            raise NotFound(f"There is no tool {call.name[:60]!r}. Use {', '.join(offered)}.")
        if call.name not in offered:
            raise Forbidden(f"This connection to Grove is read-only, so it has no {call.name}.")
        tool = TOOLS[call.name]
        text = tool.run(toolbox, _checked(tool, call.arguments or {}))
        return clipped(text, tool.most_characters), False
    except GroveError as error:
        return f"Error: {error}", True
    except Exception as error:
        log.exception("tool_failed", tool=call.name)
        return f"Error: {type(error).__name__} in Grove itself. Its log has the details.", True


def _checked(tool: Tool, arguments: dict[str, Any]) -> Any:
    # Some models fill every field that they do not mean with null or "".
    meant = {name: value for name, value in storable(arguments).items() if value not in (None, "")}
    if tool.arguments is None:
        return meant
    if tool.arguments is given.Get and isinstance(meant.get("id"), list):
        meant["ids"] = meant.pop("id")
    try:
        return tool.arguments.model_validate(meant)
    except ValidationError as error:
        raise InvalidInput(describe(error.errors())) from None
