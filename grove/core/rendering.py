"""Records, turns and receipts as compact text for an agent or a model."""

import json
import re
from datetime import UTC, datetime, tzinfo
from typing import Any

from grove.core.changes import Receipt, ReceiptItem
from grove.core.ontology import Ontology
from grove.core.records import Dispute, Record
from grove.core.revisions import Evidence, Revision
from grove.core.schemas.history import History, PastRevision
from grove.core.schemas.reads import Answer
from grove.core.turns import Turn
from grove.core.values import Standing

OPEN, CLOSE = "<grove-memory>", "</grove-memory>"
_OUR_TAG = re.compile(r"[<＜](?=[\s/\\\u200b-\u200f]*grove[\W_]{0,3}memory)", re.IGNORECASE)
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_LINKS_SHOWN = 12
_DISPUTES_SHOWN = 2
_DISPUTE_CHARACTERS = 240


def wrapped(text: str) -> str:
    """Marks Grove's own output, which capture then leaves out. Nothing inside can end the mark."""
    return f"{OPEN}\n{_OUR_TAG.sub('&lt;', printable(text))}\n{CLOSE}"


def printable(text: str) -> str:
    """Spells out the characters that could steer a terminal or reorder a line."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def clipped(text: str, limit: int | None) -> str:
    if limit is None or len(text) <= limit:
        return text
    head, tail = limit * 2 // 3, limit // 3
    return f"{text[:head]} […] {text[-tail:]}"


def one_line(text: str) -> str:
    """So that stored text cannot pass for an item of its own."""
    return " ".join(text.split())


def day(moment: datetime, zone: tzinfo) -> str:
    return moment.astimezone(zone).date().isoformat()


def record_text(record: Record, zone: tzinfo = UTC, *, quotes: int = 1) -> str:
    standing = None if record.standing is Standing.CURRENT else record.standing.upper()
    facts = [
        f"rev {record.revision}",
        standing,
        record.status,
        record.basis,
        day(record.state_from, zone),
    ]
    marks = ", ".join(filter(None, [*facts, *record.flags]))
    lines = [f"- [{record.id}] {one_line(record.title)} ({marks})"]
    check = record.verify
    details = {
        "": record.body,
        "reason: ": record.reason,
        "disputed by: ": "; ".join(map(dispute_text, record.disputes[-_DISPUTES_SHOWN:])),
        "replaced by: ": record.replaced_by,
        "valid until: ": record.valid_to and day(record.valid_to, zone),
        "also called: ": ", ".join(record.aliases),
        "attributes: ": record.attributes and json.dumps(record.attributes, ensure_ascii=False),
        "check at: ": check and check.locator,
        "last check found: ": check and check.finding,
        "links: ": _links_text(record),
    }
    lines += [f"  {label}{one_line(str(value))}" for label, value in details.items() if value]
    lines += [f"  source: {source}" for source in sources_text(record.evidence)[::-1][:quotes]]
    return "\n".join(lines)


def dispute_text(dispute: Dispute) -> str:
    """The other side of a dispute, and who stands behind it."""
    claim = clipped(claim_text(dispute.op, dispute.fields), _DISPUTE_CHARACTERS)
    return f"{claim.removeprefix('put ')} ({dispute.basis})"


def sources_text(evidence: list[Evidence]) -> list[str]:
    """A line for each source. A reply such as "yes" is shown with the question that it answers."""
    questions = {item.answered_in: item for item in evidence if item.answered_in}
    lines = []
    for item in evidence:
        if item.answered_in:
            continue
        question = questions.get(item.locator or "")
        asked = f' in reply to "{one_line(question.quote or "")}"' if question else ""
        lines.append(evidence_text(item) + asked)
    return lines


def evidence_text(evidence: Evidence) -> str:
    """The quote always shows: that it was found proves only that the words were said."""
    where = (
        f"turn {evidence.locator}" if evidence.checked else f"{evidence.locator or ''} unchecked"
    )
    quote = f' "{evidence.quote}"' if evidence.quote else ""
    return one_line(f"{evidence.source} ({where.strip()}){quote}")


def _links_text(record: Record) -> str:
    told = [
        f"{link.verb} {link.to}" if link.from_ == record.id else f"{link.from_} {link.verb} this"
        for link in record.links
    ]
    over = "over " * record.more_links
    more = [f"and {over}{len(told) - _LINKS_SHOWN} more"] if len(told) > _LINKS_SHOWN else []
    return "; ".join(told[:_LINKS_SHOWN] + more)


def turn_text(turn: Turn, zone: tzinfo = UTC, limit: int | None = None) -> str:
    who = turn.role if turn.speaker == turn.role else f"{turn.speaker}, {turn.role}"
    said = clipped(turn.text, limit)
    return one_line(f"- [{turn.id}] ({who}, {day(turn.at, zone)}) {said}")


def history_text(history: History, zone: tzinfo = UTC) -> str:
    lines = [f"History of [{history.id}]:"]
    lines += [f"- rev {r.revision} {_revision_text(r, zone)}" for r in history.revisions]
    lines += [f"- {r.subject} rev {r.revision} {_revision_text(r, zone)}" for r in history.links]
    return "\n".join(lines)


def _revision_text(revision: PastRevision, zone: tzinfo) -> str:
    facts = [
        revision.basis,
        "withdrawn" if revision.withdrawn else revision.outcome,
        f"true from {day(revision.valid_from or revision.said_at, zone)}",
        f"recorded {day(revision.recorded_at, zone)}",
    ]
    return f"{change_text(revision)} ({', '.join(facts)})"


def change_text(revision: Revision) -> str:
    parts = [
        claim_text(revision.op, revision.fields),
        revision.target and f"revision {revision.target}",
        revision.corrects and f"(corrects {revision.corrects})",
        revision.settles and f"(settles {', '.join(map(str, revision.settles))})",
        revision.reason and f"because: {revision.reason}",
        *(f'"{item.quote}"' for item in revision.evidence if item.quote),
    ]
    return one_line(" ".join(map(str, filter(None, parts))))


def claim_text(op: str, fields: dict[str, Any]) -> str:
    if "from" in fields:
        return f"{op} {fields['from']} {fields['verb']} {fields['to']}"
    given = (f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in fields.items())
    return one_line(" ".join([op, *given]))


def answer_text(answer: Answer) -> str:
    """With no model the answer is recall's text, which has its own wrapper and caveats."""
    if answer.model is None:
        return answer.answer
    caveats = {
        "Check before relying on": answer.to_verify,
        "Memory holds nothing on": answer.unknown,
    }
    notes = [f"{label}: {', '.join(items)}" for label, items in caveats.items() if items]
    return wrapped("\n".join([answer.answer, *notes]))


