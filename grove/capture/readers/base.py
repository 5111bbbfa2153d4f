"""What every reader shares: its state, its output, and calls that wait for a result."""

from collections.abc import Iterable
from datetime import datetime, timedelta, tzinfo
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar, Literal

from pydantic import BaseModel

from grove.capture.readers.changed_files import file_named, files_changed
from grove.capture.readers.identity import Occurrences, digest
from grove.capture.readers.prompts import split_prompt
from grove.capture.readers.questions import GivenAnswer
from grove.capture.readers.shell import (
    without_login,
)
from grove.capture.readers.tool_work import runs_a_command, work_shown
from grove.capture.readers.tools import (
    UNKNOWN_CALL,
    Call,
    Result,
    call_key,
    calls_grove,
    command_of,
    excerpt,
    rendered,
    tool_text,
)
from grove.capture.readers.values import Json, as_name, as_object, as_text, as_time
from grove.capture.readers.written_lines import edits_before_failing, edits_made
from grove.capture.reading import BrokenLine, LogPlace, Message
from grove.capture.records import LogRecord, LogSource
from grove.core.redaction.text import redact, valid_unicode, without_echo
from grove.core.turn_details import NO_DETAIL, Edit, TurnDetail, TurnKind

Role = Literal["human", "agent", "tool"]

_SPEAKERS = {"human": "user", "agent": "assistant"}
_MOST_WAITING_CALLS = 256
_LONGEST_NAME = 200
_LONGEST_PATH = 4096


