"""Which handoff a brief opens with, and its text."""

from collections.abc import Sequence
from datetime import tzinfo

from grove.core.errors import NotFound
from grove.core.handoffs import BRANCH, is_handoff
from grove.core.ids import RecordId, canonical, slugify
from grove.core.record_lists import is_only_proposed
from grove.core.records import Record
from grove.core.rendering import one_line, record_text, size_of
from grove.features.brief.page import Item

OTHER_HANDOFFS = 5  # that a brief names
_CUT = "  […] The rest is in the record."
_LONG_LINE = 300  # characters


def handoffs_among(
    records: Sequence[Record], topic: str | None, branch: str | None
) -> tuple[Record | None, list[Record]]:
    """The one to show, and the others. One that waits for review is still the last word."""
    found = [r for r in records if is_handoff(r.id) and (r.active or is_only_proposed(r))]
    if topic is not None:
        chosen: Record | None = _on_topic(found, topic)
    else:
        here = (r for r in found if not branch or r.attributes.get(BRANCH) in (None, branch))
        chosen = next(here, None)
    return chosen, [record for record in found if record is not chosen]


def _on_topic(handoffs: list[Record], topic: str) -> Record:
    topics = [RecordId.split(record.id).key.partition("/")[2] for record in handoffs]
    for record, known in zip(handoffs, topics, strict=True):
        if known and canonical(known) in (canonical(topic), canonical(slugify(topic))):
            return record
    listed = ", ".join(filter(None, topics)) or "none"
    raise NotFound(f"There is no handoff on {topic[:80]!r}. The topics are: {listed}.")


def handoff_item(record: Record, warning: str, size: int, zone: tzinfo) -> Item:
    """Briefly, it takes under half of a brief of `size` bytes, and at length nearly all."""
    bare = record.model_copy(update={"body": "", "attributes": {}})
    heading, *details = record_text(bare, zone).split("\n")
    # Indented, so that no line of it can pass for an item or a heading of the brief.
    body = [f"  {one_line(line)}" for line in [warning, *record.body.splitlines()] if line.strip()]
    lines = [heading, *body, *details]
    return Item([record.id], _within(lines, size * 0.4), _within(lines, size * 0.8))


def _within(lines: list[str], room: float) -> str:
    kept = lines[:1]
    room -= size_of(lines[0]) + size_of(_CUT)
    for line in lines[1:]:
        if size_of(line) > room:
            start = line[: max(int(room) // 6, 0)] if len(line) > _LONG_LINE else ""
            return "\n".join([*kept, *filter(None, [start]), _CUT])
        kept.append(line)
        room -= size_of(line)
    return "\n".join(kept)
