"""What was learned from the logs that were read since a time."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import datetime
from functools import partial
from itertools import islice

from grove.core.ids import is_link
from grove.core.notes import chance_of
from grove.core.records import Record
from grove.core.schemas.learning import Learned, Lesson, ProjectLearned
from grove.core.turns import TurnHeading
from grove.core.values import Standing
from grove.graph import Graph
from grove.graph.lookups import revisions_since
from grove.graph.volunteering import cited_turns, typed_sources

_EXAMPLES = 5
_COUNTED_AS = {"convention": "rules", "decision": "decisions", "event": "events", "task": "tasks"}


def learned_since(graph: Graph, since: datetime) -> Learned:
    head = partial(graph.tx.merges.head, caller=graph.caller)
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for project in _conversations_projects(graph, since):
        counts[head(project)]["conversations"] += 1
    revisions = revisions_since(graph, since)
    subjects = {r.subject for r in revisions if r.extracted and not is_link(r.subject)}
    records = list(filter(_counts, graph.records(sorted(subjects)).values()))
    for record in records:
        counts[head(record.project or "")][_COUNTED_AS[record.type]] += 1
    records.sort(key=lambda record: record.state_from, reverse=True)
    rules = [record for record in records if record.type == "convention"]
    turns = cited_turns(graph.tx, rules)
    rules.sort(key=lambda rule: (_times_said(rule, turns), chance_of(rule)), reverse=True)
    projects = [ProjectLearned(project=project, **counts[project]) for project in sorted(counts)]
    return Learned(
        projects=sorted(projects, key=lambda found: found.conversations, reverse=True),
        rules=_lessons(rules),
        decisions=_lessons([record for record in records if record.type == "decision"]),
    )


def _conversations_projects(graph: Graph, since: datetime) -> list[str]:
    """The project of each conversation that has grown since then."""
    grown = graph.tx.threads.captured_after(since)  # a subagent's has no summary of its own
    summaries = graph.tx.conversations.by_thread(grown).values()
    return [s.project for s in summaries if graph.caller.sees_turn(s.project, s.audience)]


def _counts(record: Record) -> bool:
    if record.type not in _COUNTED_AS or record.standing is Standing.RETRACTED:
        return False
    return record.active or record.type != "task"


def _times_said(rule: Record, turns: Mapping[str, TurnHeading]) -> int:
    """In how many conversations."""
    return len({turn.thread for turn in typed_sources(rule, turns)})


def _lessons(records: list[Record]) -> list[Lesson]:
    """Two requests of one sentence may have the same title."""
    by_title: dict[str, Record] = {}
    for record in records:
        by_title.setdefault(record.title, record)
    return [Lesson(id=r.id, title=r.title) for r in islice(by_title.values(), _EXAMPLES)]
