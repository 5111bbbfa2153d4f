"""Conversations as compact text, for a person or an agent."""

from collections.abc import Sequence
from datetime import tzinfo

from grove.core.rendering import one_line
from grove.core.schemas.conversations import Conversation, OpenedConversation
from grove.core.short_ids import short_record_id, short_turn_id
from grove.core.work import headline

_LISTED = 40
_REQUEST = 400  # characters
_RESULT = 240


def conversation_line(conversation: Conversation, zone: tzinfo) -> str:
    facts = [
        f"{conversation.ended_at.astimezone(zone):%a %Y-%m-%d %H:%M}",
        conversation.agent,
        conversation.branch and f"on {conversation.branch}",
        "run by a program" if conversation.headless else None,
        *conversation_counts(conversation),
    ]
    marks = ", ".join(filter(None, facts))
    return one_line(f"- [{conversation.short_id}] {conversation.title} ({marks})")


def conversation_counts(conversation: Conversation) -> list[str]:
    counts = {
        "file": len(conversation.files),
        "commit": len(conversation.commits),
        "pull request": len(conversation.pull_requests),
        "unfinished item": len(conversation.unfinished),
    }
    return [f"{count} {noun}{'s' * (count > 1)}" for noun, count in counts.items() if count]


def conversation_text(conversation: OpenedConversation, zone: tzinfo) -> str:
    started = f"{conversation.started_at.astimezone(zone):%a %Y-%m-%d %H:%M}"
    details = {
        "id": f"{conversation.id}, in {conversation.project}",
        "started": f"{started}, {conversation.turns} turn(s)",
        "outcome, in the agent's words": conversation.outcome,
        "unfinished": _listed(conversation.unfinished, "; "),
        "files": _listed(conversation.files, ", "),
        "commits": _listed(conversation.commits, "; "),
        "pull requests": _listed(conversation.pull_requests, ", "),
    }
    lines = [conversation_line(conversation, zone)]
    lines += [f"  {label}: {one_line(text)}" for label, text in details.items() if text]
    if conversation.requests:
        lines.append("Requests:")
    for request in conversation.requests:
        lines.append(f"- [{short_turn_id(request.turn)}] {headline(request.text, _REQUEST)}")
        if request.outcome:
            lines.append(f"  agent: {headline(request.outcome, _RESULT)}")
    if conversation.records:
        lines.append("Records:")
    for record in conversation.records:
        marks = ", ".join([record.type, *record.flags])
        lines.append(f"- [{short_record_id(record.id)}] {one_line(record.title)} ({marks})")
    return "\n".join(lines)


def _listed(items: Sequence[str], separator: str) -> str:
    more = [f"and {len(items) - _LISTED} more"] if len(items) > _LISTED else []
    return separator.join([*items[:_LISTED], *more])
