"""Codex CLI's rollouts: unwrapped, wrapped and paginated."""

import json
import re
from collections.abc import Iterable
from datetime import timedelta

from grove.capture.readers.base import Reader, identifier
from grove.capture.readers.codex_tools import result_of, scripted_call, still_running
from grove.capture.readers.identity import digest
from grove.capture.readers.questions import answers_to, asks_a_person, questions_in
from grove.capture.readers.tools import Call, Result, call_key, calls_grove, parsed, rendered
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
from grove.core.turn_details import TurnKind

_WRAPPERS = ("session_meta", "response_item", "event_msg", "turn_context", "compacted")
_CALLS = ("function_call", "custom_tool_call", "local_shell_call")
_RESULTS = ("function_call_output", "custom_tool_call_output", "local_shell_call_output")
_SUMMARY_OPENING = "Another language model started to solve this problem"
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
    _SUMMARY_OPENING,
    "Warning: apply_patch was requested via",
    "Warning: The maximum number of unified exec processes",
)
_IMAGE_MARKER = re.compile(r"</?image(?: name=[^>]*)?>")
_OPENING_TAG = re.compile(r"<([A-Za-z][\w -]{0,60}?)(?: \w+=[^>]{0,500})?>")
_EDITOR_CONTEXT = ("# Context from my IDE setup", "# Files mentioned by the user")
_EDITOR_REQUEST = "## My request for Codex:"
_QUESTION_REPLY = "send_user_message_question_reply"
_PLAN = "proposed_plan"
_PLAN_ACCEPTED = "Implement the plan."
_PLAN_HANDED_OVER = re.compile(
    r"PLEASE IMPLEMENT THIS PLAN:|A previous agent produced the plan below[^\n]*"
)
_SHORTEST_UNIQUE_ID = 16
_MOST_RUNNING = 16


