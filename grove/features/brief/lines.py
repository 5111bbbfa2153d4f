"""A record on one line."""

from datetime import tzinfo

from grove.core.records import Record
from grove.core.rendering import clipped, day, dispute_text, one_line
from grove.core.short_ids import shortest_record_id
from grove.core.values import Basis, Flag, Standing
from grove.features.brief.page import Item

_SHORT_BODY, _LONG_BODY = 110, 600  # characters
_TITLE = 300
_PLAIN_STATUSES = (None, "open", "active", "accepted", "proposed")  # the heading says as much
_VOUCHED_BY = {Basis.INFERRED: "an agent's", Basis.OBSERVED: "observed", Basis.DERIVED: "derived"}
_TELLING_LINKS = ("blocks", "constrains", "contradicts")
_MOST_LINKS = 3


def record_item(record: Record, zone: tzinfo, warning: str = "") -> Item:
    """A long body keeps its end as well as its start, since a qualification usually comes last."""
    facts = [
        None if record.status in _PLAIN_STATUSES else record.status,
        None if record.standing is Standing.CURRENT else record.standing.upper(),
        _VOUCHED_BY.get(record.basis),
        *(flag for flag in record.flags if flag != Flag.HAS_PROPOSAL),
        day(record.state_from, zone),
        f"until {day(record.valid_to, zone)}" if record.valid_to else None,
    ]
    start = f"- [{shortest_record_id(record.id)}] {clipped(one_line(record.title), _TITLE)}"
    marks = f"({', '.join(filter(None, facts))})"
    finding = record.verify and record.verify.finding
    warnings = [*_disputes(record), f"The last check found: {finding}" if finding else "", warning]

    def line(length: int, links: list[str]) -> str:
        body = clipped(one_line(record.body), length)
        said = f"{start}: {body}" if body else start
        return one_line(" ".join([said, marks, *links, *warnings]))

    return Item([record.id], line(_SHORT_BODY, []), line(_LONG_BODY, _links(record)))


def noted_line(record: Record, zone: tzinfo, times: int, speaker: str | None) -> str:
    facts = [speaker, f"{times}×" if times > 1 else None, day(record.state_from, zone)]
    marks = ", ".join(filter(None, facts))
    return one_line(f"- [{shortest_record_id(record.id)}] {record.title} ({marks})")


def _disputes(record: Record) -> list[str]:
    return [f"A claim against it waits for review: {dispute_text(d)}." for d in record.disputes]


def _links(record: Record) -> list[str]:
    outward = [link for link in record.links if link.from_ == record.id]
    telling = [link for link in outward if link.verb in _TELLING_LINKS][:_MOST_LINKS]
    return [f"It {link.verb} [{shortest_record_id(link.to)}]." for link in telling]
