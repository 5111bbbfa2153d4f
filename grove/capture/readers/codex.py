"""Codex CLI's rollouts: unwrapped, wrapped and paginated."""

import re
from collections.abc import Iterable
from datetime import timedelta

from grove.capture.readers.base import Reader, Role, identifier
from grove.capture.readers.tools import Call, parsed, rendered
from grove.capture.readers.values import (
    Json,
    as_name,
    as_object,
    as_text,
    as_time,
    inside,
    text_of,
    texts_of,
)
from grove.core.redaction.text import without_echo

_WRAPPERS = ("session_meta", "response_item", "event_msg", "turn_context", "compacted")
_CALLS = ("function_call", "custom_tool_call", "local_shell_call")
_RESULTS = ("function_call_output", "custom_tool_call_output", "local_shell_call_output")
_INJECTED_OPENINGS = (
    "<environment_context>",
    "<user_instructions>",
    "# AGENTS.md instructions",
    "<turn_aborted>",
    "<skill>",
    "<subagent_notification>",
    "<hook_prompt",
    "<user_action>",
    "<user_shell_command>",
    "Another language model started to solve this problem",
    "Warning: apply_patch was requested via",
    "Warning: The maximum number of unified exec processes",
)
_IMAGE_MARKER = re.compile(r"</?image(?: name=[^>]*)?>")
_OPENING_TAG = re.compile(r"<([A-Za-z][\w -]{0,60}?)(?: \w+=[^>]{0,500})?>")
_EDITOR_CONTEXT = ("# Context from my IDE setup", "# Files mentioned by the user")
_EDITOR_REQUEST = "## My request for Codex:"
_SHORTEST_UNIQUE_ID = 16


