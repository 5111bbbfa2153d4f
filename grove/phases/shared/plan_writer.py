"""One run's reading and writing: each plan is carried out once, and only if it still holds."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from grove.core.callers import GROVE
from grove.core.changes import Change
from grove.core.ids import SHARED
from grove.core.values import Value
from grove.graph import Graph
from grove.graph.timelines import Folder
from grove.phases.phase import Work
from grove.phases.shared.plans import Plan
from grove.phases.shared.records import by_upkeep
from grove.store import Shelf, Tx

MOST_ATTEMPTS = 3


class Mark(Value):
    """Kept under a hash, so that there is no text here for forgetting to erase."""

    done: bool = False
    attempts: int = 0  # of a model

    @property
    def is_open(self) -> bool:
        return not self.done and self.attempts < MOST_ATTEMPTS


MARKS = Shelf("upkeep_mark", Mark)


def open_marks(tx: Tx, keys: Collection[str]) -> dict[str, Mark]:
    stored = MARKS.on(tx.session).get_many(keys)
    marks = {key: stored.get(key, Mark()) for key in keys}
    return {key: mark for key, mark in marks.items() if mark.is_open}


class Desk:
    def __init__(self, work: Work) -> None:
        self.work = work
        self.parts = work.parts
        self.left_undone = False  # something is to be looked at again, so no mark may pass it
        with self.parts.store.read() as tx:
            self._epoch = tx.head.epoch

    @contextmanager
    def graph(self, project: str | None) -> Iterator[Graph]:
        """One project with the shared records; for None, everything."""
        with self.parts.store.read() as tx:
            yield Graph(tx, self.parts.ontology, GROVE.within(project), project=project)

    def carry_on(self) -> bool:
        going = self.parts.pace.carry_on()
        self.left_undone |= not going
        return going

    def commit(self, project: str, plans: Sequence[Plan], settled: Collection[str] = ()) -> int:
        """Returns how many plans it wrote. `settled` is marked done if none had gone stale."""
        if not (plans or settled) or self.parts.projects.is_ignored(project):
            return 0
        with self.work.write() as tx:
            if tx.head.epoch != self._epoch:  # a plan may hold text that is now forgotten
                self.left_undone = True
                return 0
            first = {plan.key: plan for plan in reversed(plans)}
            waiting = open_marks(tx, first)
            new = [plan for plan in reversed(first.values()) if plan.key in waiting]
            folder = Folder(tx, self.parts.ontology)
            folder.load(name for plan in new for name in _subjects(folder, plan))
            fresh = [plan for plan in new if _is_fresh(folder, plan)]
            wanted = [plan for plan in fresh if not _were_linked(folder, plan)]
            self._submit(tx, project, wanted)
            whole = len(fresh) == len(new)
            done = [*(plan.key for plan in fresh), *(settled if whole else ())]
            MARKS.on(tx.session).put_many(dict.fromkeys(done, Mark(done=True)))
        self.left_undone |= not whole
        self.work.counts.update(plan.finding for plan in wanted)
        return len(wanted)

    def _submit(self, tx: Tx, project: str, plans: Sequence[Plan]) -> None:
        changes: list[Change] = []
        held: list[int] = []
        for plan in plans:
            if plan.held:
                held += range(len(changes), len(changes) + len(plan.changes))
            changes += plan.changes
        if changes:
            self.work.submit(tx, changes, None if project == SHARED else project, held)


def _subjects(folder: Folder, plan: Plan) -> list[str]:
    return [*(record.id for record in plan.read), *_slots(folder, plan)]


def _slots(folder: Folder, plan: Plan) -> list[str]:
    ends = [record.id for record in plan.read]
    return [
        folder.ontology.slot(source, verb, target)
        for verb in plan.unless_linked_by
        for source, target in (ends, ends[::-1])
    ]


def _is_fresh(folder: Folder, plan: Plan) -> bool:
    """`expected_revision` cannot guard a link's ends or a pattern's sources, so this does."""
    return all(
        by_upkeep(revision)
        for record in plan.read
        for revision in folder.revisions(record.id)
        if revision.revision > record.revision
    )


def _were_linked(folder: Folder, plan: Plan) -> bool:
    ends = {record.id for record in plan.read}
    return any(set(pair) == ends for slot in _slots(folder, plan) for pair in folder.pairs(slot))
