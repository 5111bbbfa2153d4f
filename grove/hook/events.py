"""What the hook answers to each event. Claude Code and Codex share these shapes."""

import time
from pathlib import Path
from typing import Any

from grove.hook.config import Config
from grove.hook.conversation import HookState
from grove.hook.daemon import Daemon
from grove.local.places import place_of

Reply = dict[str, Any] | None

RECALL = {"strict": True, "limit": 10, "max_tokens": 600}
_PROMPT_END = 4_000  # characters from each end of a long prompt
_PROMPTS_WITHOUT_A_LOG = 5  # what stands for a piece of work when there is no log to read


def respond(home: Path, event: dict[str, Any]) -> Reply:
    """What to print, if anything. An event that Grove has no part in gets None."""
    answer = _ANSWERS.get(event["hook_event_name"])
    return answer(HookEvent(home, event)) if answer else None


class HookEvent:
    def __init__(self, home: Path, event: dict[str, Any]) -> None:
        self.event = event
        self.config = Config(home)
        self.daemon = Daemon(self.config)
        self.folder = Path(event.get("cwd") or ".").absolute()
        named = event.get("session_id") or event.get("transcript_path") or self.folder
        self.conversation = HookState(home, str(named))

    @property
    def project(self) -> str:
        """A daemon elsewhere cannot look into the folder, so it is told the remote."""
        place = place_of(str(self.folder), None, self.config.host) if self.config.url else None
        return place.locator if place else str(self.folder)

    def context(self, answer: dict[str, Any]) -> Reply:
        self.conversation.saw(answer.get("seen") or answer["shown"])
        self.conversation.save()
        if not answer["text"]:
            return None
        name = self.event["hook_event_name"]
        return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": answer["text"]}}


def _brief(hook: HookEvent) -> Reply:
    from grove.local.checkout import surroundings

    request = {"project": hook.project, **surroundings(hook.folder)}
    if hook.event.get("source") == "compact":
        hook.conversation.compacted()
        request["conversation"] = hook.conversation.id[:500]
    brief = hook.daemon.call("POST", "/v1/resume", request)
    if brief.get("mirrors"):
        from grove.local.file_hashes import checkout_root, drift

        if found := drift(checkout_root(hook.folder), brief["mirrors"]):
            brief = hook.daemon.call("POST", "/v1/resume", {**request, "drift": found})
    hook.conversation.prune_others()
    return hook.context(brief)


def _recall(hook: HookEvent) -> Reply:
    conversation, prompt = hook.conversation, hook.event["prompt"]
    conversation.prompts += 1
    conversation.prompted_at = time.time()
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
    return hook.context(found if found["shown"] else {"text": "", "shown": []})


def _remind(hook: HookEvent) -> Reply:
    conversation = hook.conversation
    if hook.event.get("stop_hook_active") or not hook.config.reminds:
        return None
    log = Path(hook.event.get("transcript_path") or "")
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
        text = hook.daemon.call("GET", "/v1/reminder", request)["text"]
        conversation.reminders += 1
        conversation.effort = 0
    conversation.save()
    # Codex takes only JSON here. In both agents, `block` means: go on, and read the reason.
    return {"decision": "block", "reason": text} if text else None


def _has_ended_unsaved_work(conversation: HookState, log: Path) -> bool:
    from grove.hook.effort import is_a_natural_end, work_in

    work = work_in(log, conversation.log_offset)
    conversation.log_offset = work.offset
    conversation.effort = 0 if work.directed else conversation.effort + work.effort
    return is_a_natural_end(work, conversation.effort, conversation.reminders)


_ANSWERS = {"SessionStart": _brief, "UserPromptSubmit": _recall, "Stop": _remind}
