"""One run's reading and writing: each plan is carried out once, and only if it still holds."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from grove.core.callers import GROVE
from grove.core.changes import Change
from grove.core.ids import SHARED
from grove.core.values import Value
from grove.graph import Graph
from grove.graph.timelines import Timelines
from grove.phases.phase import PhaseRun
from grove.phases.shared.plans import Plan
from grove.phases.shared.records import by_upkeep
from grove.store import StoredKind, Tx

MOST_ATTEMPTS = 3


class Attempt(Value):
    """Kept under a hash, so that there is no text here for forgetting to erase."""

    done: bool = False
    attempts: int = 0  # of a model

    @property
    def is_open(self) -> bool:
        return not self.done and self.attempts < MOST_ATTEMPTS


ATTEMPTS = StoredKind("upkeep_mark", Attempt, forget=None)


def open_attempts(tx: Tx, keys: Collection[str]) -> dict[str, Attempt]:
    stored = ATTEMPTS.on(tx.session).get_many(keys)
    attempts = {key: stored.get(key, Attempt()) for key in keys}
    return {key: attempt for key, attempt in attempts.items() if attempt.is_open}


class PlanWriter:
    """Commits the changes that a cleanup or consolidation run has planned."""

    def __init__(self, phase_run: PhaseRun) -> None:
        self.phase_run = phase_run
        self.context = phase_run.context
        self.left_undone = False  # something is to be looked at again, so no mark may pass it
        with self.context.store.read() as tx:
            self._epoch = tx.head.epoch

    @contextmanager
    def graph(self, project: str | None) -> Iterator[Graph]:
        """One project with the shared records; for None, everything."""
        with self.context.store.read() as tx:
            members = tx.merges.with_same_readers(project) if project else [project]
            yield Graph(tx, self.context.ontology, GROVE.within(*members), project=project)

    def is_ignored(self, project: str) -> bool:
        with self.context.store.read() as tx:
            return self.context.projects.ignores(tx, project)

    def carry_on(self) -> bool:
        going = self.context.throttle.carry_on()
        self.left_undone |= not going
        return going

    def commit(self, project: str, plans: Sequence[Plan], settled: Collection[str] = ()) -> int:
        """Returns how many plans it wrote. `settled` is marked done if none had gone stale."""
        if not (plans or settled) or self.is_ignored(project):
            return 0
        with self.phase_run.write() as tx:
            if tx.head.epoch != self._epoch:  # a plan may hold text that is now forgotten
                self.left_undone = True
                return 0
            first = {plan.key: plan for plan in reversed(plans)}
            waiting = open_attempts(tx, first)
            new = [plan for plan in reversed(first.values()) if plan.key in waiting]
            timelines = Timelines(tx, self.context.ontology)
            timelines.load(name for plan in new for name in _subjects(timelines, plan))
            fresh = [plan for plan in new if _is_fresh(timelines, plan)]
            wanted = [plan for plan in fresh if not _were_linked(timelines, plan)]
            self._submit(tx, project, wanted)
            whole = len(fresh) == len(new)
            done = [*(plan.key for plan in fresh), *(settled if whole else ())]
            ATTEMPTS.on(tx.session).put_many(dict.fromkeys(done, Attempt(done=True)))
        self.left_undone |= not whole
        self.phase_run.counts.update(plan.finding for plan in wanted)
        return len(wanted)

    def _submit(self, tx: Tx, project: str, plans: Sequence[Plan]) -> None:
        changes: list[Change] = []
        held: list[int] = []
        for plan in plans:
            if plan.held:
                held += range(len(changes), len(changes) + len(plan.changes))
            changes += plan.changes
        if changes:
            self.phase_run.submit(tx, changes, None if project == SHARED else project, held)


def _subjects(timelines: Timelines, plan: Plan) -> list[str]:
    return [*(record.id for record in plan.read), *_slots(timelines, plan)]


def _slots(timelines: Timelines, plan: Plan) -> list[str]:
    ends = [record.id for record in plan.read]
    return [
        timelines.ontology.slot(source, verb, target)
        for verb in plan.unless_linked_by
        for source, target in (ends, ends[::-1])
    ]


def _is_fresh(timelines: Timelines, plan: Plan) -> bool:
    """`expected_revision` cannot guard a link's ends or a pattern's sources, so this does."""
    return all(
        by_upkeep(revision)
        for record in plan.read
        for revision in timelines.revisions(record.id)
        if revision.revision > record.revision
    )


def _were_linked(timelines: Timelines, plan: Plan) -> bool:
    ends = {record.id for record in plan.read}
    return any(
        set(pair) == ends for slot in _slots(timelines, plan) for pair in timelines.pairs(slot)
    )
