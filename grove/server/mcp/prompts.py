"""The MCP prompt with which a person has the working agent go through what is pending."""

from collections.abc import Mapping

from mcp import types

from grove.core.errors import GroveError
from grove.core.rendering import wrapped
from grove.server.mcp.arguments import GetPending
from grove.server.mcp.toolbox import Toolbox

_REQUEST = "Work through this pending batch from Grove as it describes, and tell me what you kept."


def pending_prompt(toolbox: Toolbox, arguments: Mapping[str, str]) -> types.GetPromptResult:
    try:
        digest = toolbox.pending(GetPending(project=arguments.get("project") or None))
    except GroveError as error:
        digest = f"Error: {error}"
    content = types.TextContent(text=f"{_REQUEST}\n{wrapped(digest)}")
    return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=content)])
