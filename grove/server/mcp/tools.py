"""The list of Grove's MCP tools. It loads neither the SDK nor the code that runs them."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from pydantic import BaseModel

from grove.server.mcp import arguments as given

_MOST_CHARACTERS = 70_000  # Claude Code refuses a tool's output of over 25,000 tokens


@dataclass(frozen=True, slots=True)
class McpTool:
    """What a client is told of one tool. `Toolbox` has a method of the same name."""

    arguments: type[BaseModel] | None  # None for a directive, which the connection checks
    description: str
    writes: bool = False
    for_writers: bool = False  # it only reads, but is of no use to one who cannot write
    most_characters: int | None = _MOST_CHARACTERS


TOOLS = {
    "recall": McpTool(
        given.Recall,
        "Search memory before starting work: decisions, constraints, rejected approaches and past "
        "conversations, with ids, revisions and sources. Fast; calls no model.",
    ),
    "ask": McpTool(
        given.Ask,
        "Get an answer with citations to a question that spans records. Slower than recall.",
    ),
    "get": McpTool(given.Get, "Read records, turns or conversations in full."),
    "list": McpTool(
        given.List,
        "List records by type, status or link verb. With from, walk the links of that record. "
        "Type conversation lists past conversations, newest first.",
    ),
    "resume": McpTool(
        given.Resume,
        "The last handoff, open tasks and blockers, standing decisions, and what needs checking.",
    ),
    "blame": McpTool(
        given.GetBlame,
        "Why a line of code is there: the conversation that wrote it, the request, and whether its "
        "decisions still stand. With no line, a file's history and rules.",
    ),
    "schema": McpTool(given.Nothing, "All record types, statuses and link verbs."),
    "remember": McpTool(
        None,
        "Save conclusions, not transcripts: one fact a record. Returns a receipt with each "
        "change's outcome; tell the person of any that is proposed or declined. Example: "
        '{"changes":[{"op":"put","id":"decision:use-postgres","title":"Orders use Postgres",'
        '"status":"accepted","basis":"stated","evidence":[{"quote":"go with Postgres"}]}]}',
        writes=True,
    ),
    "handoff": McpTool(
        given.LeaveHandoff,
        "Leave unfinished work for the next conversation. Replaces the topic's last handoff whole.",
        writes=True,
    ),
    "pending": McpTool(
        given.GetPending,
        "A digest of conversations that nobody has interpreted, and how to answer it.",
        for_writers=True,
        most_characters=None,  # answering a batch moves past all its turns, so none may be cut out
    ),
}


def offered_tools(*, read_only: bool) -> list[str]:
    if not read_only:
        return list(TOOLS)
    return [name for name, tool in TOOLS.items() if not (tool.writes or tool.for_writers)]


@cache
def definition(name: str) -> dict[str, Any]:
    """As it goes over the wire."""
    tool = TOOLS[name]
    hints = {"readOnlyHint": not tool.writes}
    if tool.writes:
        hints |= {"destructiveHint": False, "openWorldHint": False}
    return {
        "name": name,
        "description": tool.description,
        "inputSchema": given.input_schema(tool.arguments),
        "annotations": hints,
    }
