"""Plain conversation logs: one message a record, with a `role` and a `content`."""

from collections.abc import Iterable

from grove.capture.readers.base import Reader, Role, identifier, label
from grove.capture.readers.identity import digest
from grove.capture.readers.shell import without_login
from grove.capture.readers.tools import UNKNOWN_CALL, Call, parsed, rendered
from grove.capture.readers.values import (
    Json,
    as_name,
    as_object,
    as_objects,
    as_text,
    text_of,
)
from grove.core.redaction.text import without_element

_ROLES: dict[str, Role | None] = {
    **dict.fromkeys(("user", "human", "person", "customer"), "human"),
    **dict.fromkeys(("assistant", "ai", "agent", "model", "bot"), "agent"),
    **dict.fromkeys(("tool", "function"), "tool"),
    **dict.fromkeys(("system", "developer"), None),
}
_OTHER_SPELLINGS = {
    **dict.fromkeys(("text", "parts", "message"), "content"),
    **dict.fromkeys(("time", "ts", "created_at"), "timestamp"),
    **dict.fromkeys(("conversation_id", "session_id"), "conversation"),
}


class PlainReader(Reader):
    """Reads messages in the shape that model APIs use."""

    format = "plain"

    @staticmethod
    def claims(record: Json) -> bool:
        if "content" not in record and _is_a_structure(record.get("message")):
            return False
        return any("role" in m and ("content" in m or _role(m) in _ROLES) for m in _in(record))

    def read(self, record: Json) -> None:
        if _is_conversation(record):
            self.state.pop("unnamed", None)
        for message in _in(record):
            role = _role(message)
            if role in _ROLES:
                self._read_message(message, _ROLES[role])
            elif "role" in message:
                self.complain("The role is not one of user, assistant, tool or system.")
            elif "content" in message and "type" not in message:
                self.complain("The message has no role.")

    def calls_in(self, record: Json) -> Iterable[Call]:
        return [call for message in _in(record) for call in _calls(message)]

    def _read_message(self, message: Json, role: Role | None) -> None:
        if role is None:
            return
        content, calls = message.get("content"), _calls(message)
        if content is None and not calls:
            self.complain("The message has no content.")
            return
        text = _text(content, role)
        self._locate(message, role, text)
        self.await_results(calls)
        for block in as_objects(content):
            if block.get("type") == "tool_result":
                self._read_result(message, block.get("tool_use_id"), text_of(block.get("content")))
        if role == "tool":
            self._read_result(message, message.get("tool_call_id"), text)
        elif text:
            speaker = as_name(message.get("name")).strip() or _role(message)
            spoken = without_element(text, "system-reminder")
            id = self._id(message, role, text)
            if role == "human":
                self.hear(id, spoken, speaker)
            else:
                self.say(id, role, spoken, speaker)

    def _locate(self, message: Json, role: Role, text: str) -> None:
        written, state = message.get("timestamp"), self.state
        self.set_time(written)
        self.occurrences.reach(self.at, written)
        state["project"] = label(without_login(as_name(message.get("project")).strip())) or None
        if not (name := identifier(message.get("conversation")).strip()):
            first = digest(state["project"], role, text, written)
            name = state.setdefault("unnamed", f"{self.format}:{first[:16]}")
        state["conversation"] = name

    def _read_result(self, message: Json, call_id: object, text: str) -> None:
        call = self.answered_call(as_name(call_id))
        if call is UNKNOWN_CALL and (name := as_name(message.get("name"))):
            call = Call("", name, None)
        self.report_tool(self._id(message, "tool", as_name(call_id), text), call, text)

    def _id(self, message: Json, *content: str) -> str:
        """The content counts even beside an id, since two files may both start at `m1`."""
        where = (self.format, self.state["project"], self.state["conversation"])
        parts = (*where, as_name(message.get("name")), message.get("timestamp"), *content)
        own = as_name(message.get("id"))
        return digest(own, *parts) if own else self.occurrences.next_id(*parts)


def _is_a_structure(message: object) -> bool:
    """Some other format keeps its words in there, and a dump of its fields is not speech."""
    return isinstance(message, dict) and "text" not in message


def _is_conversation(record: Json) -> bool:
    return "role" not in record and isinstance(record.get("messages"), list)


def _in(record: Json) -> list[Json]:
    """The record as a message, or those in its `messages`, with the usual field names."""
    fields = _usually_spelled(record)
    if not _is_conversation(fields):
        return [fields]
    shared = {key: fields[key] for key in ("conversation", "project", "timestamp") if key in fields}
    return [shared | _usually_spelled(message) for message in as_objects(fields["messages"])]


def _usually_spelled(record: Json) -> Json:
    fields = {key.strip().lower(): value for key, value in record.items()}
    for other in sorted(fields.keys() & _OTHER_SPELLINGS.keys()):
        fields.setdefault(_OTHER_SPELLINGS[other], fields[other])
    return fields


def _role(message: Json) -> str:
    return as_text(message.get("role")).strip().lower()


def _text(content: object, role: Role) -> str:
    if isinstance(content, int | float):
        return str(content)
    if role == "tool" or isinstance(content, dict):
        return text_of(content) or rendered(content)
    return text_of(content)


def _calls(message: Json) -> list[Call]:
    """Tool calls as the Anthropic and OpenAI APIs write them."""
    calls = [
        Call(as_name(block.get("id")), as_text(block.get("name")), block.get("input"))
        for block in as_objects(message.get("content"))
        if block.get("type") == "tool_use"
    ]
    for call in as_objects(message.get("tool_calls")):
        function = as_object(call.get("function"))
        name, arguments = as_text(function.get("name")), parsed(function.get("arguments"))
        calls.append(Call(as_name(call.get("id")), name, arguments))
    return calls
