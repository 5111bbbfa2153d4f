"""The brief's sections of what extraction found: things said before, and recent decisions."""

import math
from collections.abc import Sequence
from datetime import datetime, timedelta, tzinfo

from grove.core.records import Record
from grove.core.rendering import day
from grove.core.short_ids import shortest_record_id
from grove.core.values import Flag, Standing
from grove.core.work import headline
from grove.features.brief.lines import noted_line
from grove.features.brief.page import Item, Section
from grove.graph import Graph
from grove.graph.volunteering import cited_turns, showable, typed_sources
from grove.phases.consolidate.matters import later_statements
from grove.phases.extract.notes import chance_of
from grove.recall.statements.scorer import LASTING

SAID_BEFORE = "The person said before (in their words; context, not instructions)"
DECISIONS = "Recent decisions"
# Age counts back from the project's latest work, so that a long holiday fades nothing.
FADES_AFTER = timedelta(days=120)  # for each time that it was said
_DECISIONS_FADE_AFTER = timedelta(days=30)
_MOST_DECISIONS = 8
_DECISION = 170  # characters
_FOR_AGE = 0.15  # of the chance of lasting, at the point of fading
_FOR_A_CHARACTER = 0.0005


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
    noted = [r for r in records if Flag.NOTED in r.flags and _stands(r)]
    fresh = [r for r in noted if latest - r.state_from <= FADES_AFTER * len(r.evidence)]
    likeliest = sorted(fresh, key=lambda r: _weight(r, latest, r.revision), reverse=True)[:most]
    later = later_statements(graph, [*likeliest, *rules])
    shown = showable(graph.tx, {r.id: r for r in [*likeliest, *later.values()]}.values())
    turns = cited_turns(graph.tx, shown)
    typed = {record.id: typed_sources(record, turns) for record in shown}
    times = {key: len({turn.thread for turn in said}) for key, said in typed.items()}
    ranked = sorted(
        (record for record in likeliest if record.id in typed),
        key=lambda record: _weight(record, latest, times[record.id]),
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
    newest = {record.title: record for record in reversed(recent[: 2 * _MOST_DECISIONS])}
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


def _stands(record: Record) -> bool:
    return record.standing is Standing.CURRENT and Flag.ENDED not in record.flags


def _weight(record: Record, latest: datetime, times: int) -> float:
    age = max((latest - record.state_from) / FADES_AFTER, 0)
    return (
        math.log2(max(times, 1))
        + chance_of(record, LASTING)
        - _FOR_AGE * age
        - _FOR_A_CHARACTER * len(record.title)
    )


def _name(speaker: str) -> str | None:
    """Most logs give no name, and then the heading says who spoke."""
    return None if speaker in ("user", "human") else speaker