class CodexReader(Reader):
    format = "codex"

    @staticmethod
    def claims(record: Json) -> bool:
        wrapped = record.get("type") in _WRAPPERS and "payload" in record
        return wrapped or record.get("record_type") == "state" or _is_bare_header(record)

    def read(self, record: Json) -> None:
        kind, payload = record.get("type"), as_object(record.get("payload"))
        if kind == "session_meta":
            self._read_header(payload, record.get("timestamp"))
        elif _is_bare_header(record):
            self._read_header(record, None)
        elif kind == "turn_context":
            self._enter_turn(payload)
            self.work_in(payload.get("cwd"))
        elif kind == "event_msg":
            self._read_event(record, payload)
        elif kind == "response_item" or "payload" not in record:
            self._read_item(record, _item(record))

    def calls_in(self, record: Json) -> Iterable[Call]:
        item = _item(record)
        name = as_text(item.get("name")) or "shell"
        if namespace := as_text(item.get("namespace")):
            name = f"{namespace.removesuffix('__')}__{name}"
        arguments = parsed(item.get("arguments") or item.get("input") or item.get("action"))
        return [Call(as_name(item.get("call_id")), name, arguments)]

    def _read_header(self, header: Json, written: object) -> None:
        """The first header is the file's own. Later ones come with the history of a fork."""
        self.state["lineage"] = identifier(header.get("id"))
        if "subagent" in self.state:
            return
        own, spawn = as_name(header.get("id")), as_object(header.get("source")).get("subagent")
        parent = as_object(as_object(spawn).get("thread_spawn")).get("parent_thread_id")
        parent = as_name(parent or header.get("parent_thread_id") or header.get("forked_from_id"))
        self.state["subagent"] = spawn is not None
        name = f"{parent}:agent-{own}" if spawn is not None and parent else own
        self.begin(name, header.get("timestamp") or written)
        self.work_in(header.get("cwd"))
        self.set_remote(as_object(header.get("git")).get("repository_url"))

    def _enter_turn(self, payload: Json) -> None:
        if turn := as_name(payload.get("turn_id")):
            self.occurrences.enter(turn)
            self.state["turn"] = "global" if len(turn) >= _SHORTEST_UNIQUE_ID else "local"

    def _read_event(self, record: Json, event: Json) -> None:
        kind, item = event.get("type"), as_object(event.get("item"))
        if kind == "task_started":
            self._enter_turn(event)
            began = as_time(event.get("started_at"), self.zone)
            self.state["turn_began"] = began and began.isoformat()
        elif kind == "user_message" or item.get("type") == "UserMessage":
            # Codex wraps what it injects in a tag, so only an event shows that a person typed one.
            text = _typed(text_of(event.get("message") or item.get("content")))
            if _is_one_element(text):
                self._set_time(record)
                self._say("human", text)

    def _read_item(self, record: Json, item: Json) -> None:
        kind = item.get("type")
        if kind in _CALLS:
            self.await_results(self.calls_in(record))
        elif kind in _RESULTS:
            self._set_time(record)
            self._read_result(as_name(item.get("call_id")), item.get("output"))
        elif kind == "message" and item.get("role") in ("user", "assistant"):
            self._set_time(record)
            if not isinstance(item.get("content"), str | list):
                self.complain("The message has no content.")
            elif item["role"] == "assistant":
                self._say("agent", text_of(item["content"]))
            else:
                self._read_user(texts_of(item["content"]), has_events="payload" in record)

    def _read_user(self, blocks: list[str], has_events: bool) -> None:
        for block in map(str.lstrip, blocks):
            if block.startswith("<environment_context>"):
                self.work_in(inside(block, "cwd"))
            elif block.startswith("<user_shell_command>"):
                call = Call("", "shell", inside(block, "command"))
                self.report_tool(self._id("shell", block), call, inside(block, "result") or block)
        typed = [t for t in map(_typed, blocks) if t and not (has_events and _is_one_element(t))]
        self._say("human", "\n\n".join(typed))

    def _read_result(self, call_id: str, output: object) -> None:
        call, fields = self.answered_call(call_id), as_object(parsed(output))
        wrapped = fields.get("output") if "metadata" in fields else fields.get("content")
        text = text_of(wrapped) or text_of(output) or rendered(fields)
        self.report_tool(self._id("tool", call_id, text), call, text)
        if call.name == "request_user_input":
            answers = as_object(fields.get("answers")).values()
            self._say("human", "\n".join(rendered(as_object(a).get("answers")) for a in answers))

    def _say(self, role: Role, text: str) -> None:
        subagent = self.state.get("subagent")
        if text and not (subagent and role == "human"):
            self.say(self._id(role, text), role, text, "subagent" if subagent else "")

    def _id(self, *content: object) -> str:
        """A fork keeps the turn ids of the history that it copies, so those turns keep theirs."""
        scopes = {"global": "", "local": self.state.get("lineage")}
        scope = scopes.get(self.state.get("turn", ""), self.conversation(*content, self.at))
        return self.occurrences.next_id(self.format, scope, *content)

    def _set_time(self, record: Json) -> None:
        """A fork stamps what it copies with its own time. The turn's start is nearer the truth."""
        self.set_time(record.get("timestamp"))
        began = as_time(self.state.get("turn_began"), self.zone)
        started = as_time(self.state.get("started"), self.zone)
        if began and started and started - began > timedelta(seconds=1):
            self.at = began + timedelta(microseconds=self._record.line)


def _is_bare_header(record: Json) -> bool:
    if "id" not in record or "timestamp" not in record or "role" in record or "type" in record:
        return False
    return "instructions" in record or "git" in record or len(record) == 2


def _item(record: Json) -> Json:
    return as_object(record.get("payload", record))


def _typed(block: str) -> str:
    block = without_echo(block).strip()
    if block.startswith(_INJECTED_OPENINGS) or _IMAGE_MARKER.fullmatch(block):
        return ""
    if block.startswith(_EDITOR_CONTEXT) and _EDITOR_REQUEST in block:
        return block.rpartition(_EDITOR_REQUEST)[2].strip()
    return block


def _is_one_element(text: str) -> bool:
    tag = _OPENING_TAG.match(text)
    return bool(tag and text.endswith(f"</{tag[1]}>"))
