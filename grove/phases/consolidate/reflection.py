"""The part of consolidation that asks a model. No prompt holds two projects."""

from collections.abc import Collection, Sequence
from datetime import date
from functools import partial

from grove.core.ids import SHARED
from grove.core.records import Record
from grove.core.values import digest
from grove.phases.consolidate.consolidator import Consolidator
from grove.phases.consolidate.groups import gather, weigh
from grove.phases.consolidate.progress import Window
from grove.phases.consolidate.rules import review_support
from grove.phases.consolidate.summaries import activity, material, summary, summary_id
from grove.phases.consolidate.support import (
    Footing,
    derived_again,
    derived_downstream,
    footings,
    is_enough,
)
from grove.phases.shared.consulting import Answer, consult
from grove.phases.shared.plan_writer import Desk
from grove.phases.shared.plans import guessable_verbs
from grove.phases.shared.provenance import showable
from grove.phases.shared.records import by_project, fingerprint, is_established, stands

_CHANGED_A_CALL = 16
_CHANGED_A_STEP = 10 * _CHANGED_A_CALL
_SOURCES_SHOWN = 60


class Reflection:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._zone = desk.parts.settings.zone
        self._model = Consolidator(desk.parts.model, self._zone, desk.work.meter)

    def on_changes(self, window: Window) -> None:
        self._derive_again(window.shaken)
        for project, ids in by_project(window.changed, _CHANGED_A_STEP):
            with self._desk.graph(project) as graph:
                records = showable(graph.tx, filter(is_established, graph.records(ids).values()))
            cases = {digest("group", fingerprint(record)): record for record in records}
            consult(self._desk, project, cases, _CHANGED_A_CALL, partial(self._conclude, project))

    def on_week(self, monday: date) -> None:
        with self._desk.parts.store.read() as tx:
            projects = activity(tx, monday, self._zone)
        for project, ids in sorted(projects.items()):
            with self._desk.graph(project) as graph:
                records = material(graph, project, monday, ids)
            if records:
                cases = {digest("week", summary_id(project, monday)): records}
                consult(self._desk, project, cases, 1, partial(self._summarize, project, monday))

    def _conclude(self, project: str, changed: list[Record]) -> Answer:
        with self._desk.graph(project) as graph:
            group, verbs = gather(graph, changed), guessable_verbs(graph)
        if len(group.shown) < 2:
            return Answer([])
        conclusions = self._model.conclude(group.changed, group.nearby, group.links, verbs)
        with self._desk.graph(project) as graph:
            plans = weigh(graph, group, conclusions)
        self._desk.work.counts.update("unsupported" for plan in plans if plan is None)
        # A title makes an id, so of two patterns with one title only one is kept.
        distinct = {(p.changes[0].op == "put" and p.changes[0].id) or p.key: p for p in plans if p}
        return Answer(list(distinct.values()))

    def _summarize(self, project: str, monday: date, cases: Sequence[list[Record]]) -> Answer:
        [records] = cases
        return Answer(summary(project, monday, records, self._model.summarize(monday, records)))

    def _derive_again(self, shaken: Collection[str]) -> None:
        """Sources first, since deriving one again changes what the next one rests on."""
        with self._desk.graph(None) as graph:
            waiting = set(derived_downstream(graph, shaken))
        while waiting and self._desk.carry_on():
            with self._desk.graph(None) as graph:
                found = footings(graph, sorted(waiting))
            ready = [f for f in found if waiting.isdisjoint(s.id for s in f.sound)] or found
            for footing in ready:
                self._rederive(footing)
            review_support(self._desk, [footing.record.id for footing in ready])
            waiting = {f.record.id for f in found} - {footing.record.id for footing in ready}

    def _rederive(self, footing: Footing) -> None:
        record, project = footing.record, footing.record.project or SHARED
        if not (stands(record) and footing.is_flagged) or len(footing.sound) > _SOURCES_SHOWN:
            return
        with self._desk.graph(project) as graph:
            shown = [record, *footing.sound]
            visible = [r for r in showable(graph.tx, shown) if graph.caller.sees_record(r.id)]
            if visible != shown or not is_enough(graph, footing):
                return

        def ask(_: list[Footing]) -> Answer:
            answer = self._model.rederive(record, footing.sound)
            return Answer([derived_again(footing, answer)] if answer else [])

        consult(self._desk, project, {footing.key: footing}, 1, ask)
