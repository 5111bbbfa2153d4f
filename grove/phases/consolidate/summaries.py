"""A summary of each finished week, for each project that was active in it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta, tzinfo
from itertools import takewhile

from grove.core.changes import Change, Put
from grove.core.ids import SHARED, is_link, project_of
from grove.core.records import Record
from grove.core.rendering import one_line
from grove.core.times import TICK, start_of
from grove.core.values import Basis, digest
from grove.graph import Graph
from grove.graph.volunteering import showable
from grove.phases.consolidate.consolidator import Point
from grove.phases.consolidate.progress import changes_after
from grove.phases.shared.for_prompt import cited
from grove.phases.shared.plans import Plan, connect
from grove.phases.shared.records import is_established, pointing_to
from grove.store import Tx

WEEK = timedelta(days=7)
_WEEKS_CAUGHT_UP = 4
_RECORDS_NEEDED = 3
_RECORDS_SHOWN = 60


def weeks_owed(summarised: datetime | None, now: datetime, zone: tzinfo) -> list[date]:
    """The Mondays of the finished weeks that have had no summary, oldest first."""
    if summarised and summarised > now:  # by a wrong clock
        summarised = None
    today = now.astimezone(zone).date()
    this_week = today - timedelta(days=today.weekday())
    mondays = [this_week - WEEK * back for back in range(_WEEKS_CAUGHT_UP, 0, -1)]
    return [day for day in mondays if not summarised or start_of(day, zone) >= summarised]


def activity(tx: Tx, monday: date, zone: tzinfo) -> dict[str, list[str]]:
    """Each project's records that were written in the week, the most often written first."""
    start, end = start_of(monday, zone), start_of(monday + WEEK, zone)
    revisions = takewhile(lambda r: r.recorded_at < end, changes_after(tx, start - TICK))
    written = Counter(r.subject for r in revisions if not is_link(r.subject))
    projects = defaultdict(list)
    for record, _ in written.most_common():
        projects[project_of(record)].append(record)
    return {slug: ids[:_RECORDS_SHOWN] for slug, ids in projects.items() if slug != SHARED}


def summary_id(project: str, monday: date) -> str:
    year, week, _ = monday.isocalendar()
    return f"{project}/document:week-{year}-w{week:02}"


def material(graph: Graph, project: str, monday: date, ids: Iterable[str]) -> list[Record]:
    """Empty if the project is not active, had too quiet a week, or has its summary."""
    own = graph.records([f"project:{project}"]).values()
    if any(r.status != "active" for r in own) or graph.timelines.revisions(
        summary_id(project, monday)
    ):
        return []
    records = showable(graph.tx, filter(is_established, graph.records(ids).values()))
    return records if len(records) >= _RECORDS_NEEDED else []


def summary(
    project: str, monday: date, shown: Sequence[Record], points: Sequence[Point]
) -> list[Plan]:
    told = [(one_line(p.text), [cited(name, shown) for name in p.records]) for p in points]
    told = [(text, records) for text, records in told if text and records]
    sources = list({record.id: record for _, records in told for record in records}.values())
    if not sources:
        return []
    key = summary_id(project, monday)
    put = Put(
        id=key,
        title=f"{project}: the week of {monday}",
        body="\n".join(f"- {text}" for text, _ in told)[:100_000],
        basis=Basis.DERIVED,
        evidence=list(map(pointing_to, sources)),
        expected_revision=0,
    )
    changes: list[Change] = [put, *(connect(key, "derived_from", s.id) for s in sources)]
    changes.append(connect(key, "about", f"project:{project}"))
    return [Plan("summaries", digest("summary", key), changes, sources)]
