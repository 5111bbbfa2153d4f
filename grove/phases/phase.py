"""What a phase is, and what it is handed for one run."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Protocol

from grove.core.callers import GROVE
from grove.core.changes import Change, Receipt
from grove.core.ontology import Ontology
from grove.core.pacing import BackgroundThrottle
from grove.core.schemas.runs import PhaseName, PhaseState
from grove.core.settings import Settings
from grove.core.turns import Source
from grove.graph.projects import Projects
from grove.graph.write import Reconciler, Submission, WriteOrigin
from grove.llm.budget import TokenUsage
from grove.llm.model import Model
from grove.phases.leases import Lease
from grove.recall.recaller import Recaller
from grove.store import Store, Tx


@dataclass(frozen=True, slots=True)
class Context:
    """What the phases are built from."""

    settings: Settings
    ontology: Ontology
    store: Store
    projects: Projects
    reconciler: Reconciler
    recaller: Recaller
    model: Model
    throttle: BackgroundThrottle


@dataclass(slots=True)
class PhaseRun:
    """One run. What is noted here ends up in its stored report."""

    id: str
    phase: PhaseName
    forced: bool  # asked for, so it waits for no quiet, pace or back-off
    context: Context
    lease: Lease
    usage: TokenUsage = field(default_factory=TokenUsage)
    looked_at: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    receipts: list[str] = field(default_factory=list)
    error: str | None = None  # some of the work failed, and the rest went on
    note: str | None = None
    at: Source | None = None  # the file and line in hand, for the ledger

    @contextmanager
    def write(self) -> Iterator[Tx]:
        """The only way in which a phase writes."""
        with self.context.store.write() as tx:
            self.lease.check(tx)
            yield tx

    def submit(
        self, tx: Tx, changes: Sequence[Change], project: str | None, held: Collection[int] = ()
    ) -> Receipt:
        """Grove's own changes. Those at the indexes in `held` only propose."""
        submission = Submission(
            changes,
            GROVE,
            WriteOrigin.GROVE,
            project,
            self.phase,
            run=self.id,
            held=frozenset(held),
        )
        return self.took(self.context.reconciler.apply(tx, submission))

    def took(self, receipt: Receipt) -> Receipt:
        self.receipts.append(receipt.id)
        self.counts.update(item.outcome.value for item in receipt.items)
        return receipt


class Phase(Protocol):
    """Update, cleanup or consolidation, as the runner sees it."""

    name: PhaseName

    def due(self, tx: Tx, state: PhaseState) -> str | None:
        """The reason to run now, if there is one. It is asked often, so it must be cheap."""

    def run(self, phase_run: PhaseRun) -> None:
        """A ModelOutage pauses the phase; any other error fails the run. Both reach the ledger."""
