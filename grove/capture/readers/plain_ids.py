"""The ids that release 21d1159 gave to Cursor's and Cline's messages, which it read as plain."""

from datetime import datetime

from grove.capture.readers.identity import Occurrences, digest
from grove.capture.readers.values import Json


class PlainIds:
    """Asked once for each message and each tool result, in the log's order."""

    def __init__(self, state: Json) -> None:
        self._state = state.setdefault("as_plain", {})
        self._occurrences = Occurrences(self._state.setdefault("occurrences", {}))
        self._written: object = None

    @property
    def first_message(self) -> str:
        """A hash of the message that opens the log."""
        return str(self._state.get("first", ""))

    def reach(self, role: str, text: str, at: datetime | None, written: object) -> None:
        self._written = written
        self._occurrences.reach(at, written)
        self._state.setdefault("first", digest(None, role, text, written)[:16])

    def next_id(self, *content: str) -> str:
        where = ("plain", None, f"plain:{self.first_message}")
        return self._occurrences.next_id(*where, "", self._written, *content)