class CodexReader(Reader):
    """Reads a Codex rollout, in any of its forms."""

    format = "codex"
    names_agent = True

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
        elif kind == "compacted":
            self._read_summary(record, as_text(payload.get("message")))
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
        self.set_branch(as_object(header.get("git")).get("branch"))
        self.state["headless"] = header.get("source") == "exec"

    def _read_summary(self, record: Json, text: str) -> None:
        self._set_time(record)
        summary = text.partition("\n")[2] if text.startswith(_SUMMARY_OPENING) else text
        self.say(digest(self.format, "summary", text), "agent", summary, kind=TurnKind.SUMMARY)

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
            self._set_time(record)
            if _is_question_reply(text):
                self._read_question_reply(text, "event")
            elif _is_one_element(text):
                self._read_prompt(text)
        elif kind == "thread_name_updated":
            self._set_time(record)
            self.report_title(event.get("thread_name"))

    def _read_item(self, record: Json, item: Json) -> None:
        kind = item.get("type")
        if kind in _CALLS:
            self.await_results(self.calls_in(record))
            if "create_goal" in f"{item.get('name')} {item.get('input')}":
                self.state["own_goal"] = self.place
            if as_text(item.get("name")).startswith("request_user_input"):
                self.state["asked"] = [self.place, call_key(as_name(item.get("call_id")))]
        elif kind in _RESULTS and item.get("name") == "goal_objective":
            self._set_time(record)
            self._read_goal(text_of(item.get("output")))
        elif as_object(record.get("metadata")).get("compaction_output"):
            return  # the `compacted` record that follows holds the same summary
        elif kind in _RESULTS:
            self._set_time(record)
            self._read_result(as_name(item.get("call_id")), item.get("output"))
        elif kind == "message" and item.get("role") in ("user", "assistant"):
            self._set_time(record)
            if not isinstance(item.get("content"), str | list):
                self.complain("The message has no content.")
            elif item["role"] == "assistant":
                self._read_reply(text_of(item["content"]))
            else:
                self._read_user(texts_of(item["content"]), has_events="payload" in record)

    def _read_user(self, blocks: list[str], has_events: bool) -> None:
        for block in map(str.lstrip, blocks):
            if block.startswith("<environment_context>"):
                self.work_in(inside(block, "cwd"))
            elif block.startswith("<user_shell_command>"):
                call = Call("", "shell", inside(block, "command"))
                self.report_tool(self._id("shell", block), call, inside(block, "result") or block)
        typed = []
        for text in filter(None, map(_typed, blocks)):
            if _is_question_reply(text):
                self._read_question_reply(text, "item")
            elif not (has_events and _is_one_element(text)):
                typed.append(text)
        self._read_prompt("\n\n".join(typed))

    def _read_prompt(self, text: str) -> None:
        if not text or self.state.get("subagent"):
            return
        id, plan_place = self._id("human", text), self.state.pop("plan", None)
        if opening := _PLAN_HANDED_OVER.match(text):
            self.say(id, "agent", text[opening.end() :], kind=TurnKind.PLAN, approved=True)
            return
        self.hear(id, text)
        if plan_place and text == _PLAN_ACCEPTED:
            plan = inside(text_of(_item(self.record_at(plan_place)).get("content")), _PLAN)
            self.say(digest(id, "plan"), "agent", plan, kind=TurnKind.PLAN, approved=True)

    def _read_goal(self, objective: str) -> None:
        """What was typed after /goal is logged as a tool's result, again in each turn it drives."""
        earlier, self.state["goal"] = self.state.get("goal"), digest(objective)
        if not objective or earlier == self.state["goal"] or self.state.get("subagent"):
            return
        own = self.state.get("own_goal")  # the agent can set a goal for itself too
        opening = re.split(r"""[\n"'\\]""", objective, maxsplit=1)[0]  # before any escape
        if not (own and opening in rendered(_item(self.record_at(own)))):
            id = self._id("human", "goal", objective)
            self.hear(id, f"/goal {objective}", kind=TurnKind.COMMAND)

    def _read_question_reply(self, text: str, written_as: str) -> None:
        """Most versions write it twice, as an item and as an event."""
        earlier = self.state.pop("reply", None)
        is_a_copy = earlier and earlier[0] == digest(text) and earlier[1] != written_as
        if is_a_copy or self.state.get("subagent"):
            return
        self.state["reply"] = [digest(text), written_as]
        asked = self.state.get("asked")
        questions = questions_in(self.call_at(*asked).arguments if asked else None)
        id, body = self._id("human", text), inside(text, _QUESTION_REPLY)
        if body.startswith("<"):
            body = json.dumps({name: inside(body, name) for name in ("question", "answer")})
        if answers := answers_to(questions, body):
            self.hear_answers(id, answers)
        else:
            self.relay(id, text)

    def _read_reply(self, text: str) -> None:
        if not text:
            return
        proposes = f"<{_PLAN}>" in text and f"</{_PLAN}>" in text
        if proposes:
            self.state["plan"] = self.place
        speaker = "subagent" if self.state.get("subagent") else ""
        self.say(self._id("agent", text), "agent", text, speaker, kind=proposes and TurnKind.PLAN)

    def _read_result(self, call_id: str, output: object) -> None:
        call, result = self.answered_call(call_id), result_of(output)
        id = self._id("tool", call_id, result.text)
        scripted = scripted_call(call)
        if scripted and calls_grove(call):
            # The script's other work is kept. Grove's answers go with the tags round them.
            self.report_tool(id, scripted, result)
        else:
            self.report_tool(id, call, result, scripted or self._polled(call, result))
        if not asks_a_person(call) or self.state.get("subagent"):
            return
        given = as_object(as_object(parsed(output)).get("answers"))
        if words := "\n".join(rendered(as_object(a).get("answers")) for a in given.values()):
            answers = answers_to(questions_in(call.arguments), given)
            self.hear_answers(self._id("human", words), answers)

    def _polled(self, call: Call, result: Result) -> Call | None:
        """A slow command ends in the result of a later call, which only gives its number."""
        running = self.state.setdefault("running", {})
        number = still_running(result)
        if call.name != "write_stdin":
            if number and call.place:
                running[number] = [list(call.place), call.key]
            if len(running) > _MOST_RUNNING:
                del running[min(running, key=running.get)]
            return None
        polled = as_name(as_object(call.arguments).get("session_id"))
        started = running.get(polled) if number else running.pop(polled, None)
        return self.call_at(*started) if started else None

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


def _is_question_reply(text: str) -> bool:
    return text.startswith(f"<{_QUESTION_REPLY}>") and text.endswith(f"</{_QUESTION_REPLY}>")
