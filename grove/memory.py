"""The facade: wires the parts together, and holds no rules."""

from datetime import UTC, datetime
from typing import Self

from grove.agent.ask import Asker
from grove.agent.budget import Budget
from grove.agent.interpreter import Interpreter
from grove.agent.model import Model
from grove.capture.intake import Intake
from grove.capture.scanner import Scanner
from grove.capture.tailer import Tailer
from grove.domain.times import Clock
from grove.graph.graphs import Graphs
from grove.graph.projection import ensure_built
from grove.pacing import Pace
from grove.phases.batches import Batches
from grove.phases.cleanup import Cleanup
from grove.phases.consolidate import Consolidate
from grove.phases.runner import Runner
from grove.phases.update import Update
from grove.phases.work import Parts
from grove.projects import Projects
from grove.recall.recaller import Recaller
from grove.reconcile import Reconciler
from grove.reconcile.promotion import promote
from grove.services.deliveries import Deliveries
from grove.services.directing import Director
from grove.services.forgetting import WithRetention
from grove.services.health import Health
from grove.services.notes.folders import NoteFolders
from grove.services.remedies import Remedies
from grove.services.tickets import Tickets
from grove.services.tokens import Tokens
from grove.settings import Settings
from grove.store import open_store


def system_clock() -> datetime:
    return datetime.now(UTC)


class Memory:
    def __init__(self, settings: Settings, clock: Clock = system_clock) -> None:
        self.settings = settings
        self.ontology = ontology = settings.full_ontology()
        self.store = store = open_store(settings, clock)
        ensure_built(store, ontology)

        self.pace = pace = Pace()
        self.projects = projects = Projects(settings.capture)
        self.graphs = Graphs(store, ontology, projects, settings.zone)
        self.reconciler = Reconciler(settings, ontology, projects)
        self.recaller = recaller = Recaller(store, settings, pace)
        self.model = model = Model(settings.model, Budget(store, settings))
        self.parts = parts = Parts(
            settings, ontology, store, projects, self.reconciler, recaller, model, pace
        )

        intake = Intake(projects, lambda tx, turns: promote(tx, ontology, turns))
        tailer = Tailer(store, settings, projects, intake, pace)
        self.scanner = Scanner(store, settings, projects, tailer, pace)
        self.notes = NoteFolders(parts)
        self.deliveries = Deliveries(parts, intake, tailer, self.notes)

        self.batches = batches = Batches(parts)
        interpreter = Interpreter(model, settings, ontology)
        self.runner = Runner(
            parts,
            [
                Update(parts, batches, interpreter),
                WithRetention(Cleanup(parts), parts),
                Consolidate(parts),
            ],
        )
        self.director = Director(parts, batches, interpreter)
        self.asker = Asker(model, self.graphs, recaller, settings)
        self.health = Health(parts, self.runner, self.scanner)
        self.remedies = Remedies(store, self.runner, batches, self.scanner)
        self.tickets = Tickets()
        self.tokens = Tokens(store, projects)

    def close(self) -> None:
        self.pace.stopping.set()
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
