"""Whether an agent that is about to stop should be reminded to save its conclusions."""

from datetime import timedelta

from grove.core.callers import Caller
from grove.core.rendering import wrapped
from grove.core.schemas.briefs import Reminder, ReminderRequest
from grove.core.turns import thread_key
from grove.phases.phase import Context
from grove.store import Tx

_TEXT = (
    "A piece of work has ended, and Grove has no receipt for it. Grove's `remember` tool saves "
    "decisions, what was learned about the project, and open tasks, and its `handoff` tool saves "
    "unfinished work. If nothing is worth keeping, nothing needs doing."
)
_RECENT_RECEIPTS = 50


def reminder(context: Context, caller: Caller, request: ReminderRequest) -> Reminder:
    place = context.projects.place(request.project)
    with context.store.read() as tx:
        found = context.projects.find(tx, place)
        slug = found.slug if found else place.name
        may_save = caller.may("write") and caller.sees_project(slug)
        if not may_save or context.projects.ignores(tx, place):
            return Reminder()
        if found and _is_settled(tx, caller, slug, request):
            return Reminder()
    return Reminder(text=wrapped(_TEXT))


def _is_settled(tx: Tx, caller: Caller, project: str, request: ReminderRequest) -> bool:
    """The person said not to save it, or a directive came that the agent's log may not show yet."""
    thread = tx.threads.get(thread_key(project, caller.owner, request.conversation))
    since = tx.now - timedelta(seconds=request.seconds)
    return bool(thread and thread.off_the_record) or any(
        receipt.token == caller.token and not receipt.run and receipt.recorded_at > since
        for receipt in tx.receipts.latest(tx.merges.members(project), _RECENT_RECEIPTS)
    )
