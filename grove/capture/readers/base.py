"""What every reader shares: its state, its output, and calls that wait for a result."""

import re
from collections.abc import Iterable
from datetime import MAXYEAR, datetime, timedelta, tzinfo
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar, Literal

from grove.capture.readers.identity import Occurrences, digest
from grove.capture.readers.tools import UNKNOWN_CALL, Call, calls_grove, tool_text
from grove.capture.readers.values import Json, as_name, as_object, as_text, as_time
from grove.capture.reading import BrokenLine, LogPlace, Message
from grove.capture.records import LogRecord, LogSource
from grove.core.redaction.text import redact, valid_unicode, without_echo

Role = Literal["human", "agent", "tool"]

_SPEAKERS = {"human": "user", "agent": "assistant"}
_MOST_WAITING_CALLS = 256
_LONGEST_NAME = 200
_LONGEST_PATH = 4096
_USER_IN_URL = re.compile(r"^(https?://)[^/]*@")


class Reader:
    """Turns records into messages. This base reads the speechless lines of an unknown format.

    `state` is all that a reader remembers between readings. It is JSON, and holds no speech.
    """

    format: ClassVar[str] = ""
    # Whether a cut-off document of this format is likely to be finished in a moment.
    written_live: ClassVar[bool] = True

    def __init__(self, state: Json, zone: tzinfo, path: Path, source: LogSource) -> None:
        self.state = state
        self.zone = zone
        self.path = path
        self.occurrences = Occurrences(state.setdefault("occurrences", {}))
        self.messages: list[Message] = []
        self.at: datetime | None = None
        self._broken: list[BrokenLine] = []
        self._source = source
        self._record = LogRecord(None, 0, 0, 0, 0)
        self._places: dict[str, list[int]] = state.setdefault("waiting", {})
        self._calls: dict[str, Call] = {}

    @staticmethod
    def claims(record: Json) -> bool:
        """Whether this record shows that the file has this format."""
        return False

    def read(self, record: Json) -> None:
        """Calls `say`, `report_tool` or `complain` for what the record holds."""

    def calls_in(self, record: Json) -> Iterable[Call]:
        return ()

    def take(self, record: LogRecord) -> None:
        self._record = record
        if isinstance(record.value, dict):
            try:
                self.read(record.value)
            except RecursionError:
                self.complain("The line is nested too deeply.")
        elif record.fault or record.value is not None:
            self.complain(record.fault or "The line is JSON, but not an object.")

    @property
    def held(self) -> int:
        return len(self.messages) + len(self._broken)

    def drain(self) -> tuple[list[Message], list[BrokenLine]]:
        drained = self.messages, self._broken
        self.messages, self._broken = [], []
        return drained

    def complain(self, cause: str) -> None:
        self._broken.append(BrokenLine(self._record.line, cause))

    def begin(self, conversation: Any, started: Any = None) -> None:
        """Names the conversation that the next messages belong to."""
        self.state["conversation"] = identifier(conversation)
        moment = as_time(started, self.zone)
        self.state["started"] = moment and moment.isoformat()

    def work_in(self, folder: Any) -> None:
        if folder != self.state.get("folder") and as_text(folder):
            self.state["folder"] = valid_unicode(folder[:_LONGEST_PATH])
            self.state.setdefault("first_folder", self.state["folder"])

    def set_remote(self, remote: Any) -> None:
        if as_text(remote):
            self.state["remote"] = valid_unicode(without_login(remote)[:_LONGEST_PATH])

    def set_time(self, written: Any) -> None:
        """A message with no time gets the header's, plus a microsecond a line to keep the order."""
        self.at = as_time(written, self.zone)
        if not self.at and (started := as_time(self.state.get("started"), self.zone)):
            in_range = started.year < MAXYEAR
            self.at = started + timedelta(microseconds=self._record.line * in_range)

    def conversation(self, *first_message: object) -> str:
        """The conversation's name. If the log gave none, this message gives it one."""
        if not self.state.get("conversation"):
            self.state["conversation"] = f"{self.format}:{digest(*first_message)[:16]}"
        return as_text(self.state["conversation"])

    def say(self, id: str, role: Role, text: str, speaker: str = "") -> None:
        self._add(id, role, speaker or _SPEAKERS[role], redact(without_echo(text)).strip())

    def report_tool(self, id: str, call: Call, result: str) -> None:
        if not calls_grove(call):
            self._add(id, "tool", call.name or "tool", tool_text(call, result))

    def await_results(self, calls: Iterable[Call]) -> None:
        """The state keeps where each call is, and not what it says."""
        for call in calls:
            key = digest(call.id)[:12]
            self._calls[key] = call
            self._places[key] = [self._record.start, self._record.end]
            if len(self._places) > _MOST_WAITING_CALLS:
                oldest = min(self._places, key=lambda key: (self._places[key], key))
                del self._places[oldest]
                self._calls.pop(oldest, None)

    def answered_call(self, call_id: str) -> Call:
        key = digest(call_id)[:12]
        place, call = self._places.pop(key, None), self._calls.pop(key, None)
        if place and not call:
            calls = self.calls_in(as_object(self._source.value_at(*place)))
            call = {call.id: call for call in calls}.get(call_id)
        return call or UNKNOWN_CALL

    def _add(self, id: str, role: Role, speaker: str, text: str) -> None:
        if not text:
            return
        state = self.state
        conversation = self.conversation(role, text, self.at)
        origin = _origin(state.get("project"), state.get("first_folder"), state.get("remote"))
        line, folder = self._record.line, state.get("folder")
        self.messages.append(
            Message(id, conversation, role, label(speaker), text, self.at, line, origin, folder)
        )


_origin = lru_cache(maxsize=64)(LogPlace)


def identifier(value: Any) -> str:
    """An id as written, if it can be stored so. One that is too long ends in a hash."""
    name = valid_unicode(as_name(value))
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 32] + digest(name)


def without_login(remote: str) -> str:
    """A git remote can carry a token. Without it, it still names the repository."""
    return _USER_IN_URL.sub(r"\1", remote)


def label(name: str) -> str:
    """A name that a person may have typed, such as a speaker's or a project's."""
    return _short_label(name) if len(name) <= _LONGEST_NAME else redact(name)[:_LONGEST_PATH]


_short_label = lru_cache(maxsize=256)(redact)
