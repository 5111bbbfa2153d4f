"""What the hook answers to each event. All the agents send, and take, the same shapes."""

import time
from functools import cached_property
from pathlib import Path
from typing import Any

from grove.hook.caller import CallingAgent
from grove.hook.config import Config
from grove.hook.conversation import HookState, folder_of
from grove.hook.daemon import Daemon
from grove.local.places import place_of

Reply = dict[str, Any] | None

RECALL = {"strict": True, "limit": 10, "max_tokens": 600}
_PROMPT_END = 4_000  # characters from each end of a long prompt
_PROMPTS_WITHOUT_A_LOG = 5  # what stands for a piece of work when there is no log to read
# Any other may be a remote service, which must not be sent the person's memory.
_GEMINIS_OWN_SUBAGENTS = ("generalist", "codebase_investigator")
# An agent sends these to itself, through the same event as a person's prompt.
_NOTIFICATIONS = (
    "<task-notification>",
    "<bash-notification>",
    "<agent-notification>",
    "<teammate-message",
    "<subagent_notification>",
    "<hook_prompt",
)


def respond(home: Path, event: dict[str, Any]) -> Reply:
    """What to print, if anything. An event that Grove has no part in gets None."""
    answer = _ANSWERS.get(event["hook_event_name"])
    return answer(HookEvent(home, event)) if answer else None


class HookEvent:
    """One event, and what has been gathered to answer it."""

    def __init__(self, home: Path, event: dict[str, Any]) -> None:
        self.event = event
        self.config = Config(home)
        self.agent = CallingAgent(event)
        self.folder = folder_of(event)
        self.conversation = HookState.of(home, event)
        self.notice = ""  # for the person
        self._texts: list[str] = []

    @cached_property
    def daemon(self) -> Daemon:
        return Daemon(self.config)

    @property
    def project(self) -> str:
        """A daemon elsewhere cannot look into the folder, so it is told the remote."""
        place = place_of(str(self.folder), None, self.config.host) if self.config.url else None
        return place.locator if place else str(self.folder)

    def give(self, answer: dict[str, Any]) -> None:
        self.conversation.saw(answer.get("seen") or answer["shown"])
        self.conversation.told_of_outage = False
        if answer["text"]:
            self._texts.append(answer["text"])

    def reply(self) -> Reply:
        """The state is saved last, so what an error cut off is not counted as shown."""
        self.conversation.save()
        if not self._texts:
            return None
        context = "\n".join(self._texts)
        output = {"hookEventName": self.event["hook_event_name"], "additionalContext": context}
        reply: dict[str, Any] = {"hookSpecificOutput": output}
        if self.notice and not self.agent.is_headless:
            reply["systemMessage"] = self.notice
        return reply


def _start(hook: HookEvent) -> Reply:
    conversation, source = hook.conversation, hook.event.get("source")
    if source == "compact":
        conversation.compacted()
    elif source != "resume":
        conversation.briefed = False
    conversation.owe_a_brief()
    conversation.save()
    conversation.prune_others()
    if hook.agent.is_gemini:
        # Gemini CLI puts this context before the first prompt, and drops both when it resumes.
        return None
    _brief(hook)
    return hook.reply()


def _start_subagent(hook: HookEvent) -> Reply:
    hook.conversation.briefed = False
    _brief(hook)
    hook.notice = ""
    return hook.reply()


def _before_delegating(hook: HookEvent) -> Reply:
    """Gemini CLI has no event for a subagent, so the brief is added to what it is asked."""
    given = hook.event.get("tool_input") or {}
    if given.get("agent_name") not in _GEMINIS_OWN_SUBAGENTS:
        return None
    if not (reply := _start_subagent(hook)):
        return None
    prompt = f"{given['prompt']}\n\n{reply['hookSpecificOutput']['additionalContext']}"
    output = {"hookEventName": "BeforeTool", "tool_input": given | {"prompt": prompt}}
    return {"hookSpecificOutput": output}


def _compacted(hook: HookEvent) -> Reply:
    hook.conversation.compacted()
    return hook.reply()


def _brief(hook: HookEvent) -> None:
    from grove.hook.briefing import fetch_brief

    conversation = hook.conversation
    brief = fetch_brief(hook.daemon, hook.project, hook.folder, conversation)
    hook.give(brief)
    conversation.tries_for_a_brief = 0
    if count := len(brief["shown"]):
        conversation.briefed = True
        items = "1 item" if count == 1 else f"{count} items"
        hook.notice = f"Grove briefed this conversation with {items}. `grove resume` shows them."


