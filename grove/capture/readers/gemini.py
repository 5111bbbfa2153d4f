"""Gemini CLI's chats: one JSON object in old versions, appended lines in new ones."""

import re
from contextlib import suppress

from grove.capture.readers.base import Reader, Role
from grove.capture.readers.identity import digest
from grove.capture.readers.questions import answers_to, asks_a_person, questions_in
from grove.capture.readers.tools import Call, Result, rendered
from grove.capture.readers.values import Json, as_name, as_object, as_objects, as_text, texts_of
from grove.core.redaction.text import without_element

_SUMMARY = "<state_snapshot>"
_COPYING_SECONDS = 0.5
_INJECTED_OPENINGS = (
    "<session_context>",
    "<hook_context>",
    _SUMMARY,
    "This is the Gemini CLI. We are setting up the context",
    "I ran the following shell command:",
    "System: Please continue.",
)
_ATTACHED_FILES = "--- Content from referenced files ---"
_WORKSPACE = re.compile(
    r"(?:Workspace Directories:\*\*\s{1,20}- |currently working in the directory: )([^\n]+)"
)
_FAILED_COMMAND = re.compile(r"^Exit Code: -?[1-9]", re.MULTILINE)
_REMEMBERED_IDS = 100


class GeminiReader(Reader):
    """Reads one Gemini CLI chat, in either form."""

    format = "gemini"
    names_agent = True
    _last_said = ("", "")

    @staticmethod
    def claims(record: Json) -> bool:
        if "sessionId" in record and ("projectHash" in record or "startTime" in record):
            return True
        return "$set" in record or (record.get("type") == "gemini" and "content" in record)

    def read(self, record: Json) -> None:
        if "$set" in record:
            # A restated history holds copies under new ids, so it gives the folder and no speech.
            for message in as_objects(as_object(record["$set"]).get("messages"))[:1]:
                self._find_folder(texts_of(message.get("content")))
            self._read_title(as_object(record["$set"]))
        elif "$patch" in record:
            self.state.pop("compacted_at", None)  # it removes the originals, after the last copy
        elif "sessionId" in record and "type" not in record:
            self._read_header(record)
            for message in as_objects(record.get("messages")):
                self._read_message(message)
            self._read_title(record)
        else:
            self._read_message(record)

    def _read_header(self, header: Json) -> None:
        name, folder = as_name(header["sessionId"]), self.path.parent
        self.state["subagent"] = header.get("kind") == "subagent"
        if self.state["subagent"] and folder.parent.name == "chats":
            name, folder = f"{folder.name}:agent-{name}", folder.parent
        self.begin(name, header.get("startTime"))
        with suppress(OSError):
            marker = folder.parent / ".project_root"
            self.work_in(marker.read_text(encoding="utf-8", errors="replace").strip())

    def _read_title(self, header: Json) -> None:
        if "summary" in header:
            self.set_time(header.get("lastUpdated"))
            self.report_title(header["summary"])

    def _find_folder(self, parts: list[str]) -> None:
        for part in parts:
            if part.lstrip().startswith(_INJECTED_OPENINGS) and (found := _WORKSPACE.search(part)):
                self.work_in(found[1].strip())

    def _read_message(self, message: Json) -> None:
        kind, parts = message.get("type"), texts_of(message.get("content"))
        self.set_time(message.get("timestamp"))
        if self._is_a_copy(parts):
            return
        from_a_tool = any("functionResponse" in part for part in as_objects(message.get("content")))
        if kind == "user" and not (from_a_tool or self.state.get("subagent")):
            self._find_folder(parts)
            self._say(message, "human", _typed(texts_of(message.get("displayContent")) or parts))
        elif kind == "gemini":
            self._say(message, "agent", "".join(parts))
            for call in as_objects(message.get("toolCalls")):
                self._read_call(message, call)

    def _is_a_copy(self, parts: list[str]) -> bool:
        """Right after a compaction's summary, the messages that it kept come again, as new."""
        now = self.at.timestamp() if self.at else None
        if parts and parts[0].startswith(_SUMMARY):
            self.state["compacted_at"] = now
        since = self.state.get("compacted_at")
        return now is not None and since is not None and 0 <= now - since < _COPYING_SECONDS

    def _say(self, message: Json, role: Role, text: str) -> None:
        if text and (id := self._new_id(message, role, text)):
            own = as_name(message.get("id"))
            # The last version wins over one that has not been handed out yet.
            if own and self.messages and self._last_said == (own, self.messages[-1].id):
                self.messages.pop()
            self._last_said = own, id
            if role == "human":
                self.hear(id, text)
            else:
                self.say(id, role, text, "subagent" if self.state.get("subagent") else "")

    def _read_call(self, message: Json, call: Json) -> None:
        if call.get("result") is None:
            return
        name, call_id = as_text(call.get("name")), as_name(call.get("id"))
        if not (id := self._new_id(message, call_id or rendered(call.get("args")), name)):
            return
        made, text = Call(call_id, name, call.get("args")), _result(call["result"])
        failed = call.get("status") == "error" or bool(_FAILED_COMMAND.search(text[-300:]))
        refused = call.get("status") == "cancelled"
        self.report_tool(id, made, Result(text, failed, refused))
        if asks_a_person(made) and not (failed or refused):
            self.hear_answers(digest(id, "answer"), answers_to(questions_in(made.arguments), text))

    def _new_id(self, message: Json, *content: str) -> str | None:
        """None if this was read a moment ago: a message is written again as its calls finish."""
        parts = (self.format, message.get("timestamp"), *content)
        if not (own := as_name(message.get("id"))):
            return self.occurrences.next_id(self.conversation(*parts), *parts)
        id, recent = digest(own, *parts), self.state.setdefault("recent", [])
        if id[:12] in recent:
            return None
        recent[:] = [*recent[1 - _REMEMBERED_IDS :], id[:12]]
        return id


def _typed(parts: list[str]) -> str:
    kept = (without_element(part, "hook_context").strip() for part in parts)
    text = "\n\n".join(part for part in kept if part and not part.startswith(_INJECTED_OPENINGS))
    return text.partition(_ATTACHED_FILES)[0]


def _result(parts: object) -> str:
    texts = texts_of(parts)
    for part in as_objects(parts):
        response = as_object(as_object(part.get("functionResponse")).get("response"))
        texts.append(rendered(response.get("output", response)))
    return "\n".join(texts)
