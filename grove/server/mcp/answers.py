"""The text of those MCP answers that nothing else renders."""

from datetime import tzinfo
from itertools import groupby

from grove.client.spool import Pending
from grove.core.changes import Receipt
from grove.core.errors import InvalidInput
from grove.core.records import Link, Record
from grove.core.rendering import clipped, day, one_line, receipt_text, record_text
from grove.core.schemas.reads import PendingBatch
from grove.core.short_ids import short_record_id
from grove.core.turns import Turn
from grove.core.values import Outcome
from grove.server.mcp.introduction import shipped_text

_QUOTES = 5
_RELATED_CHARACTERS = 350
_QUESTION_CHARACTERS = 400
_TURN_CHARACTERS = 40_000
_USUAL_SPEAKERS = ("user", "assistant", "human", "agent", "tool")
_NOTHING_TO_JUDGE = (
    'These turns hold only tool work. Send `remember` this "batch" and "changes": [], '
    "then call `pending` again."
)


def whole_record(record: Record, zone: tzinfo) -> str:
    """With the revision behind each field, which a correction has to name."""
    lines = [record_text(record, zone, quotes=_QUOTES)]
    if record.revision > 1 and record.set_by:
        behind = ", ".join(f"{name} rev {number}" for name, number in record.set_by.items())
        lines.append(f"  set by: {one_line(behind)}")
    return "\n".join(lines)


def heading(record: Record, zone: tzinfo) -> str:
    return record_text(record, zone).partition("\n")[0]


def link_line(link: Link) -> str:
    return one_line(f"- {link.from_} {link.verb} {link.to}")


def write_result(result: Receipt | Pending) -> str:
    """A directive of which nothing was kept is an error, so that it cannot pass for a success."""
    if isinstance(result, Pending):
        return (
            f"pending: nothing is stored yet. {result.reason} The write is spooled as operation "
            f"{result.operation_id}, and goes once the daemon answers. There is no need to resend."
        )
    if result.items and all(item.outcome is Outcome.DECLINED for item in result.items):
        raise InvalidInput(f"Every change was declined.\n{receipt_text(result)}")
    return receipt_text(result)


def batch_text(batch: PendingBatch, zone: tzinfo) -> str:
    if batch.batch is None:
        return "No turns wait to be interpreted."
    sections = {
        "Records that memory holds already:": [
            clipped(record_text(record, zone, quotes=0), _RELATED_CHARACTERS)
            for record in batch.related
        ],
        shipped_text("noted.txt"): [
            one_line(f"- [{short_record_id(record.id)}] {record.title}") for record in batch.noted
        ],
    }
    for conversation, new in groupby(batch.turns, lambda turn: turn.conversation):
        turns = list(new)
        earlier = [turn for turn in batch.context if turn.conversation == conversation]
        heading = f"Conversation {len(sections) - 1}, from {day(turns[0].at, zone)}:"
        sections[heading] = [_turn_line(t, zone, turns[0], "read before") for t in earlier]
        sections[heading] += [_turn_line(turn, zone, turns[0]) for turn in turns]
    shown = ["\n".join([title, *lines]) for title, lines in sections.items() if lines]
    guidance = shipped_text("pending.txt") if batch.turns else _NOTHING_TO_JUDGE
    return "\n\n".join([f"batch: {batch.batch}\nproject: {batch.project}", guidance, *shown])


def _turn_line(turn: Turn, zone: tzinfo, first: Turn, note: str = "") -> str:
    """It has a date only if that is not the first turn's."""
    detail, when = turn.detail, day(turn.at, zone)
    marks = [
        turn.role,
        turn.speaker not in _USUAL_SPEAKERS and turn.speaker,
        detail.kind,
        detail.approved and "approved",
        when != day(first.at, zone) and when,
        note,
        detail.question and f"on: {clipped(detail.question, _QUESTION_CHARACTERS)}",
    ]
    said = clipped(turn.text, _QUESTION_CHARACTERS if note else _TURN_CHARACTERS)
    return one_line(f"- [{turn.id}] ({', '.join(str(mark) for mark in marks if mark)}) {said}")
