"""The consolidate phase."""

from grove.domain.runs import PhaseName, PhaseState
from grove.phases.work import Parts, Work
from grove.store import Tx


class Consolidate:
    name: PhaseName = "consolidate"

    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def due(self, tx: Tx, state: PhaseState) -> str | None:
        return None

    def run(self, work: Work) -> None:
        work.note = "This phase is not built yet."
