"""What a conversation opens and closes with."""

from grove.core.callers import Caller
from grove.core.schemas.briefs import (
    Brief,
    BriefRequest,
    CheckedBriefRequest,
    Reminder,
    ReminderRequest,
)
from grove.features.brief import briefing, reminding
from grove.features.brief.ignored import brief_if_ignored
from grove.features.memory import Memory
from grove.features.routes.table import operation


@operation("GET", "/v1/resume", "read")
def resume(memory: Memory, caller: Caller, request: BriefRequest) -> Brief:
    """The last handoff, open work, standing decisions and conventions, and what needs checking."""
    return resume_with_drift(memory, caller, CheckedBriefRequest(**dict(request)))


@operation("POST", "/v1/resume", "read")
def resume_with_drift(memory: Memory, caller: Caller, request: CheckedBriefRequest) -> Brief:
    """The same, showing the conflicts that a client found between `mirrors` and its files."""
    with memory.throttle.question():
        notice = brief_if_ignored(memory.context, caller, request.project)
        return notice or briefing.brief(memory.context, caller, request)


@operation("GET", "/v1/reminder", "read")
def get_reminder(memory: Memory, caller: Caller, request: ReminderRequest) -> Reminder:
    """The notice for an agent that stops without having saved anything. Empty if none is due."""
    return reminding.reminder(memory.context, caller, request)
