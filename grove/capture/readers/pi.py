"""Pi's session logs."""

import re
from collections.abc import Iterable

from grove.capture.readers.base import Reader, identifier
from grove.capture.readers.identity import digest
from grove.capture.readers.questions import answers_to, asks_a_person, questions_in
from grove.capture.readers.tools import Call, Result
from grove.capture.readers.values import Json, as_name, as_object, as_objects, as_text, text_of
from grove.core.turn_details import TurnKind

_SESSION_IN_PATH = re.compile(r"_([^_/\\]+)\.jsonl$")


class PiReader(Reader):
    """Reads one Pi session, and gives a fork's copied turns their parent's ids."""

    format = "pi"
    names_agent = True

    @staticmethod
    def claims(record: Json) -> bool:
        if record.get("type") == "session":
            return "id" in record and "cwd" in record
        return record.get("type") == "message" and "role" in as_object(record.get("message"))

    def read(self, record: Json) -> None:
        if record.get("type") == "session":
            self._read_header(record)
        elif record.get("type") == "message":
            message = as_object(record.get("message"))
            written = record.get("timestamp") or message.get("timestamp")
            self.set_time(written)
            self.occurrences.reach(self.at if written else None, written)
            self._read_message(record, message, written)
        elif record.get("type") == "compaction":
            self.set_time(record.get("timestamp"))
            summary = as_text(record.get("summary"))
            id = digest(self.format, record.get("timestamp"), summary)
            self.say(id, "agent", summary, kind=TurnKind.SUMMARY)
        elif record.get("type") == "session_info":
            self.set_time(record.get("timestamp"))
            self.report_title(record.get("name"))

    def calls_in(self, record: Json) -> Iterable[Call]:
        return [
            Call(as_name(block.get("id")), as_text(block.get("name")), block.get("arguments"))
            for block in as_objects(as_object(record.get("message")).get("content"))
            if block.get("type") == "toolCall"
        ]

    def _read_header(self, header: Json) -> None:
        self.begin(header.get("id"), header.get("timestamp"))
        self.work_in(header.get("cwd"))
        # What a fork copies gets the ids that it had in the parent.
        parent = as_text(header.get("parentSession") or header.get("branchedFrom"))
        named = _SESSION_IN_PATH.search(parent[-300:])
        self.state["parent"] = named and identifier(named[1])

    def _read_message(self, record: Json, message: Json, written: object) -> None:
        role, text = message.get("role"), text_of(message.get("content"))
        if role == "user":
            self.hear(self._id(written, role, text), _after_skill(text))
        elif role == "assistant":
            self.say(self._id(written, role, text), "agent", text)
            self.await_results(self.calls_in(record))
        elif role == "toolResult":
            call_id = as_name(message.get("toolCallId"))
            id, call = self._id(written, call_id, text), self.answered_call(call_id)
            self.report_tool(id, call, Result(text, bool(message.get("isError"))))
            if asks_a_person(call) and not message.get("isError"):
                answers = answers_to(questions_in(call.arguments), text)
                self.hear_answers(digest(id, "answer"), answers)
        elif role == "bashExecution":
            call = Call("", "shell", as_text(message.get("command")))
            output = as_text(message.get("output"))
            result = Result(output, bool(message["exitCode"]) if "exitCode" in message else None)
            self.report_tool(self._id(written, call.arguments, output), call, result)
        elif role is None:
            self.complain("The message has no role.")

    def _id(self, *content: object) -> str:
        """Entry ids are left out: an old file gains them when Pi rewrites it."""
        scope = self.state.get("parent") or self.conversation(*content)
        return self.occurrences.next_id(self.format, scope, *content)


def _after_skill(text: str) -> str:
    if not text.lstrip().startswith("<skill name="):
        return text
    closing = "\n</skill>" if "\n</skill>" in text else "</skill>"
    return text.partition(closing)[2]
