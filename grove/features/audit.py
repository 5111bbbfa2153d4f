"""Measures whether the graph is connected, evidenced and being revisited."""

from collections import Counter
from collections.abc import Mapping
from datetime import timedelta

from grove.core.ids import is_link
from grove.core.records import Record
from grove.core.revisions import Revision
from grove.core.schemas.insight import Audit, Week
from grove.core.values import Outcome, Standing
from grove.features.backup.provenance import restored
from grove.graph import Graph
from grove.graph.lookups import revisions_since
from grove.graph.write.review import inbox

WEEK = timedelta(days=7)
SETTLED = timedelta(hours=1)  # sooner than this, a change belongs to the sitting that made it


def audit(graph: Graph) -> Audit:
    everything = graph.records(graph.ids())
    records = {key: r for key, r in everything.items() if r.standing is not Standing.RETRACTED}
    links = {
        link.id: link
        for touching in graph.links(records).values()
        for link in touching
        if link.from_ in records and link.to in records
    }
    linked = {end for link in links.values() for end in (link.from_, link.to)}
    isolated, total = len(records.keys() - linked), max(len(records), 1)
    dues = [record.verify.due for record in records.values() if record.verify and record.active]
    return Audit(
        records=len(records),
        retracted=len(everything) - len(records),
        links=len(links),
        links_per_record=round(len(links) / total, 3),
        isolated=isolated,
        isolated_share=round(isolated / total, 3),
        by_type=dict(Counter(record.type for record in records.values()).most_common()),
        by_verb=dict(Counter(link.verb for link in links.values()).most_common()),
        unchecked=sum(not any(e.checked for e in r.evidence) for r in records.values()),
        overdue=sum(due is not None and due <= graph.valid_at for due in dues),
        disputes=sum(item.outcome is Outcome.DISPUTED for item in inbox(graph.tx, graph.caller)),
        seven_days=_week(graph, everything),
    )


def _week(graph: Graph, records: Mapping[str, Record]) -> Week:
    came_by_restore = restored(graph.tx)
    recent = [r for r in revisions_since(graph, graph.valid_at - WEEK) if not came_by_restore(r)]

    def age(revision: Revision, record: str) -> timedelta:
        return revision.recorded_at - records[record].created_at

    own = [revision for revision in recent if revision.subject in records]
    late = [
        revision
        for revision in recent
        if is_link(revision.subject)
        and revision.op == "link"
        and all(
            end in records and age(revision, end) > SETTLED
            for end in (revision.fields["from"], revision.fields["to"])
        )
    ]
    graph.timelines.load(revision.subject for revision in late)
    outcomes = [graph.timelines.slot(r.subject).outcome(r.revision)[0] for r in late]
    return Week(
        created=len({r.subject for r in own if not age(r, r.subject)}),
        revisited=len({r.subject for r in own if age(r, r.subject) > SETTLED}),
        late_links=outcomes.count(Outcome.WRITTEN),
    )
