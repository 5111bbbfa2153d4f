"""The part of consolidation that needs no model."""

from collections.abc import Collection

from grove.core.ids import SHARED, RecordId
from grove.phases.consolidate.contradictions import circles, opposite_claims, outlived_disputes
from grove.phases.consolidate.convergence import ANCHORS, converging
from grove.phases.consolidate.matters import TitleVectors, same_matter
from grove.phases.consolidate.mentions import co_mentions
from grove.phases.consolidate.progress import Window
from grove.phases.consolidate.support import by_the_rules, derived_downstream, sources_of
from grove.phases.shared.plan_writer import PlanWriter
from grove.phases.shared.plans import Plan
from grove.phases.shared.records import by_project

_RECORDS_A_STEP = 50


def apply_rules(writer: PlanWriter, window: Window, titles: TitleVectors) -> None:
    review_support(writer, window.shaken)
    for project, ids in by_project(sorted({*window.changed, *window.linked}), _RECORDS_A_STEP):
        if not writer.carry_on():
            return
        writer.commit(project, _findings(writer, project, ids, window, titles))
    changed = map(RecordId.split, window.changed)
    for project in sorted(
        {context.project for context in changed if context.type in ANCHORS} - {SHARED}
    ):
        with writer.graph(None) as graph:
            plans = list(converging(graph, project))
        writer.commit(SHARED, plans)


def review_support(writer: PlanWriter, shaken: Collection[str]) -> None:
    """Retracting one derived record may leave the next without support, so it goes round again."""
    with writer.graph(None) as graph:
        derived = derived_downstream(graph, shaken)
    written = len(derived)
    while written and writer.carry_on():
        written = 0
        for project, ids in by_project(derived, _RECORDS_A_STEP):
            with writer.graph(None) as graph:
                plans = [by_the_rules(graph, sources) for sources in sources_of(graph, ids)]
            written += writer.commit(project, list(filter(None, plans)))


def _findings(
    writer: PlanWriter, project: str, ids: Collection[str], window: Window, titles: TitleVectors
) -> list[Plan]:
    plans: list[Plan] = []
    # In curated mode, taking a dispute back would only add a second item to the inbox.
    may_close = writer.context.settings.review != "curated"
    with writer.graph(project) as graph:
        records = graph.records(ids)
        graph.links(records)
        for record in records.values():
            plans += circles(graph, record)
            if record.id in window.changed:
                plans += opposite_claims(graph, record)
                plans += same_matter(graph, titles, record)
                plans += co_mentions(graph, record)
                plans += outlived_disputes(graph, record) if may_close else ()
    return plans