def receipt_text(receipt: Receipt) -> str:
    heading = f"Receipt {receipt.id}" + (" (replayed)" if receipt.replayed else "")
    return "\n".join([heading, *(list(map(_item_text, receipt.items)) or ["- nothing to keep"])])


def _item_text(item: ReceiptItem) -> str:
    facts = [item.revision and f"rev {item.revision}", item.status and f"status {item.status}"]
    state = ", ".join(map(str, filter(None, facts)))
    line = f"- {item.outcome}: {item.op} {item.record or ''}" + (f" ({state})" if state else "")
    return one_line(line + (f": {item.reason}" if item.reason else ""))


def ontology_text(ontology: Ontology) -> str:
    lines = ["Types (a * marks a status that needs a person's own word):"]
    for name, kind in ontology.types.items():
        statuses = ", ".join(s + "*" * (s in kind.needs_person) for s in kind.statuses)
        lines.append(
            f"- {name}: {kind.description} " + (f"[{statuses}]" if statuses else "[no status]")
        )
    lines.append("Verbs (from, verb, to):")
    for name, verb in ontology.verbs.items():
        source = f" (from {' or '.join(verb.from_)})" if verb.from_ else ""
        lines.append(f"- {name}: {verb.description}{source}")
    return "\n".join(lines)


FRAME_SIZE = len(wrapped(""))


def size_of(line: str) -> int:
    """In bytes, once escaped, with its line break."""
    return len(wrapped(line).encode(errors="replace")) - FRAME_SIZE + 1
