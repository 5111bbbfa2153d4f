"""The part of consolidation that asks a model. No prompt holds two projects."""

from collections.abc import Collection, Sequence
from datetime import date
from functools import partial

from grove.core.ids import SHARED
from grove.core.records import Record
from grove.core.values import digest
from grove.graph.volunteering import showable
from grove.phases.consolidate.consolidator import Consolidator
from grove.phases.consolidate.groups import gather, weigh
from grove.phases.consolidate.progress import Window
from grove.phases.consolidate.rules import review_support
from grove.phases.consolidate.summaries import activity, material, summary, summary_id
from grove.phases.consolidate.support import (
    Sources,
    derived_again,
    derived_downstream,
    is_enough,
    sources_of,
)
from grove.phases.shared.consulting import ModelAnswer, consult
from grove.phases.shared.for_prompt import sizes_for
from grove.phases.shared.plan_writer import PlanWriter
from grove.phases.shared.plans import guessable_verbs
from grove.phases.shared.records import by_project, fingerprint, is_established, stands

_CHANGED_A_STEP = 160


class Reflection:
    """Chooses what one consolidation run shows to the model, and writes its conclusions."""

    def __init__(self, writer: PlanWriter) -> None:
        self._writer = writer
        self._zone = writer.context.settings.zone
        self._sizes = sizes_for(writer.context.model)
        self._model = Consolidator(writer.context.model, self._zone, writer.phase_run.usage)

    def on_changes(self, window: Window) -> None:
        self._derive_again(window.shaken)
        for project, ids in by_project(window.changed, _CHANGED_A_STEP):
            with self._writer.graph(project) as graph:
                records = showable(graph.tx, filter(is_established, graph.records(ids).values()))
            cases = {digest("group", fingerprint(record)): record for record in records}
            ask = partial(self._conclude, project)
            consult(self._writer, project, cases, self._sizes.changed, ask)

    def on_week(self, monday: date) -> None:
        with self._writer.context.store.read() as tx:
            projects = activity(tx, monday, self._zone)
        for project, ids in sorted(projects.items()):
            with self._writer.graph(project) as graph:
                records = material(graph, project, monday, ids)[: self._sizes.sources]
            if records:
                cases = {digest("week", summary_id(project, monday)): records}
                consult(self._writer, project, cases, 1, partial(self._summarize, project, monday))

    def _conclude(self, project: str, changed: list[Record]) -> ModelAnswer:
        with self._writer.graph(project) as graph:
            group, verbs = gather(graph, changed, self._sizes), guessable_verbs(graph)
        if len(group.shown) < 2:
            return ModelAnswer([])
        conclusions = self._model.conclude(group.changed, group.nearby, group.links, verbs)
        with self._writer.graph(project) as graph:
            plans = weigh(graph, group, conclusions)
        self._writer.phase_run.counts.update("unsupported" for plan in plans if plan is None)
        # A title makes an id, so of two patterns with one title only one is kept.
        distinct = {(p.changes[0].op == "put" and p.changes[0].id) or p.key: p for p in plans if p}
        return ModelAnswer(list(distinct.values()))

    def _summarize(self, project: str, monday: date, cases: Sequence[list[Record]]) -> ModelAnswer:
        [records] = cases
        return ModelAnswer(
            summary(project, monday, records, self._model.summarize(monday, records))
        )

    def _derive_again(self, shaken: Collection[str]) -> None:
        """Sources first, since deriving one again changes what the next one rests on."""
        with self._writer.graph(None) as graph:
            waiting = set(derived_downstream(graph, shaken))
        while waiting and self._writer.carry_on():
            with self._writer.graph(None) as graph:
                found = sources_of(graph, sorted(waiting))
            ready = [f for f in found if waiting.isdisjoint(s.id for s in f.sound)] or found
            for sources in ready:
                self._rederive(sources)
            review_support(self._writer, [sources.record.id for sources in ready])
            waiting = {f.record.id for f in found} - {sources.record.id for sources in ready}

    def _rederive(self, sources: Sources) -> None:
        record, project = sources.record, sources.record.project or SHARED
        if not (stands(record) and sources.is_flagged) or len(sources.sound) > self._sizes.sources:
            return
        with self._writer.graph(project) as graph:
            shown = [record, *sources.sound]
            visible = [r for r in showable(graph.tx, shown) if graph.caller.sees_record(r.id)]
            if visible != shown or not is_enough(graph, sources):
                return

        def ask(_: list[Sources]) -> ModelAnswer:
            answer = self._model.rederive(record, sources.sound)
            return ModelAnswer([derived_again(sources, answer)] if answer else [])

        consult(self._writer, project, {sources.key: sources}, 1, ask)
