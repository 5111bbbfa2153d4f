"""Grove's MCP tools, on the SDK's low-level server, which lets their schemas stay short."""

from typing import Any

import anyio.to_thread
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from pydantic import ValidationError

from grove import __version__
from grove.core.errors import Forbidden, GroveError, InvalidInput, NotFound
from grove.core.logging import log
from grove.core.rendering import clipped, wrapped
from grove.core.validation import describe, storable
from grove.server.mcp import arguments as given
from grove.server.mcp.introduction import NAME, PENDING_PROMPT, instructions, prompts
from grove.server.mcp.prompts import pending_prompt
from grove.server.mcp.toolbox import Toolbox
from grove.server.mcp.tools import TOOLS, McpTool, definition, offered_tools


def build_server(toolbox: Toolbox, *, read_only: bool, notices: list[str]) -> Server[Any]:
    """`notices` are what the connection had to say, and they go out with the next answer."""
    offered = offered_tools(read_only=read_only)

    async def list_tools(_: ServerRequestContext[Any], __: object) -> types.ListToolsResult:
        tools = [types.Tool.model_validate(definition(name)) for name in offered]
        return types.ListToolsResult(tools=tools)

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
        return types.ListPromptsResult.model_validate({"prompts": prompts(read_only=read_only)})

    async def get_prompt(
        _: ServerRequestContext[Any], request: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        if read_only or request.name != PENDING_PROMPT:
            raise MCPError(types.INVALID_PARAMS, f"There is no prompt {request.name[:60]!r}.")
        return await anyio.to_thread.run_sync(
            pending_prompt, toolbox, request.arguments or {}, abandon_on_cancel=True
        )

    return Server(
        NAME,
        version=__version__,
        instructions=instructions(read_only=read_only),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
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
        text = getattr(toolbox, call.name)(_checked(tool, call.arguments or {}))
        return clipped(text, tool.most_characters), False
    except GroveError as error:
        return f"Error: {error}", True
    except Exception as error:
        log.exception("tool_failed", tool=call.name)
        return f"Error: {type(error).__name__} in Grove itself. Its log has the details.", True


def _checked(tool: McpTool, arguments: dict[str, Any]) -> Any:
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
