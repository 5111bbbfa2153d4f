"""One reader for each format of log."""

from typing import Any

from grove.capture.readers.aider import AiderReader
from grove.capture.readers.base import Reader
from grove.capture.readers.chatgpt import ChatGptReader
from grove.capture.readers.claude_ai import ClaudeAiReader
from grove.capture.readers.claude_code import ClaudeCodeReader
from grove.capture.readers.cline import ClineReader
from grove.capture.readers.codex import CodexReader
from grove.capture.readers.copilot import CopilotReader
from grove.capture.readers.cursor import CursorReader
from grove.capture.readers.gemini import GeminiReader
from grove.capture.readers.opencode import OpenCodeReader
from grove.capture.readers.pi import PiReader
from grove.capture.readers.plain import PlainReader

__all__ = ["READERS", "Reader", "is_prompt_index", "is_speechless", "reader_for"]

# Plain comes last, since it asks the least of a line.
_IN_ORDER: tuple[type[Reader], ...] = (
    OpenCodeReader,
    CopilotReader,
    ClaudeCodeReader,
    CodexReader,
    PiReader,
    GeminiReader,
    ChatGptReader,
    ClaudeAiReader,
    AiderReader,
    CursorReader,
    ClineReader,
    PlainReader,
)
READERS = {reader.format: reader for reader in _IN_ORDER}

_SPEECH_FIELDS = ("content", "text", "message", "messages", "data", "part", "parts", "item")
_INDEX_FIELDS = (
    {"display", "pastedContents"},
    {"session_id", "ts", "text"},
    {"id", "thread_name"},
    {"sessionId", "messageId", "message"},
)


def reader_for(value: Any) -> type[Reader] | None:
    if not isinstance(value, dict) or _is_a_message_heading(value):
        return None
    return next((reader for reader in _IN_ORDER if reader.claims(value)), None)


def _is_a_message_heading(value: dict[str, Any]) -> bool:
    """Before it had a database, OpenCode kept each message's role in a file, without its words."""
    return {"sessionID", "role", "time"} <= value.keys() and value.keys().isdisjoint(_SPEECH_FIELDS)


def is_speechless(value: Any) -> bool:
    """Whether a line of no known format may just be a new kind of line that opens a log."""
    typed = isinstance(value, dict) and isinstance(value.get("type"), str)
    return typed and value.keys().isdisjoint(_SPEECH_FIELDS)


def is_prompt_index(value: Any) -> bool:
    """Agents keep lists of prompts and titles beside their logs. They only repeat the logs."""
    return isinstance(value, dict) and any(fields <= value.keys() for fields in _INDEX_FIELDS)
