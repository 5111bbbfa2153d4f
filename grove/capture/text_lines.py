"""A log that is text and not JSON, a line at a time."""

from typing import Any

from grove.capture import records
from grove.capture.json_lines import JsonLines

AIDER_HISTORY = ".aider.chat.history.md"
AIDER_HEADING = "# aider chat started at "
LINE = "$line"  # the one field of each record


def is_text_log(head: str) -> bool:
    return head.lstrip("\ufeff \t\r\n").startswith(AIDER_HEADING)


class TextLines(JsonLines):
    def _parsed(self, data: bytes, size: int) -> tuple[Any, str]:
        if size > records.LONGEST_RECORD:
            return None, f"The line {records.TOO_LONG}."
        text = data.decode(self._encoding, errors="replace")
        return {LINE: text.lstrip("\ufeff").rstrip("\r\n")}, ""
