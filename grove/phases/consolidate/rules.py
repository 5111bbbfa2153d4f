"""The part of consolidation that needs no model."""

from collections.abc import Collection

from grove.core.ids import SHARED, RecordId
from grove.phases.consolidate.contradictions import circles, opposite_claims, outlived_disputes
from grove.phases.consolidate.convergence import ANCHORS, converging
from grove.phases.consolidate.mentions import co_mentions
from grove.phases.consolidate.progress import Window
from grove.phases.consolidate.support import by_the_rules, derived_downstream, footings
from grove.phases.shared.plan_writer import Desk
from grove.phases.shared.plans import Plan
from grove.phases.shared.records import by_project

_RECORDS_A_STEP = 50


def apply_rules(desk: Desk, window: Window) -> None:
    review_support(desk, window.shaken)
    for project, ids in by_project(sorted({*window.changed, *window.linked}), _RECORDS_A_STEP):
        if not desk.carry_on():
            return
        desk.commit(project, _findings(desk, project, ids, window))
    changed = map(RecordId.split, window.changed)
    for project in sorted({parts.project for parts in changed if parts.type in ANCHORS} - {SHARED}):
        with desk.graph(None) as graph:
            plans = list(converging(graph, project))
        desk.commit(SHARED, plans)


def review_support(desk: Desk, shaken: Collection[str]) -> None:
    """Retracting one derived record may leave the next without support, so it goes round again."""
    with desk.graph(None) as graph:
        derived = derived_downstream(graph, shaken)
    written = len(derived)
    while written and desk.carry_on():
        written = 0
        for project, ids in by_project(derived, _RECORDS_A_STEP):
            with desk.graph(None) as graph:
                plans = [by_the_rules(graph, footing) for footing in footings(graph, ids)]
            written += desk.commit(project, list(filter(None, plans)))


def _findings(desk: Desk, project: str, ids: Collection[str], window: Window) -> list[Plan]:
    plans: list[Plan] = []
    # In curated mode, taking a dispute back would only add a second item to the inbox.
    may_close = desk.parts.settings.review != "curated"
    with desk.graph(project) as graph:
        records = graph.records(ids)
        graph.links(records)
        for record in records.values():
            plans += circles(graph, record)
            if record.id in window.changed:
                plans += opposite_claims(graph, record)
                plans += co_mentions(graph, record)
                plans += outlived_disputes(graph, record) if may_close else ()
    return plans
