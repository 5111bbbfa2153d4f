"""What was added and what was revised since a time."""

from datetime import timedelta, tzinfo

from grove.core.ids import is_link
from grove.core.schemas.history import PastRevision
from grove.core.schemas.insight import Changes, ChangesRequest, Revised
from grove.core.times import TICK, start_of
from grove.core.values import Outcome
from grove.graph import Graph
from grove.graph.history import visible_revisions
from grove.graph.lookups import revisions_since
from grove.graph.volunteering import without_taken_back


def changes(graph: Graph, request: ChangesRequest, zone: tzinfo) -> Changes:
    since = start_of(request.since, zone) if request.since else graph.tx.now - timedelta(days=1)
    subjects = list(dict.fromkeys(r.subject for r in revisions_since(graph, since - TICK)))
    graph.timelines.load(subjects)

    def news(subject: str) -> list[PastRevision]:
        revisions = visible_revisions(graph.timelines.subject(subject), graph.caller)
        return [
            r for r in revisions if r.recorded_at >= since and r.outcome is not Outcome.UNCHANGED
        ]

    records = graph.records(subject for subject in subjects if not is_link(subject))
    records = without_taken_back(graph.tx, records)
    added = [key for key, record in records.items() if record.created_at >= since]
    revised = [
        Revised(id=key, title=record.title, revisions=later)
        for key, record in records.items()
        if (later := [r for r in news(key) if r.recorded_at > record.created_at])
    ]
    links = [revision for subject in subjects if is_link(subject) for revision in news(subject)]
    links.sort(key=lambda revision: revision.recorded_at)
    return Changes(
        since=since,
        added=list(graph.detailed(added[-request.limit :]).values()),
        revised=revised[-request.limit :],
        links=links[-request.limit :],
        truncated=max(len(added), len(revised), len(links)) > request.limit,
    )
