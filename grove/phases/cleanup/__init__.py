"""The cleanup phase: one bounded region a run, least recently visited first."""

from collections.abc import Sequence
from datetime import timedelta

from grove.core.errors import ModelOutage
from grove.core.schemas.runs import PhaseName, PhaseState
from grove.core.times import has_passed
from grove.phases.cleanup.cleaner import Case, judge
from grove.phases.cleanup.regions import note_visit
from grove.phases.cleanup.rulings import weigh
from grove.phases.cleanup.survey import CleanupSurvey
from grove.phases.phase import Context, PhaseRun
from grove.phases.shared.consulting import ModelAnswer, consult
from grove.phases.shared.for_prompt import sizes_for
from grove.phases.shared.plan_writer import PlanWriter
from grove.phases.shared.records import by_project
from grove.store import Tx

_REGIONS_ON_REQUEST = 5
_RECORDS_A_STEP = 100


class Cleanup:
    """The phase that looks for stale, duplicate and unchecked records."""

    name: PhaseName = "cleanup"

    def __init__(self, context: Context) -> None:
        self._context = context
        self._settings = context.settings.cleanup
        self._opened_at = context.store.clock()

    def due(self, tx: Tx, state: PhaseState) -> str | None:
        throttle = timedelta(seconds=self._settings.every_seconds)
        return (
            "schedule" if has_passed(throttle, state.last_run or self._opened_at, tx.now) else None
        )

    def run(self, phase_run: PhaseRun) -> None:
        writer = PlanWriter(phase_run)
        size = self._settings.region_records * (_REGIONS_ON_REQUEST if phase_run.forced else 1)
        with self._context.store.read() as tx:
            region = tx.projections.least_visited(size)
        outage: ModelOutage | None = None
        for project, ids in by_project(region, _RECORDS_A_STEP):
            if not writer.carry_on():
                break
            with writer.graph(project) as graph:
                survey = CleanupSurvey(phase_run, graph, ids)
            writer.commit(project, survey.checks)
            outage = outage or self._consult(writer, project, survey)
            writer.commit(project, list(survey.proposals.values()))
            self._leave(phase_run, ids)
        if outage:
            raise outage

    def _consult(
        self, writer: PlanWriter, project: str, survey: CleanupSurvey
    ) -> ModelOutage | None:
        """An outage is handed back, so that the rules finish the region first."""

        def ask(cases: list[Case]) -> ModelAnswer:
            model, zone = self._context.model, self._context.settings.zone
            rulings = judge(model, cases, survey.verbs, zone, writer.phase_run.usage)
            with writer.graph(project) as graph:
                return weigh(graph, rulings, survey.proposals)

        try:
            consult(writer, project, survey.cases, sizes_for(self._context.model).cases, ask)
        except ModelOutage as outage:
            return outage
        return None

    @staticmethod
    def _leave(phase_run: PhaseRun, ids: Sequence[str]) -> None:
        phase_run.looked_at += ids
        with phase_run.write() as tx:
            note_visit(tx, ids)
