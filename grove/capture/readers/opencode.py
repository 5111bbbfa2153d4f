"""OpenCode's sessions, as `opencode export` writes them."""

import re
from collections import Counter

from grove.capture.readers.base import Reader
from grove.capture.readers.identity import digest
from grove.capture.readers.questions import answers_to, asks_a_person, questions_in
from grove.capture.readers.tools import Call, Result
from grove.capture.readers.values import Json, as_name, as_object, as_objects, as_text
from grove.core.turn_details import TurnKind

_UNTITLED = re.compile(r"(?:New|Child) session - \d{4}-")
_REFUSAL = re.compile(r"(?:Error: )?The user rejected permission")
_NO_QUESTIONS = {"permission": "question", "action": "deny"}
_QUOTED_ARGUMENT = re.compile(r'"((?:\\"|[^"])*+)"')  # as `opencode run` passes one on
_FEEDBACK = "with the following feedback:"


class OpenCodeReader(Reader):
    """A record is a session with its messages, or one message. Each message has parts."""

    format = "opencode"
    names_agent = True
    written_live = False

    @staticmethod
    def claims(record: Json) -> bool:
        info = as_object(record.get("info"))
        is_session = "id" in info and isinstance(record.get("messages"), list)
        is_message = "role" in info and isinstance(record.get("parts"), list)
        return is_session or is_message

    def read(self, record: Json) -> None:
        if "parts" in record:
            self._read_message(record)
            return
        session = as_object(record.get("info"))
        self._begin_session(session)
        if not (self.state["subagent"] or _UNTITLED.match(as_text(session.get("title")))):
            self.report_title(session.get("title"))
        for message in as_objects(record.get("messages")):
            self._read_message(message)

    def _begin_session(self, session: Json) -> None:
        own, parent = as_name(session.get("id")), as_name(session.get("parentID"))
        created = as_object(session.get("time")).get("created")
        self.state["subagent"] = bool(parent)
        rules = as_objects(session.get("permission"))
        # `opencode run` has nobody to ask.
        cannot_ask = any(rule.items() >= _NO_QUESTIONS.items() for rule in rules)
        self.state["headless"] = cannot_ask and not parent
        self.state.pop("first_folder", None)
        self.state.pop("folder", None)
        self.begin(f"{parent}:agent-{own}" if parent else own, created)
        self.work_in(session.get("directory"))
        self.set_time(created)

    def _read_message(self, message: Json) -> None:
        info, parts = as_object(message.get("info")), as_objects(message.get("parts"))
        if not self.state.get("conversation"):
            self.begin(info.get("sessionID"))
        self.work_in(as_object(info.get("path")).get("cwd"))
        created = as_object(info.get("time")).get("created")
        self.set_time(created)
        id = digest(self.format, info.get("id"), created)
        if info.get("role") == "assistant":
            self._read_reply(id, info, parts)
        elif info.get("role") != "user":
            self.complain("The message has no role.")
        elif not self.state.get("subagent"):
            typed = [as_text(part.get("text")) for part in parts if _is_spoken(part)]
            text = "\n\n".join(typed)
            if self.state.get("headless") and (quoted := _QUOTED_ARGUMENT.fullmatch(text)):
                text = quoted[1].replace('\\"', '"')
            self.hear(id, text)

    def _read_reply(self, message_id: str, info: Json, parts: list[Json]) -> None:
        times = as_object(info.get("time"))
        is_over = "completed" in times or "error" in info
        seen: Counter[str] = Counter()
        for part in parts:
            name = as_name(part.get("id"))
            seen[name] += 1
            id = digest(message_id, name, seen[name])
            written = as_object(part.get("time") or as_object(part.get("state")).get("time"))
            self.set_time(written.get("end") or written.get("start") or times.get("created"))
            is_streaming = "start" in written and "end" not in written and not is_over
            if part.get("type") == "tool":
                self._read_tool(id, part)
            elif _is_spoken(part) and not is_streaming:
                speaker = "subagent" if self.state.get("subagent") else ""
                kind = TurnKind.SUMMARY if info.get("summary") is True else None
                self.say(id, "agent", as_text(part.get("text")), speaker, kind=kind)

    def _read_tool(self, id: str, part: Json) -> None:
        state = as_object(part.get("state"))
        if state.get("status") not in ("completed", "error"):
            return
        call = Call(as_name(part.get("callID")), as_text(part.get("tool")), state.get("input"))
        text = as_text(state.get("output") or state.get("error"))
        metadata = as_object(state.get("metadata"))
        failed = state["status"] == "error" or bool(metadata.get("exit"))
        refused = state["status"] == "error" and bool(_REFUSAL.match(text))
        self.report_tool(id, call, Result(text, failed, refused))
        if refused:
            self.hear_refusal(digest(id, "reason"), call, text.partition(_FEEDBACK)[2])
        elif asks_a_person(call) and not failed:
            given = metadata.get("answers") or text
            self.hear_answers(digest(id, "answer"), answers_to(questions_in(call.arguments), given))


def _is_spoken(part: Json) -> bool:
    return part.get("type") == "text" and not (part.get("synthetic") or part.get("ignored"))