class Reader:
    """Turns records into messages. This base reads the speechless lines of an unknown format.

    `state` is all that a reader remembers between readings. It is JSON, and holds no speech.
    """

    format: ClassVar[str] = ""
    # Whether the format is the log of an agent program, which then has the format's name.
    names_agent: ClassVar[bool] = False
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

    def may_take_back(self) -> bool:
        """Whether the next lines may replace a held message, so that a chunk should not end."""
        return False

    @property
    def place(self) -> list[int]:
        """Where the present record is. The state may keep this, to read it again later."""
        cut = self.state.get("cut", 0)  # so that a place outlasts the loss of the log's start
        return [self._record.start + cut, self._record.end + cut]

    def record_at(self, place: list[int]) -> Json:
        start, end = (offset - self.state.get("cut", 0) for offset in place)
        return as_object(self._source.value_at(start, end)) if start >= 0 else {}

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

    def root_folder(self) -> str:
        """The folder that stands for the repository's root, where the disk does not tell."""
        return as_text(self.state.get("first_folder"))

    def set_remote(self, remote: Any) -> None:
        if as_text(remote):
            self.state["remote"] = valid_unicode(without_login(remote)[:_LONGEST_PATH])

    def set_branch(self, branch: Any) -> None:
        name = as_text(branch)[:_LONGEST_NAME]
        self.state["branch"] = "" if name == "HEAD" else label(name)

    def set_time(self, written: Any) -> None:
        """A message with no time gets the header's, plus a microsecond a line to keep the order."""
        self.at = as_time(written, self.zone)
        if written and not self.at:
            self.complain(
                "The timestamp is no plausible ISO 8601 or epoch time. The message was kept."
            )
        if not self.at and (started := as_time(self.state.get("started"), self.zone)):
            self.at = started + timedelta(microseconds=self._record.line)

    def conversation(self, *first_message: object) -> str:
        """The conversation's name. If the log gave none, this message gives it one."""
        if not self.state.get("conversation"):
            self.state["conversation"] = f"{self.format}:{digest(*first_message)[:16]}"
        return as_text(self.state["conversation"])

    def say(self, id: str, role: Role, text: str, speaker: str = "", **shown: Any) -> None:
        """`shown` holds fields of TurnDetail."""
        text = redact(without_echo(text)).strip()
        self._add(id, role, speaker or _SPEAKERS[role], text, self._detail(shown))

    def hear(self, id: str, text: str, speaker: str = "", **shown: Any) -> None:
        """A message in the person's name. Its first part gets the id, and typed words are first."""
        prompt = split_prompt(without_echo(text), by_layout=self.names_agent)
        self.say(id, "human", prompt.typed, speaker, **shown)
        for number, (kind, part) in enumerate(prompt.others(), 1 if prompt.typed else 0):
            self.say(part_id(id, number), "tool", part, kind.value, kind=kind)

    def relay(self, id: str, text: str) -> None:
        """A message in the person's name that a program wrote."""
        self.say(id, "tool", text, TurnKind.RELAYED.value, kind=TurnKind.RELAYED)

    def hear_answers(self, id: str, answers: Iterable[GivenAnswer]) -> None:
        for number, answer in enumerate(answers):
            self.hear(
                part_id(id, number, "answer"),
                answer.text,
                kind=TurnKind.ANSWER,
                question=answer.question.text,
                options=answer.question.options,
                picked=answer.picked,
            )

    def hear_refusal(self, id: str, call: Call, reason: str) -> None:
        fields = as_object(call.arguments)
        plan_title = as_text(fields.get("plan")).strip().partition("\n")[0].lstrip("# ")
        subject = plan_title or command_of(fields) or ", ".join(self._files_changed(call))
        refused = excerpt(f"{call.name} {subject or rendered(call.arguments)}")
        self.hear(id, reason, kind=TurnKind.REFUSAL, question=refused)

    def report_title(self, title: Any) -> None:
        """Logs repeat their title, so only a new one is a turn."""
        text = as_text(title).strip()
        id = digest(self.format, self.state.get("conversation"), "title", text)
        if text and self.state.get("title") != id:
            self.state["title"] = id
            self.say(id, "agent", text, kind=TurnKind.TITLE)

    def report_tool(
        self, id: str, call: Call, result: Result | str, work: Call | None = None, **shown: Any
    ) -> None:
        """`work` is the call that the result is about, where `call` only wraps or polls it."""
        work = work or call
        if calls_grove(call) or (work is not call and calls_grove(work)):
            return
        result = Result(result) if isinstance(result, str) else result
        shown = work_shown(work, result) | shown
        if not (result.failed or result.refused):
            shown["files"] = self._files_changed(work)
            shown["edits"] = self._in_repository(
                work, shown.get("edits") or edits_made(work, result)
            )
        elif runs_a_command(work) and not result.refused:
            shown["edits"] = self._in_repository(work, edits_before_failing(work, result))
        if shown.get("prompts") and work.place:
            written = self.record_at(list(work.place)).get("timestamp")
            shown["started_at"] = as_time(written, self.zone)
        detail = self._detail(shown)
        if runs_a_command(work):
            detail = detail.model_copy(update={"command": excerpt(command_of(work.arguments))})
        self._add(id, "tool", call.name or "tool", tool_text(call, result.text), detail)

    def await_results(self, calls: Iterable[Call]) -> None:
        """The state keeps where each call is, and not what it says."""
        place = tuple(self.place)
        for call in calls:
            key = call.key
            self._calls[key] = Call(call.id, call.name, call.arguments, place)
            self._places[key] = list(place)
            if len(self._places) > _MOST_WAITING_CALLS:
                oldest = min(self._places, key=lambda key: (self._places[key], key))
                del self._places[oldest]
                self._calls.pop(oldest, None)

    def answered_call(self, call_id: str) -> Call:
        key = call_key(call_id)
        place, call = self._places.pop(key, None), self._calls.pop(key, None)
        return call or (self.call_at(place, key) if place else UNKNOWN_CALL)

    def call_at(self, place: list[int], key: str) -> Call:
        """Reads a call again from an earlier record."""
        calls = self.calls_in(self.record_at(place))
        found = {call.key: call._replace(place=tuple(place)) for call in calls}
        return found.get(key, UNKNOWN_CALL)

    def _files_changed(self, call: Call) -> tuple[str, ...]:
        return files_changed(call, self.root_folder(), self.state.get("folder", ""))

    def _in_repository(self, call: Call, edits: Iterable[Edit]) -> tuple[Edit, ...]:
        kept = []
        for edit in edits:
            path = file_named(edit.path, call, self.root_folder(), self.state.get("folder", ""))
            if path and edit.hunks:
                kept.append(edit.model_copy(update={"path": label(path)}))
        return tuple(kept)

    def _detail(self, shown: Json) -> TurnDetail:
        agent = self.format if self.names_agent else ""
        detail = _context(agent, self.state.get("branch", ""), self.state.get("headless", False))
        update = {name: _redacted(value) for name, value in shown.items() if value}
        if shown.get("failed") is False:
            update["failed"] = False
        return detail.model_copy(update=update) if update else detail

    def _add(self, id: str, role: Role, speaker: str, text: str, detail: TurnDetail) -> None:
        if not text:
            return
        state = self.state
        conversation = self.conversation(role, text, self.at)
        origin = _origin(state.get("project"), state.get("first_folder"), state.get("remote"))
        line, folder = self._record.line, state.get("folder")
        self.messages.append(
            Message(
                id,
                conversation,
                role,
                label(speaker),
                text,
                self.at,
                line,
                origin,
                folder,
                detail=detail,
            )
        )


_origin = lru_cache(maxsize=64)(LogPlace)


@lru_cache(maxsize=64)
def _context(agent: str, branch: str, headless: bool) -> TurnDetail:
    """Most turns have no other details, and share this one value."""
    return TurnDetail(agent=agent, branch=branch, headless=headless) or NO_DETAIL


def _redacted(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_redacted, value))
    if isinstance(value, Edit):
        return value  # its path is redacted already, and the rest is hashes
    if isinstance(value, BaseModel):
        return value.model_copy(update={name: _redacted(item) for name, item in value})
    if type(value) is not str:
        return value
    return label(value) if len(value) <= _LONGEST_NAME else redact(without_echo(value))


def part_id(id: str, number: int, of: str = "part") -> str:
    """Where one message gives several turns, the first has the message's own id."""
    return digest(id, of, number) if number else id


def identifier(value: Any) -> str:
    """An id as written, if it can be stored so. One that is too long ends in a hash."""
    name = valid_unicode(as_name(value))
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 32] + digest(name)


def label(name: str) -> str:
    """A name that a person may have typed, such as a speaker's or a project's."""
    return _short_label(name) if len(name) <= _LONGEST_NAME else redact(name)[:_LONGEST_PATH]


_short_label = lru_cache(maxsize=256)(redact)
