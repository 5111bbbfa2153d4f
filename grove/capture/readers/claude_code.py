"""Claude Code's session logs, and those of its subagents."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from grove.capture.readers import claude_text
from grove.capture.readers.base import Reader, identifier, part_id
from grove.capture.readers.claude_progress import echoed_line, has_its_own_log, leaves_a_mark
from grove.capture.readers.claude_queue import Delivery, MessageQueue
from grove.capture.readers.claude_tasks import TaskList
from grove.capture.readers.identity import digest
from grove.capture.readers.prompts import is_canned, split_prompt
from grove.capture.readers.questions import answers_to, asks_a_person, questions_in
from grove.capture.readers.shell import pull_request_urls
from grove.capture.readers.tools import UNKNOWN_CALL, Call, Result, call_key, calls_grove
from grove.capture.readers.values import (
    Json,
    as_list,
    as_name,
    as_object,
    as_objects,
    as_text,
    inside,
    text_of,
)
from grove.core.redaction.text import valid_unicode, without_element
from grove.core.turn_details import TurnKind

_OWN_FIELDS = frozenset({"parentUuid", "leafUuid", "sessionId"})
_OWN_TYPES = ("file-history-snapshot",)
_NOT_A_PERSON = ("isMeta", "isCompactSummary", "isSidechain", "isVisibleInTranscriptOnly")
_TITLE_FIELDS = {"ai-title": "aiTitle", "custom-title": "customTitle"}
_NOTES = frozenset({*_TITLE_FIELDS, "queue-operation", "pr-link"})
_SHELL_ESCAPE = "shell escape"
_TOOL_LOADED = "Tool loaded."
_RECENT_LINES = 8
_MOST_EARLY_NOTES = 50
_LONGEST_TIME = 64


class ClaudeCodeReader(Reader):
    """Reads Claude Code's lines, and tells what a person typed from what was put in their name."""

    format = "claude-code"
    names_agent = True

    @staticmethod
    def claims(record: Json) -> bool:
        if record.get("type") in ("user", "assistant"):
            return isinstance(record.get("message"), dict)
        if record.get("type") in _OWN_TYPES:
            return True
        return "type" in record and "role" not in record and not _OWN_FIELDS.isdisjoint(record)

    @cached_property
    def _queue(self) -> MessageQueue:
        return MessageQueue(self.state)

    @cached_property
    def _tasks(self) -> TaskList:
        return TaskList(self.state, self.call_at)

    def read(self, record: Json) -> None:
        kind = as_text(record.get("type"))
        if uuid := _short(record.get("uuid")):
            self.state["recent"] = [*self.state.get("recent", ())[1 - _RECENT_LINES :], uuid]
        if kind == "attachment":
            self._read_attachment(record, as_object(record.get("attachment")))
        elif kind in ("user", "assistant"):
            content = _content(record)
            if not isinstance(content, str | list):
                self.complain(f"The {kind} line has no message.content.")
                return
            self._locate(record)
            (self._read_user if kind == "user" else self._read_reply)(record, content)
        elif kind == "summary" and _short(record.get("leafUuid")) in self.state.get("recent", ()):
            # A log also holds the summaries of other conversations.
            self.set_time(self.state.get("time"))
            self.report_title(record.get("summary"))
        elif kind in _NOTES:
            self._read_note(record, kind)
        elif kind == "progress" and (line := echoed_line(record)):
            self._read_echo(line)

    def calls_in(self, record: Json) -> Iterable[Call]:
        if record.get("type") == "progress":
            record = echoed_line(record)
        content = _content(record)
        if record.get("type") == "user":
            return [Call(_SHELL_ESCAPE, "shell", inside(text_of(content), "bash-input"))]
        return [
            Call(as_name(block.get("id")), as_text(block.get("name")), block.get("input"))
            for block in as_objects(content)
            if block.get("type") == "tool_use"
        ]

    def may_take_back(self) -> bool:
        waiting = self._queue.waiting()
        return bool(waiting) and any(message.id in waiting for message in self.messages)

    def _locate(self, record: Json) -> None:
        if session := as_name(record.get("sessionId")):
            agent = record.get("isSidechain") and as_name(record.get("agentId"))
            conversation = identifier(f"{session}:agent-{agent}" if agent else session)
            self.state["conversation"] = conversation
            if self.state.get("session") != identifier(session):
                self.state["session"] = identifier(session)
                self.state.pop("first_folder", None)
                self.state.pop("folder", None)
        self.work_in(record.get("cwd"))
        self.set_branch(record.get("gitBranch"))
        self.state["headless"] = record.get("entrypoint") == "sdk-cli"
        self.state["time"] = identifier(record.get("timestamp"))[:_LONGEST_TIME]
        self._read_early_notes()
        self.set_time(record.get("timestamp"))

    def _id(self, record: Json, part: str, text: str) -> str:
        """A fork copies lines under a new session id, so the uuid stands alone."""
        if uuid := as_name(record.get("uuid")):
            return digest(self.format, uuid, part)
        return self.occurrences.next_id(self.conversation(text, self.at), part, text, self.at)

    def _read_note(self, record: Json, kind: str) -> None:
        """These lines name no folder, so those that open a log wait for one that does."""
        if "session" not in self.state and "time" not in self.state:
            early = self.state.setdefault("early", [])
            if len(early) < _MOST_EARLY_NOTES:
                early.append([self.place, self._record.line])
            return
        self.set_time(record.get("timestamp") or self.state.get("time"))
        if kind == "queue-operation":
            self._read_queue_operation(record)
        elif kind == "pr-link":
            self._read_pull_request(as_text(record.get("prUrl")))
        else:
            self.report_title(record.get(_TITLE_FIELDS[kind]))

    def _read_echo(self, line: Json) -> None:
        if line.get("type") == "assistant":
            calls = list(filter(leaves_a_mark, self.calls_in(line)))
            if calls and not has_its_own_log(line, self.path):
                self.await_results(calls)
            return
        for block in as_objects(_content(line)):
            if call_key(as_name(block.get("tool_use_id"))) in self._places:
                self._read_echoed_result(line, block)

    def _read_echoed_result(self, line: Json, block: Json) -> None:
        """It is a turn of the subagent's conversation, and the next lines are the parent's."""
        parent = self.state.get("conversation")
        self._locate(line)
        self._read_result(line, block)
        self.state["conversation"] = parent

    def _read_early_notes(self) -> None:
        current = self._record
        for place, line in self.state.pop("early", ()):
            self._record = current._replace(line=line)
            self.read(self.record_at(place))
        self._record = current

    def _read_pull_request(self, url: str) -> None:
        id = digest(self.format, self.state.get("conversation"), "pull request", url)
        if (urls := pull_request_urls(url)) and self.state.get("pull_request") != id:
            self.state["pull_request"] = id
            self.say(id, "tool", f"Pull request {urls[0]}", "pull request", pull_requests=urls)

    def _read_queue_operation(self, record: Json) -> None:
        """In some versions this is the only trace of what was typed while the agent worked."""
        if record.get("operation") != "enqueue":
            self._queue.note(record.get("operation"))
            return
        text = claude_text.without_injections(record.get("content"))
        only_a_command = claude_text.is_slash_command(text) and len(text.split()) == 1
        typed = split_prompt(text).typed
        if only_a_command or not typed or not _from_a_person(record):
            return
        id = digest(self.format, "queued", record.get("timestamp") or self._record.line, text)
        earlier = self._queue.requeue(typed)
        if earlier.whole and len(earlier.ids) == 1:
            id = earlier.ids[0]
        else:
            self._hear_again(id, text, earlier)
        self._queue.add(id, typed)

    def _read_attachment(self, record: Json, attachment: Json) -> None:
        if (attachment.get("type"), attachment.get("commandMode")) != ("queued_command", "prompt"):
            return
        self._locate(record)
        from_a_person = _from_a_person(record) and _from_a_person(attachment)
        self._read_prompt(record, attachment.get("prompt"), from_a_person)

    def _read_reply(self, record: Json, content: object) -> None:
        if record["message"].get("model") == "<synthetic>" or record.get("isApiErrorMessage"):
            return
        self._queue.note_reply()
        if text := text_of(content):
            speaker = "subagent" if record.get("isSidechain") else ""
            self.say(self._id(record, "agent", text), "agent", text, speaker)
        self.await_results(self.calls_in(record))

    def _read_user(self, record: Json, content: object) -> None:
        results = [block for block in as_objects(content) if block.get("type") == "tool_result"]
        for result in results:
            self._read_result(record, result)
        text = text_of(content)
        # Words beside a result are what the person typed on allowing the call.
        if record.get("isSidechain") or (results and text in ("", _TOOL_LOADED)):
            return
        if record.get("isCompactSummary") or text.startswith(claude_text.SUMMARY_OPENING):
            summary = claude_text.summary_in(text)
            self.say(self._id(record, "summary", text), "agent", summary, kind=TurnKind.SUMMARY)
        elif not _from_a_person(record):
            self._read_prompt(record, content, from_a_person=False)
        elif text.startswith("<bash-input>"):
            self._read_shell_escape(record)
        elif text.startswith(("<bash-stdout>", "<bash-stderr>")):
            output = f"{inside(text, 'bash-stdout')}\n{inside(text, 'bash-stderr')}"
            call = self.answered_call(_SHELL_ESCAPE)
            self.report_tool(self._id(record, "tool", output), call, output)
        else:
            self._read_prompt(record, content, from_a_person=True)

    def _read_shell_escape(self, record: Json) -> None:
        (call,) = self.calls_in(record)
        self.await_results([call])
        if not calls_grove(call):
            text = f"!{call.arguments}"
            self.say(self._id(record, "human", text), "human", text, kind=TurnKind.COMMAND)

    def _read_prompt(self, record: Json, content: object, from_a_person: bool) -> None:
        if not (text := claude_text.without_injections(content)):
            return
        delivery = self._queue.deliver(split_prompt(text).typed, record["type"] == "attachment")
        if not from_a_person:
            # A scheduled prompt goes through the queue too, and only its delivery shows that.
            self._take_back(delivery)
            if delivery.whole:
                for id in delivery.ids[:1]:
                    self.relay(id, text)
            return
        id = self._id(record, "human", text)
        if approved := claude_text.approved_plan(text, as_text(record.get("planContent"))):
            plan, feedback = approved
            self.say(id, "agent", plan, kind=TurnKind.PLAN, approved=True)
            self.hear(part_id(id, 1), feedback)
        elif record.get("promptSource") == "system":
            self._take_back(delivery)
            self.relay(id, text)
        else:
            self._hear_again(id, text, delivery)

    def _hear_again(self, id: str, text: str, delivery: Delivery) -> None:
        """Takes the place of the queued messages that it holds, unless they are stored by now."""
        held = {message.id for message in self.messages}
        if delivery.ids and delivery.whole and held.isdisjoint(delivery.ids):
            return
        self._take_back(delivery)
        first = len(self.messages)
        self.hear(id, text, kind=claude_text.is_slash_command(text) and TurnKind.COMMAND)
        if delivery.ids and delivery.whole:
            # A reading that ended between the two lines has stored the first.
            heard = self.messages[first:]
            self.messages[first:] = [replace(part, repeats=delivery.ids) for part in heard]

    def _take_back(self, delivery: Delivery) -> None:
        if delivery.ids:
            lines = {message.line for message in self.messages if message.id in delivery.ids}
            self.messages[:] = [message for message in self.messages if message.line not in lines]

    def _read_result(self, record: Json, block: Json) -> None:
        call_id = as_name(block.get("tool_use_id"))
        call = self.answered_call(call_id)
        text = without_element(text_of(block.get("content")), "system-reminder")
        id, result = self._id(record, f"tool {call_id}", text), _result(record, block, text)
        if call.name == "ExitPlanMode" and (plan := _plan(record, call)):
            approved = not (block.get("is_error") or record.get("isSidechain"))
            self.say(id, "agent", plan, kind=TurnKind.PLAN, approved=approved)
        elif not block.get("is_error") and (todos := self._tasks.after(call, text)) is not None:
            self.report_tool(id, call, result, kind=TurnKind.TODOS, todos=todos)
        else:
            self.report_tool(id, call, result)
        if record.get("isSidechain"):
            return
        if result.refused:
            self._read_refusal(record, call_id, call, claude_text.reason_given(text))
        elif not block.get("is_error") and (asks_a_person(call) or call is UNKNOWN_CALL):
            self._read_answers(record, call_id, call, text)

    def _read_refusal(self, record: Json, call_id: str, call: Call, reason: str) -> None:
        if not reason:
            return
        id = self._id(record, f"reason {call_id}", reason)
        if not is_canned(reason):
            self.hear_refusal(id, call, reason)
            return
        self.relay(id, reason)
        given = claude_text.answers_before_leaving(reason)
        self.hear_answers(digest(id, "answers"), answers_to(questions_in(call.arguments), given))

    def _read_answers(self, record: Json, call_id: str, call: Call, text: str) -> None:
        outcome = as_object(record.get("toolUseResult"))
        given = outcome.get("answers")
        if not given and (call is UNKNOWN_CALL or given is not None):
            return
        questions = questions_in(call.arguments or outcome)
        answers = answers_to(questions, {"answers": given} if given else text)
        annotations = as_object(outcome.get("annotations"))
        notes = {asked: as_object(note).get("notes") for asked, note in annotations.items()}
        answers += [note for note in answers_to(questions, notes) if note not in answers]
        words = "\n".join(answer.text for answer in answers)
        id = self._id(record, f"answer {call_id}", words)
        self.hear_answers(id, answers)
        if given and not answers:
            self.relay(id, text)


def _short(uuid: object) -> str:
    return valid_unicode(as_name(uuid)[-12:])


def _content(record: Json) -> object:
    return as_object(record.get("message")).get("content")


def _from_a_person(record: Json) -> bool:
    kind = as_object(record.get("origin")).get("kind", "human")
    return kind == "human" and not any(record.get(flag) for flag in _NOT_A_PERSON)


def _result(record: Json, block: Json, text: str) -> Result:
    if block.get("is_error"):
        refused = claude_text.is_refusal(text) or text.startswith("[Request interrupted by user")
        return Result(text, failed=True, refused=refused)
    outcome = as_object(record.get("toolUseResult"))
    hunks = as_objects(outcome.get("structuredPatch"))
    diff = tuple("\n".join(map(as_text, as_list(hunk.get("lines")))) for hunk in hunks)
    return Result(text, failed=None if outcome.get("backgroundTaskId") else False, diff=diff)


def _plan(record: Json, call: Call) -> str:
    """The result has the plan as the person may have edited it."""
    edited = as_object(record.get("toolUseResult")).get("plan")
    return as_text(edited or as_object(call.arguments).get("plan"))
