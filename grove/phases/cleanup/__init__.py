"""The cleanup phase: one bounded region a run, least recently visited first."""

from collections.abc import Sequence
from datetime import timedelta

from grove.core.errors import ModelOutage
from grove.core.schemas.runs import PhaseName, PhaseState
from grove.phases.cleanup.cleaner import Case, judge
from grove.phases.cleanup.regions import Region, note_visit
from grove.phases.cleanup.rulings import weigh
from grove.phases.cleanup.survey import Survey
from grove.phases.phase import Parts, Work
from grove.phases.shared.consulting import Answer, consult
from grove.phases.shared.plan_writer import Desk
from grove.phases.shared.records import by_project
from grove.store import Tx

_REGIONS_ON_REQUEST = 5
_RECORDS_A_STEP = 100
_CASES_A_CALL = 12


class Cleanup:
    name: PhaseName = "cleanup"

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._settings = parts.settings.cleanup
        self._opened_at = parts.store.clock()

    def due(self, tx: Tx, state: PhaseState) -> str | None:
        pace = timedelta(seconds=self._settings.every_seconds)
        return "schedule" if tx.now >= (state.last_run or self._opened_at) + pace else None

    def run(self, work: Work) -> None:
        desk = Desk(work)
        size = self._settings.region_records * (_REGIONS_ON_REQUEST if work.forced else 1)
        with self._parts.store.read() as tx:
            region = Region(tx, size)
        outage: ModelOutage | None = None
        for project, ids in by_project(region.ids, _RECORDS_A_STEP):
            if not desk.carry_on():
                break
            with desk.graph(project) as graph:
                survey = Survey(work, graph, region, ids)
            desk.commit(project, survey.checks)
            outage = outage or self._consult(desk, project, survey)
            desk.commit(project, list(survey.proposals.values()))
            self._leave(work, ids)
        if outage:
            raise outage

    def _consult(self, desk: Desk, project: str, survey: Survey) -> ModelOutage | None:
        """An outage is handed back, so that the rules finish the region first."""

        def ask(cases: list[Case]) -> Answer:
            model, zone = self._parts.model, self._parts.settings.zone
            rulings = judge(model, cases, survey.verbs, zone, desk.work.meter)
            with desk.graph(project) as graph:
                return weigh(graph, rulings, survey.proposals)

        try:
            consult(desk, project, survey.cases, _CASES_A_CALL, ask)
        except ModelOutage as outage:
            return outage
        return None

    @staticmethod
    def _leave(work: Work, ids: Sequence[str]) -> None:
        work.looked_at += ids
        with work.write() as tx:
            note_visit(tx, ids)
