"""What the hook does when it got no answer: it starts the daemon, and tells the person once."""

from pathlib import Path
from typing import Any

from grove.hook.caller import CallingAgent
from grove.hook.conversation import HookState
from grove.local import detached
from grove.local.home import ledger_folder

_SHOWN_EVENTS = ("SessionStart", "UserPromptSubmit", "BeforeAgent")


def handle_outage(home: Path, event: dict[str, Any], cause: str, *, is_down: bool) -> str | None:
    """Gives the line for the person, if one is due."""
    is_starting = is_down and detached.restart_if_due(home)
    name, agent = event["hook_event_name"], CallingAgent(event)
    is_connected = any(ledger_folder(home).glob("*.json"))
    if name not in _SHOWN_EVENTS or not is_connected or agent.is_headless:
        return None
    conversation = HookState.of(home, event)
    if conversation.told_of_outage and name != "SessionStart":
        return None
    conversation.told_of_outage = True
    conversation.save()
    if is_starting:
        return "Grove was down, and is starting. Memory returns with a later prompt."
    if is_down and detached.is_stopped(home):
        return "Grove is down, since `grove stop`. `grove setup` starts it again."
    return f"Grove is down: {cause}" if is_down else f"Grove gave no memory: {cause}"
