"""Measures whether the graph is connected, evidenced and being revisited."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime, timedelta
from itertools import filterfalse, islice
from typing import NamedTuple

from grove.core.ids import is_link
from grove.core.revisions import Revision
from grove.core.schemas.insight import Audit, Week
from grove.core.values import Outcome, Standing
from grove.features.backup.provenance import restored
from grove.graph import Graph
from grove.graph.lookups import revisions_since
from grove.graph.write.review import inbox

WEEK = timedelta(days=7)
SETTLED = timedelta(hours=1)  # sooner than this, a change belongs to the sitting that made it
_PAGE = 500


def audit(graph: Graph) -> Audit:
    census, after = _Census(), ""
    while ids := graph.ids(after=after, limit=_PAGE):
        census.add(_afresh(graph), ids)
        after = ids[-1]
    records = census.unretracted
    links = [link for link in census.links.values() if records.issuperset(link.ends)]
    isolated = len(records.difference(end for link in links for end in link.ends))
    total = max(len(records), 1)
    return Audit(
        records=len(records),
        retracted=len(census.created) - len(records),
        links=len(links),
        links_per_record=round(len(links) / total, 3),
        isolated=isolated,
        isolated_share=round(isolated / total, 3),
        by_type=dict(census.types.most_common()),
        by_verb=dict(Counter(link.verb for link in links).most_common()),
        unchecked=census.unchecked,
        overdue=census.overdue,
        disputes=sum(item.outcome is Outcome.DISPUTED for item in inbox(graph.tx, graph.caller)),
        seven_days=_week(graph, census.created),
    )


class _Link(NamedTuple):
    verb: str
    ends: tuple[str, str]


class _Census:
    """The little that the audit keeps of each record and link, which it reads a page at a time."""

    def __init__(self) -> None:
        self.created: dict[str, datetime] = {}
        self.unretracted: set[str] = set()
        self.links: dict[str, _Link] = {}
        self.types: Counter[str] = Counter()
        self.unchecked = 0
        self.overdue = 0

    def add(self, graph: Graph, ids: list[str]) -> None:
        everything = graph.records(ids)
        self.created.update((key, record.created_at) for key, record in everything.items())
        records = {key: r for key, r in everything.items() if r.standing is not Standing.RETRACTED}
        self.unretracted.update(records)
        for record in records.values():
            due = record.verify.due if record.verify and record.active else None
            self.types[record.type] += 1
            self.unchecked += not any(item.checked for item in record.evidence)
            self.overdue += due is not None and due <= graph.valid_at
        for touching in graph.links(records).values():
            for link in touching:
                self.links[link.id] = _Link(link.verb, (link.from_, link.to))


def _afresh(graph: Graph) -> Graph:
    """A graph remembers all that it has read."""
    return Graph(graph.tx, graph.ontology, graph.caller)


def _week(graph: Graph, created: Mapping[str, datetime]) -> Week:
    def age(revision: Revision, record: str) -> timedelta:
        return revision.recorded_at - created[record]

    def is_late_link(revision: Revision) -> bool:
        if not is_link(revision.subject) or revision.op != "link":
            return False
        ends = (revision.fields["from"], revision.fields["to"])
        return all(end in created and age(revision, end) > SETTLED for end in ends)

    new, revisited, late_links = set[str](), set[str](), 0
    recent = filterfalse(restored(graph.tx), revisions_since(graph, graph.valid_at - WEEK))
    while page := list(islice(recent, _PAGE)):
        own = [revision for revision in page if revision.subject in created]
        new.update(r.subject for r in own if not age(r, r.subject))
        revisited.update(r.subject for r in own if age(r, r.subject) > SETTLED)
        late, timelines = list(filter(is_late_link, page)), _afresh(graph).timelines
        timelines.load(revision.subject for revision in late)
        outcomes = [timelines.slot(r.subject).outcome(r.revision)[0] for r in late]
        late_links += outcomes.count(Outcome.WRITTEN)
    return Week(created=len(new), revisited=len(revisited), late_links=late_links)
