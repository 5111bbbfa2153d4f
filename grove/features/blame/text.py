"""An answer of `blame` as text, for a person or an agent."""

from datetime import tzinfo

from grove.core.extracted import SHORT_ID
from grove.core.records import Record
from grove.core.rendering import day, one_line
from grove.core.schemas.blame import Blame, Origin
from grove.core.short_ids import short_record_id, short_turn_id
from grove.core.values import Flag, Standing
from grove.core.work import headline

_REQUEST = 400  # characters
_TITLE = 240
_REASONS = 500
_HOW = {
    "reformatted": "reformatted since",
    "part": "it wrote a part of the line",
    "commit": "likely: no edit shows this text, but this conversation made its commit",
}


def blame_text(blame: Blame, zone: tzinfo, project: str | None) -> str:
    subject = one_line(f"{blame.path}:{blame.line}" if blame.line else blame.path)
    if not blame.origins:
        lines = [f"No log explains {subject}."]
    else:
        lines = [f"{subject} was {'written' if blame.line else 'changed'} in:"]
    for number, origin in enumerate(blame.origins):
        if blame.line and number == 1:
            lines.append("Less likely:")
        lines += _origin_lines(origin, blame, zone, at_length=bool(blame.line) and not number)
    if project and (others := sorted({origin.project for origin in blame.origins} - {project})):
        lines.append(f"This draws on {', '.join(others)}, likely the same repository.")
    if blame.rules:
        lines.append("Stated about this file:")
        lines += [f"- {record_line(record, zone)}" for record in blame.rules]
    return "\n".join(lines)


def record_line(record: Record, zone: tzinfo) -> str:
    kind = " ".join(filter(None, [record.status, record.type]))
    facts = ["noted" if Flag.NOTED in record.flags else kind, day(record.state_from, zone)]
    if record.replaced_by:
        facts.append(f"{record.standing.upper()} by [{short_record_id(record.replaced_by)}]")
    elif record.standing is not Standing.CURRENT:
        facts.append(record.standing.upper())
    elif record.active:
        facts.append("still stands")
    title = headline(record.title, _TITLE)
    return one_line(f"[{short_record_id(record.id)}] {title} ({', '.join(facts)})")


def _origin_lines(origin: Origin, blame: Blame, zone: tzinfo, *, at_length: bool) -> list[str]:
    facts = [
        f"{origin.at.astimezone(zone):%a %Y-%m-%d %H:%M}",
        f"edit [{short_turn_id(origin.turn)}]",
        None if origin.path == blame.path else f"as {origin.path}",
        _HOW.get(origin.match),
    ]
    marks = ", ".join(filter(None, facts))
    lines = [one_line(f"- [{origin.short_id or origin.conversation}] {origin.title} ({marks})")]
    is_the_title = len(origin.request) <= len(origin.title) and origin.request in origin.title
    if not is_the_title:
        lines.append(f"  asked: {headline(origin.request, _REQUEST)}")
    for record in origin.records:
        lines.append(f"  behind it: {record_line(record, zone)}")
        if at_length and record.body:
            lines.append(f"    {headline(record.body, _REASONS)}")
    if commit := origin.commit:
        lines.append("  " + one_line(f"commit: {commit.hash[:SHORT_ID]} {commit.subject}"))
    return lines
