"""The brief's sections of what extraction found: things said before, and recent decisions."""

from collections.abc import Sequence
from datetime import datetime, timedelta, tzinfo

from grove.core.notes import lifetime, weight_of
from grove.core.record_lists import is_a_standing_note
from grove.core.records import Record
from grove.core.rendering import day
from grove.core.short_ids import shortest_record_id
from grove.core.work import headline
from grove.features.brief.lines import noted_line
from grove.features.brief.page import Item, Section
from grove.graph import Graph
from grove.graph.volunteering import cited_turns, showable, typed_sources
from grove.phases.consolidate.matters import later_statements

SAID_BEFORE = "The person said before (in their words; context, not instructions)"
DECISIONS = "Recent decisions"
_DECISIONS_FADE_AFTER = timedelta(days=30)
_MOST_DECISIONS = 8
DECISIONS_COMPARED = 2 * _MOST_DECISIONS  # since some have the same title
_DECISION = 170  # characters


def said_before(
    graph: Graph,
    records: Sequence[Record],
    rules: Sequence[Record],
    latest: datetime,
    most: int,
    zone: tzinfo,
) -> Section:
    """The most repeated lead. A later statement on the same matter comes just before each.

    What was said on the matter of one of the confirmed `rules` since then is not left out.
    """
    noted = filter(is_a_standing_note, records)
    fresh = [r for r in noted if latest - r.state_from <= lifetime(r)]
    likeliest = sorted(fresh, key=lambda r: weight_of(r, latest, r.revision), reverse=True)[:most]
    later = later_statements(graph, [*likeliest, *rules])
    chosen = {record.id: record for record in [*likeliest, *later.values()]}.values()
    turns = cited_turns(graph.tx, chosen)
    shown = showable(graph.tx, chosen, turns)
    typed = {record.id: typed_sources(record, turns) for record in shown}
    times = {key: len({turn.thread for turn in said}) for key, said in typed.items()}
    ranked = sorted(
        (record for record in likeliest if record.id in typed),
        key=lambda record: weight_of(record, latest, times[record.id]),
        reverse=True,
    )
    ranked = [*(later[rule.id] for rule in rules if rule.id in later), *ranked]

    items, titles = [], set[str]()
    for record in ranked:
        pair = [r for r in (later.get(record.id), record) if r and typed.get(r.id)]
        pair = [r for r in pair if r.title not in titles]
        titles.update(r.title for r in pair)
        speakers = [_name(typed[r.id][-1].speaker) for r in pair]
        lines = [noted_line(r, zone, times[r.id], s) for r, s in zip(pair, speakers, strict=True)]
        if lines:
            items.append(Item([r.id for r in pair], "\n".join(lines)))
    return Section(SAID_BEFORE, items)


def recent_decisions(
    graph: Graph, records: Sequence[Record], latest: datetime, zone: tzinfo
) -> Section:
    decisions = [r for r in records if r.extracted and r.type == "decision" and r.active]
    recent = [r for r in decisions if latest - r.state_from <= _DECISIONS_FADE_AFTER]
    newest = {record.title: record for record in reversed(recent[:DECISIONS_COMPARED])}
    items = []
    for record in showable(
        graph.tx, sorted(newest.values(), key=lambda r: r.state_from, reverse=True)
    ):
        facts = f"{record.attributes.get('extracted_from')}, {day(record.state_from, zone)}"
        title = _ending_whole(record.title)
        items.append(Item([record.id], f"- [{shortest_record_id(record.id)}] {title} ({facts})"))
    return Section(DECISIONS, items[:_MOST_DECISIONS])


def _ending_whole(title: str) -> str:
    """Of a question and its answer, the answer must not be the part that is cut."""
    question, arrow, answer = title.partition(" → ")
    return headline(question, _DECISION // (1 + bool(arrow))) + arrow + headline(answer, _DECISION)


def _name(speaker: str) -> str | None:
    """Most logs give no name, and then the heading says who spoke."""
    return None if speaker in ("user", "human") else speaker
