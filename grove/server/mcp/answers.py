"""The text of those MCP answers that nothing else renders."""

import re
from datetime import tzinfo
from importlib.resources import files

from grove.client.spool import Pending
from grove.core.changes import Receipt
from grove.core.errors import InvalidInput
from grove.core.records import Link, Record
from grove.core.rendering import clipped, one_line, receipt_text, record_text
from grove.core.schemas.reads import PendingBatch
from grove.core.turns import Turn, prompt_limit
from grove.core.values import Outcome
from grove.server.mcp.arguments import shipped_text

_QUOTES = 5
_RELATED_CHARACTERS = 350
_CONTEXT_CHARACTERS = 800
_TURN_CHARACTERS = 40_000
_REPLY_FORMAT = re.compile(r'[^.\n]*"claims"[^.\n]*\.')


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
        "Earlier turns, interpreted already:": [
            _turn_line(turn, zone, _CONTEXT_CHARACTERS) for turn in batch.context
        ],
        "Turns to interpret:": [_turn_line(turn, zone, _TURN_CHARACTERS) for turn in batch.turns],
    }
    return "\n\n".join(
        [
            f"batch: {batch.batch}\nproject: {batch.project}",
            _what_to_keep(),
            shipped_text("pending.txt"),
            *("\n".join([title, *lines]) for title, lines in sections.items() if lines),
        ]
    )


def _turn_line(turn: Turn, zone: tzinfo, limit: int) -> str:
    said = clipped(turn.text, prompt_limit(turn.role, turn.source.locator) or limit)
    who = turn.role if turn.speaker == turn.role else f"{turn.role}, {turn.speaker}"
    return one_line(f"- [{turn.id}] ({who}, {turn.at.astimezone(zone):%a %Y-%m-%d %H:%M}) {said}")


def _what_to_keep() -> str:
    """The memory agent's own judgement, without the parts about its reply's format."""
    prompt = (
        files("grove.phases.update").joinpath("prompts", "keeping.txt").read_text(encoding="utf-8")
    )
    return _REPLY_FORMAT.sub("", prompt.partition("How to write:")[0]).strip()
