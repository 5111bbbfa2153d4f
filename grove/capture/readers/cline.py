"""Cline's `api_conversation_history.json`: the messages as they were sent to the model.

Nearly all that has the user's role there is a tool's result. Typed words are inside tags.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from grove.capture.readers.base import Reader, part_id
from grove.capture.readers.plain_ids import PlainIds
from grove.capture.readers.questions import answers_to, asks_a_person, questions_in
from grove.capture.readers.todos import todos_in_checklist
from grove.capture.readers.tools import Call, Result, excerpt
from grove.capture.readers.values import (
    Json,
    as_name,
    as_object,
    as_objects,
    as_text,
    text_of,
    texts_of,
)
from grove.core.redaction.text import without_element
from grove.core.turn_details import TurnKind

_ENVIRONMENT = "<environment_details>"
_FOLDER = re.compile(r"^# Current Work(?:ing|space) Directory \((.+)\) Files", re.MULTILINE)
_CALL = re.compile(r"^<([a-z]+(?:_[a-z]+)+)>(?=\s*<[a-z_]+>)", re.MULTILINE)
_ARGUMENT = re.compile(r"\s*<([a-z_]+)>(.*?)</\1>", re.DOTALL)
_RESULT = re.compile(r"\[([a-z_]++)(?: (?:for|to) .*?)?\] Result:\s*", re.DOTALL)
_TYPED = re.compile(r"^<(task|feedback|answer|user_message)>", re.MULTILINE)
# A file that a tool read may hold the same tags, so they count only after these.
_BEFORE_TYPED_WORDS = re.compile(
    r"<(?:task|feedback|answer|user_message)>|The user (?:has )?(?:provided|denied|approved)"
    r"|New (?:message|instructions) |\[TASK RESUMPTION\]"
)
_SPEECH = {"attempt_completion": "result", "plan_mode_respond": "response"}
_REFUSAL = "The user denied this operation"
_PLAN_ACCEPTED = "[The user has switched to ACT MODE"
_STILL_RUNNING = "Command is still running"
_EXIT_CODE = re.compile(r"Command [^\n]{0,60}?[Ee]xit code:? (-?\d+)")
_FAILURE = "The tool execution failed"


class ClineReader(Reader):
    """Reads one Cline task, and picks the person's words out of the model's prompts."""

    format = "cline"
    names_agent = True

    @staticmethod
    def claims(record: Json) -> bool:
        if record.get("role") != "user" or not isinstance(record.get("content"), list):
            return False
        blocks = texts_of(record["content"])
        opens_a_task = any(block.startswith("<task>\n") for block in blocks[:1])
        has_environment = any(block.startswith(_ENVIRONMENT) for block in blocks)
        return has_environment or (opens_a_task and "conversation" not in record)

    @cached_property
    def _ids(self) -> PlainIds:
        return PlainIds(self.state)

    def read(self, record: Json) -> None:
        if record.get("role") not in ("user", "assistant"):
            return
        role = "human" if record["role"] == "user" else "agent"
        content = record.get("content")
        text = text_of(content)
        self.set_time(record.get("ts"))
        self._ids.reach(role, text, self.at, record.get("ts"))
        self.state["conversation"] = f"{self.format}:{self._ids.first_message}"
        if role == "agent":
            self._read_reply(record, text)
            return
        for block in texts_of(content):
            if block.startswith(_ENVIRONMENT) and (folder := _FOLDER.search(block)):
                self.work_in(folder[1])
        answered: Counter[str] = Counter()
        for result in as_objects(content):
            if result.get("type") == "tool_result":
                held = result.get("content")
                id = self._ids.next_id("tool", as_name(result.get("tool_use_id")), text_of(held))
                self._read_blocks(id, texts_of(held), answered, in_a_result=True)
        if text:
            self._read_blocks(self._ids.next_id(role, text), texts_of(content), answered)

    def root_folder(self) -> str:
        """Cline always works from the root, and a task may be resumed in a copy of it."""
        return as_text(self.state.get("folder"))

    def calls_in(self, record: Json) -> Iterable[Call]:
        """A result names its tool and not its call, so calls are numbered by tool."""
        content = record.get("content")
        made = _written_calls(text_of(content))[1]
        for block in as_objects(content):
            if block.get("type") == "tool_use":
                made.append((as_text(block.get("name")), as_object(block.get("input"))))
        counts: Counter[str] = Counter()
        for name, arguments in made:
            counts[name] += 1
            yield Call(f"{name} {counts[name]}", name, arguments)

    def _read_reply(self, record: Json, text: str) -> None:
        calls = list(self.calls_in(record))
        said = [without_element(_written_calls(text)[0], "thinking").strip()]
        said += [as_text(call.arguments.get(_SPEECH.get(call.name))) for call in calls]
        spoken = "\n\n".join(filter(None, said))
        if text or spoken:
            self.say(self._ids.next_id("agent", text or spoken), "agent", spoken)
        self.await_results(calls)

    def _read_blocks(
        self, id: str, blocks: list[str], answered: Counter[str], in_a_result: bool = False
    ) -> None:
        first, remaining = len(self.messages), iter(enumerate(blocks, 1))
        for number, block in remaining:
            if heading := _RESULT.match(block):
                answered[heading[1]] += 1
                call = self.answered_call(f"{heading[1]} {answered[heading[1]]}")
                # In older versions the result is the block after its heading.
                body = block[heading.end() :] or next(remaining, (0, ""))[1]
                self._read_result(part_id(id, number), call, body)
            elif _BEFORE_TYPED_WORDS.match(block) and not in_a_result:
                self.hear(part_id(id, number), _typed(block))
        if len(self.messages) == first:
            self.relay(id, excerpt(without_element("\n".join(blocks), "environment_details")))
        else:
            self.messages[first] = replace(self.messages[first], id=id)

    def _read_result(self, id: str, call: Call, body: str) -> None:
        arguments = as_object(call.arguments)
        if asks_a_person(call):
            answers = answers_to(questions_in(arguments), [_typed(body)])
            self.hear_answers(id, answers)
        elif call.name in _SPEECH:
            if body.startswith(_PLAN_ACCEPTED):
                plan = as_text(arguments.get("response"))
                self.say(part_id(id, 1), "agent", plan, kind=TurnKind.PLAN, approved=True)
            self.hear(id, _typed(body))
        else:
            todos = todos_in_checklist(as_text(arguments.get("task_progress")))
            self.report_tool(id, call, _result(body), todos=todos, kind=todos and TurnKind.TODOS)
            if body.startswith(_REFUSAL):
                self.hear_refusal(part_id(id, 1), call, _typed(body))
            elif call.name == "execute_command" and body.startswith(_STILL_RUNNING):
                self.hear(part_id(id, 1), _typed(body.partition("\nThe user provided the")[2]))


def _written_calls(text: str) -> tuple[str, list[tuple[str, Json]]]:
    """Models without tool calls of their own write them as XML. Also returns the other words."""
    words, calls = [], []
    while opening := _CALL.search(text):
        body, closing, rest = text[opening.end() :].partition(f"</{opening[1]}>")
        if not closing:
            break
        arguments, position = {}, 0
        while argument := _ARGUMENT.match(body, position):
            arguments[argument[1]], position = argument[2].strip(), argument.end()
        words.append(text[: opening.start()])
        calls.append((opening[1], arguments))
        text = rest
    return "".join([*words, text]), calls


def _typed(block: str) -> str:
    opening = _TYPED.search(block)
    return block[opening.end() :].partition(f"</{opening[1]}>")[0] if opening else ""


def _result(body: str) -> Result:
    exit_code = _EXIT_CODE.match(body)
    failed = exit_code[1] != "0" if exit_code else body.startswith(_FAILURE) or None
    return Result(body, failed, refused=body.startswith(_REFUSAL))
