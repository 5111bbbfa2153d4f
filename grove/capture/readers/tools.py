"""A tool call and its result, as the text of one turn."""

import json
import re
from typing import Any, NamedTuple

from grove.capture.readers.identity import digest
from grove.capture.readers.values import as_object, as_text
from grove.core.redaction.text import ECHO_TAG, without_echo, without_long_spans, without_secrets

TURN_CHARACTERS = 1200
_CALL_CHARACTERS = 400
_GAP = "\n[…]\n"

_GROVE_TOOL = re.compile(
    r"(?:mcp_{1,2}(?:plugin_[\w-]+_)?grove(?:__|$)|mcp_grove_|grove(?:__|[./:]|[_-][a-z]+$))"
)
_COMMAND_BREAK = re.compile(r"""[;&|(\n]|\b(?:cmd|command)["']?: ?["']|\s-l?c ["']?""")
_GROVE_COMMAND = re.compile(
    r"""\s*+(?:(?:\w++=\S*+|sudo|env|time|exec|command|nohup|do|then|if|timeout|\d++s?|uvx|uv|pipx
                |poetry|run|--from\s\S++|\S*python[\d.]*+|-m)\s++)*+
    ["']?(?:\S*/)?grove(?:-memory|\.exe)?["']?\s++(?:--?[\w-]++(?:[=\s]\S++)??\s++){0,4}
    (?:serve|ingest|ship|run|demo|connect|disconnect|mcp|hook|view|recall|ask|show|history|list|why
      |changes|resume|schema|query|remember|direct|correct|retract|inbox|forget|status|failures
      |doctor|audit|projects|token|export|restore|pending|runs|handoff|conversations|blame
      |setup|stop|uninstall|keep|reinterpret)(?![\w-])""",
    re.VERBOSE,
)
# Colour codes would split a word for search, and a secret for redaction.
_COLOUR = re.compile(r"\x1b\[[\d;]{0,40}[mK]")
_CUT_ECHO = re.compile(rf"^<{ECHO_TAG}(?:\s[^<>]*+)?>\r?$", re.MULTILINE)


class Call(NamedTuple):
    id: str
    name: str
    arguments: Any
    place: tuple[int, ...] = ()  # of its record in the log, while it waits for a result

    @property
    def key(self) -> str:
        return call_key(self.id)


class Result(NamedTuple):
    text: str
    failed: bool | None = None  # None if the log does not say
    refused: bool = False  # the call was never run
    diff: tuple[str, ...] = ()  # the hunks of what an edit changed, if the log has them


UNKNOWN_CALL = Call("", "tool", None)


def call_key(call_id: str) -> str:
    return digest(call_id)[:12]


def calls_grove(call: Call) -> bool:
    fields = as_object(call.arguments)
    # Cline and Cursor call every MCP tool through one tool of their own.
    server = fields.get("server_name") or fields.get("server")
    if _GROVE_TOOL.match(call.name.lower()) or server in ("grove", "user-grove"):
        return True
    command = command_of(call.arguments) if call.name != "apply_patch" else ""
    if "grove" not in command:
        return False
    steps = _COMMAND_BREAK.split(command)
    return "tools.mcp__grove__" in command or any(_GROVE_COMMAND.match(s[:1000]) for s in steps)


def command_of(arguments: Any) -> str:
    fields = as_object(arguments)
    command = fields.get("command") or fields.get("cmd") or as_text(arguments)
    if not isinstance(command, list):
        return as_text(command)
    through_a_shell = command[1:2] in (["-c"], ["-lc"])
    return " ".join(map(as_text, command[2:] if through_a_shell else command))


def tool_text(call: Call, result: str) -> str:
    """Redacted, and clipped to head and tail."""
    result = _without_spans(result)
    if call is UNKNOWN_CALL:
        return _clipped(result, TURN_CHARACTERS)
    asked = _without_spans(f"{call.name} {rendered(call.arguments)}")
    asked = _clipped(asked, max(_CALL_CHARACTERS, TURN_CHARACTERS - len(result) - 3))
    return f"{asked}\n→ {_clipped(result, TURN_CHARACTERS - len(asked) - 3)}".rstrip()


def excerpt(text: str) -> str:
    """A command or a call, redacted and short enough to stand beside a turn."""
    return _clipped(_without_spans(text), _CALL_CHARACTERS)


def parsed(arguments: Any) -> Any:
    """Some formats write a call's arguments, or its result, as JSON inside a string."""
    if isinstance(arguments, str) and arguments.startswith(("{", "[")):
        try:
            return json.loads(arguments)
        except (ValueError, RecursionError):
            pass
    return arguments


def rendered(value: Any) -> str:
    """JSON as lines of text. Strings are not escaped, so they can be searched and quoted."""
    if isinstance(value, str):
        return value
    if isinstance(value, dict):
        return "\n".join(f"{key}: {rendered(item)}" for key, item in value.items())
    if isinstance(value, list):
        return (" " if all(isinstance(item, str) for item in value) else "\n").join(
            map(rendered, value)
        )
    return "" if value is None else str(value)


def _without_spans(text: str) -> str:
    text = without_echo(_COLOUR.sub("", text) if "\x1b" in text else text)
    if ECHO_TAG in text:
        text = _CUT_ECHO.split(text, maxsplit=1)[0]  # `head` cuts the closing tag off
    return without_long_spans(text).strip()


def _clipped(text: str, limit: int) -> str:
    """Only the ends are scanned for secrets, but in whole lines, so that none is cut in half."""
    half = (limit - len(_GAP)) // 2
    head_end, tail_start = text.find("\n", half), text.rfind("\n", 0, max(0, len(text) - half))
    if len(text) > limit and 0 <= head_end < tail_start:
        head, tail = without_secrets(text[:head_end]), without_secrets(text[tail_start:])
    else:
        head = tail = without_secrets(text)
        if len(head) <= limit:
            return head
    return head[:half] + _GAP + tail[-half:]
