"""Reads some records of one project, and says what the rules find and what a model could settle."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from grove.core.callers import GROVE
from grove.core.fold.slot import CONTRADICTS
from grove.core.records import Record
from grove.core.terms import query_terms
from grove.core.turns import Turn
from grove.core.values import Basis, digest
from grove.graph import Graph
from grove.graph.ground import Moves, checkouts, moved_ground
from grove.graph.lookups import turns_with
from grove.graph.volunteering import on_the_record, showable
from grove.phases.cleanup.cleaner import Case
from grove.phases.cleanup.duplicates import merge, seniority, twins
from grove.phases.cleanup.regions import beside
from grove.phases.cleanup.staleness import stale_state
from grove.phases.cleanup.verification import after_moves, after_recheck, is_due, recheck
from grove.phases.phase import PhaseRun
from grove.phases.shared.plans import Plan, guessable_verbs
from grove.phases.shared.records import SEARCH_TERMS, fingerprint, is_established, similar, stands
from grove.phases.shared.wording import Relation

_TURNS_SEARCHED = 30
_TURNS_SHOWN = 3
_NEIGHBOURS_SHOWN = 6


class CleanupSurvey:
    """What cleanup finds in one region, before anything is written."""

    def __init__(self, phase_run: PhaseRun, graph: Graph, ids: Sequence[str]) -> None:
        self.checks: list[Plan] = []  # certain, so no model is asked about them
        self.proposals: dict[tuple[str, str], Plan] = {}  # by question and record
        self.cases: dict[str, Case] = {}
        self.verbs = guessable_verbs(graph)
        self._phase_run = phase_run
        self._graph = graph
        self._settings = phase_run.context.settings
        self._has_model = bool(phase_run.context.model.name)
        host = phase_run.context.projects.host
        self._roots = checkouts(graph, graph.project or "", host)
        records = list(filter(stands, graph.records(ids).values()))
        # A shared record's links lead into projects that this graph does not show.
        self._links = Graph(graph.tx, graph.ontology, GROVE).links(ids)
        graph.timelines.load(r.id for r in records if r.verify or r.type == "task")
        moved = moved_ground(graph, records, host)
        for record in records:
            self._verify(record, moved.get(record.id, {}))
            if is_established(record):
                self._look_for_staleness(record)
                self._look_around(record)
            elif record.extracted and record.type == "task":
                self._retire_if_idle(record)

    def _verify(self, record: Record, moves: Moves) -> None:
        now = self._graph.valid_at
        result = recheck(self._graph, record, self._roots)
        rechecked = after_recheck(record, result, now) if result else None
        if plan := rechecked or after_moves(record, moves):
            self.checks.append(plan)
        if result == "elsewhere" and record.verify and is_due(record, now):
            self._phase_run.counts.update(still_due=1)
            since = max(record.state_from, record.verify.checked_at or record.state_from)
            if record.basis is not Basis.DERIVED and (turns := self._later_turns(record, since)):
                self._put_case(Case("due", record, turns=turns))

    def _look_for_staleness(self, record: Record) -> None:
        if plan := stale_state(self._graph, record, self._links[record.id], self._settings):
            self.proposals["stale", record.id] = plan
            if turns := self._later_turns(record, record.state_from):
                self._put_case(Case("stale", record, turns=turns))

    def _retire_if_idle(self, todo: Record) -> None:
        if plan := stale_state(self._graph, todo, self._links[todo.id], self._settings):
            self.checks.append(plan)

    def _look_around(self, record: Record) -> None:
        near = similar(self._graph, " ".join([record.title, *record.aliases]))
        next_to_it = self._graph.records(beside(self._graph.tx, record.id))
        candidates = {r.id: r for r in near} | next_to_it
        alike = twins(record, candidates.values(), self._settings.zone)
        # Each record proposes only its own merge, so three twins give two proposals.
        elders = [
            candidates[key] for key in alike if seniority(candidates[key]) < seniority(record)
        ]
        if elder := min(elders, key=lambda r: alike[r.id] is Relation.NEAR, default=None):
            if alike[elder.id] is Relation.SAME:
                self.proposals["duplicate", record.id] = merge(
                    record, elder, "they are named alike"
                )
            self._put_case(Case("duplicate", record, self._showable([elder])))
        if self._is_isolated(record):
            self._phase_run.counts.update(isolated=1)
            others = self._showable(r for r in near if r.id != record.id and r.id not in alike)
            self._put_case(Case("isolated", record, others[:_NEIGHBOURS_SHOWN]))

    def _is_isolated(self, record: Record) -> bool:
        """Consolidation may take back a dispute, which must not make new work for cleanup."""
        return all(link.verb == CONTRADICTS for link in self._links[record.id])

    def _later_turns(self, record: Record, since: datetime) -> list[Turn]:
        if not self._has_model:
            return []
        turns = turns_with(self._graph, query_terms(record.title)[:SEARCH_TERMS], _TURNS_SEARCHED)
        quoted = {item.locator for item in record.evidence}
        later = [turn for turn in turns if turn.at > since and turn.id not in quoted]
        return on_the_record(self._graph.tx, later)[:_TURNS_SHOWN]

    def _showable(self, records: Iterable[Record]) -> list[Record]:
        return showable(self._graph.tx, records) if self._has_model else []

    def _put_case(self, case: Case) -> None:
        if not (case.others or case.turns) or not self._showable([case.record]):
            return
        # An isolated record is asked about once, however its neighbours come and go.
        others = [] if case.question == "isolated" else list(map(fingerprint, case.others))
        turns = sorted(turn.id for turn in case.turns)
        self.cases[digest(case.question, fingerprint(case.record), others, turns)] = case
