"""GitHub Copilot CLI's event logs."""

import re
from collections.abc import Iterable

from grove.capture.readers.base import Reader
from grove.capture.readers.identity import digest
from grove.capture.readers.questions import answers_to, asks_a_person, questions_in
from grove.capture.readers.tools import Call, Result, parsed
from grove.capture.readers.values import Json, as_name, as_object, as_text
from grove.core.turn_details import TurnKind

_OWN_TYPES = ("session.start", "session.resume", "user.message", "assistant.message")
_EXIT_CODE = re.compile(r"<[^<>\n]*\bexit code (-?\d+)>\s*\Z")
_REFUSAL_CODES = ("rejected", "denied")
_FEEDBACK = re.compile(r"feedback:(.*)", re.IGNORECASE | re.DOTALL)


class CopilotReader(Reader):
    """Reads Copilot CLI's events as speech and tool work."""

    format = "copilot"
    names_agent = True

    @staticmethod
    def claims(record: Json) -> bool:
        return record.get("type") in _OWN_TYPES and isinstance(record.get("data"), dict)

    def read(self, record: Json) -> None:
        kind, data = record.get("type"), as_object(record.get("data"))
        if kind == "session.start":
            self.begin(data.get("sessionId"), data.get("startTime"))
        self.set_time(record.get("timestamp"))
        if kind in ("session.start", "session.resume", "session.context_changed"):
            self._locate(as_object(data.get("context", data)))
        elif kind == "session.title_changed":
            self.report_title(data.get("title"))
        elif kind == "session.compaction_complete":
            summary = as_text(data.get("summaryContent"))
            self.say(self._id(record), "agent", summary, kind=TurnKind.SUMMARY)
        elif kind == "user.message":
            self._read_prompt(record, data)
        elif kind == "assistant.message":
            speaker = "subagent" if _from_a_subagent(record) else ""
            self.say(self._id(record), "agent", as_text(data.get("content")), speaker)
        elif kind == "tool.execution_start":
            self.await_results(self.calls_in(record))
        elif kind == "tool.execution_complete":
            self._read_result(self._id(record), data)

    def calls_in(self, record: Json) -> Iterable[Call]:
        data = as_object(record.get("data"))
        name, arguments = as_text(data.get("toolName")), parsed(data.get("arguments"))
        return [Call(as_name(data.get("toolCallId")), name, arguments)]

    def _locate(self, context: Json) -> None:
        self.work_in(context.get("gitRoot"))
        self.work_in(context.get("cwd"))
        if "branch" in context:
            self.set_branch(context["branch"])

    def _read_prompt(self, record: Json, data: Json) -> None:
        """`content` is what was typed, and `source` names whatever else sent it."""
        if not isinstance(data.get("content"), str):
            self.complain("The message has no content.")
        elif data.get("source") in (None, "user") and not _from_a_subagent(record):
            self.hear(self._id(record), data["content"])

    def _read_result(self, id: str, data: Json) -> None:
        call, error = self.answered_call(as_name(data.get("toolCallId"))), data.get("error")
        text = as_text(as_object(data.get("result")).get("content"))
        if data.get("success") is False:
            text = as_text(as_object(error).get("message") or error) or text
            refused = as_object(error).get("code") in _REFUSAL_CODES
            self.report_tool(id, call, Result(text, failed=True, refused=refused))
            if refused and (feedback := _FEEDBACK.search(text)):
                self.hear_refusal(digest(id, "reason"), call, feedback[1])
            return
        exit_code = _EXIT_CODE.search(text[-200:])
        self.report_tool(id, call, Result(text, exit_code[1] != "0" if exit_code else None))
        if asks_a_person(call):
            self.hear_answers(digest(id, "answer"), answers_to(questions_in(call.arguments), text))

    def _id(self, record: Json) -> str:
        written = record.get("timestamp")
        if own := as_name(record.get("id")):
            return digest(self.format, own, written)
        return self.occurrences.next_id(self.conversation(record), written, record.get("data"))


def _from_a_subagent(record: Json) -> bool:
    return bool(record.get("agentId") or as_object(record.get("data")).get("parentToolCallId"))
