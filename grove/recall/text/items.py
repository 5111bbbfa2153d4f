"""How a turn, a record or a conversation reads in an answer. Each says where it came from."""

from collections.abc import Mapping
from datetime import tzinfo
from pathlib import PurePath

from grove.core.records import Record
from grove.core.rendering import day, one_line, record_text
from grove.core.schemas.conversations import Conversation
from grove.core.short_ids import short_record_id, short_turn_id
from grove.core.turn_details import TurnKind
from grove.core.turns import Turn
from grove.core.values import Flag, Standing
from grove.core.work import headline
from grove.recall.text.passages import excerpt

_TO_VERIFY = "  may be out of date: check it before relying on it"
_QUESTION = 200  # characters
_MOST_FILES = 25


def turn_item(turn: Turn, said: str, zone: tzinfo) -> str:
    if question := headline(turn.detail.question, _QUESTION):
        refused = turn.detail.kind is TurnKind.REFUSAL
        said = f"Refusing {question}: {said}" if refused else f"{question} → {said}"
    return one_line(f"- [{short_turn_id(turn.id)}] ({_who(turn)}, {day(turn.at, zone)}) {said}")


def _who(turn: Turn) -> str:
    kind = turn.detail.kind
    if turn.source.locator:
        return f"{PurePath(turn.source.path).name} {turn.source.locator}"
    if turn.role == "tool":
        return kind if kind in (TurnKind.PASTED, TurnKind.RELAYED) else f"output of {turn.speaker}"
    if kind is TurnKind.PLAN:
        return f"agent's plan, {'approved' if turn.detail.approved else 'as proposed'}"
    if turn.role == "agent" and turn.speaker not in ("assistant", "agent", "subagent"):
        return f"{turn.speaker}, an agent"
    return turn.speaker


def record_item(
    record: Record, weights: Mapping[str, float], length: int, zone: tzinfo, *, doubtful: bool
) -> str:
    if record.extracted:
        return _extracted_item(record, weights, length, zone)
    lines = [record_text(record, zone)]
    if not record.evidence:
        lines.append("  source: none given")
    if doubtful:
        lines.append(_TO_VERIFY)
    return "\n".join(lines)


def _extracted_item(record: Record, weights: Mapping[str, float], length: int, zone: tzinfo) -> str:
    """Its text is copied from its turns, so a quote would only say it twice."""
    if Flag.NOTED in record.flags:
        facts = ["noted", *(item.source.partition(" in ")[0] for item in record.evidence[-1:])]
    else:
        facts = [" ".join(filter(None, [record.status, record.type]))]
    if record.standing is not Standing.CURRENT:
        facts.append(record.standing.upper())
    facts.append(day(record.state_from, zone))
    text = ": ".join(filter(None, [record.title, excerpt(record.body, weights, length)]))
    return one_line(f"- [{short_record_id(record.id)}] ({', '.join(facts)}) {text}")


def conversation_item(conversation: Conversation, length: int, zone: tzinfo) -> str:
    more = len(conversation.files) - _MOST_FILES
    files = [*conversation.files[:_MOST_FILES], *([f"and {more} more"] if more > 0 else [])]
    asked = conversation.last_request
    details = {
        "last asked": "" if asked.startswith(conversation.title.rstrip("…")) else asked,
        "agent's account": conversation.outcome,
        "unfinished": "; ".join(conversation.unfinished),
        "files": ", ".join(files),
        "commits": "; ".join(conversation.commits),
    }
    ended = f"{conversation.ended_at.astimezone(zone):%a %Y-%m-%d}"
    facts = ", ".join(filter(None, [ended, conversation.branch]))
    lines = [one_line(f"- [{conversation.short_id}] ({facts}) {conversation.title}")]
    lines += [f"  {label}: {headline(text, length)}" for label, text in details.items() if text]
    return "\n".join(lines)