def _prompt(hook: HookEvent) -> Reply:
    conversation, prompt = hook.conversation, hook.event["prompt"]
    if prompt.lstrip().startswith(_NOTIFICATIONS):
        return None
    conversation.prompts += 1
    conversation.prompted_at = time.time()
    if hook.agent.is_gemini and hook.agent.log.is_file():
        _notice_compaction(conversation, hook.agent.log)
    if conversation.tries_for_a_brief and hook.daemon:  # with no daemon, no try is spent
        conversation.tries_for_a_brief -= 1
        conversation.save()
        _brief(hook)
    _recall(hook, prompt)
    return hook.reply()


def _notice_compaction(conversation: HookState, log: Path) -> None:
    from grove.hook.snapshots import latest_snapshot

    snapshot, conversation.log_offset = latest_snapshot(log, conversation.log_offset)
    if snapshot and snapshot != conversation.snapshot:
        conversation.snapshot = snapshot
        conversation.compacted()


def _recall(hook: HookEvent, prompt: str) -> None:
    conversation = hook.conversation
    if len(prompt) > 2 * _PROMPT_END:
        prompt = f"{prompt[:_PROMPT_END]}\n{prompt[-_PROMPT_END:]}"
    request = {
        "query": prompt,
        "project": hook.project,
        "exclude": conversation.shown,
        "exclude_conversation": conversation.id,
        "compacted_at": conversation.compacted_at,
    }
    found = hook.daemon.call("POST", "/v1/recall", request | RECALL)
    hook.give(found if found["shown"] else {"text": "", "shown": []})


def _before_edit(hook: HookEvent) -> Reply:
    """It only adds context: whether the tool may run is never Grove's to say."""
    from grove.hook.tool_calls import files_to_edit, for_a_daemon_elsewhere

    files = files_to_edit(hook.event, hook.folder)
    paths = list(map(str, files))
    if hook.config.url:
        paths = for_a_daemon_elsewhere(files, hook.project, hook.config.host)
    return _hint(hook, "/v1/hints/edit", {"paths": paths}) if paths else None


def _after_failure(hook: HookEvent) -> Reply:
    from grove.hook.tool_calls import failure_in

    failure = failure_in(hook.event)
    return _hint(hook, "/v1/hints/failure", failure) if failure else None


def _hint(hook: HookEvent, route: str, about: dict[str, Any]) -> Reply:
    conversation = hook.conversation
    request = {
        "project": hook.project,
        "exclude": conversation.shown,
        "conversation": conversation.id[:500],
        "compacted_at": conversation.compacted_at,
    }
    hint = hook.daemon.call("POST", route, request | about)
    if not hint["text"]:
        return None
    hook.give(hint)
    return hook.reply()


def _remind(hook: HookEvent) -> Reply:
    conversation, log = hook.conversation, hook.agent.log
    # In a headless run, the answer to a reminder would take the place of the run's output.
    if hook.event.get("stop_hook_active") or hook.agent.is_headless or not hook.config.reminds:
        return None
    daemon = hook.daemon
    if log.is_file():
        is_due, since = _has_ended_unsaved_work(conversation, log), conversation.prompted_at
    else:
        is_due = conversation.prompts >= _PROMPTS_WITHOUT_A_LOG * (1 + 3 * conversation.reminders)
        since = conversation.started_at
    text = ""
    if is_due:
        request = {
            "project": hook.project,
            "conversation": conversation.id[:500],
            "seconds": max(time.time() - since, 0) if since else 0,
        }
        text = daemon.call("GET", "/v1/reminder", request)["text"]
        conversation.reminders += 1
        conversation.effort = 0
    if hook.agent.takes_context_at_stop:
        hook.give({"text": text, "shown": []})
        return hook.reply()
    conversation.save()
    # `block` means: go on, and read the reason.
    return {"decision": "block", "reason": text} if text else None


def _has_ended_unsaved_work(conversation: HookState, log: Path) -> bool:
    from grove.hook.effort import is_a_natural_end, work_in

    work = work_in(log, conversation.log_offset)
    conversation.log_offset = work.offset
    conversation.effort = 0 if work.directed else conversation.effort + work.effort
    return is_a_natural_end(work, conversation.effort, conversation.reminders)


_ANSWERS = {
    "SessionStart": _start,
    "SubagentStart": _start_subagent,
    "BeforeTool": _before_delegating,
    "UserPromptSubmit": _prompt,
    "BeforeAgent": _prompt,  # Gemini CLI's name for it
    "PreToolUse": _before_edit,
    "PostToolUseFailure": _after_failure,
    "PostCompact": _compacted,
    "Stop": _remind,
}
