"""The facade: wires the parts together, and holds no rules."""

from datetime import UTC, datetime
from typing import Self

from grove.capture.intake import Intake
from grove.capture.scanner import Scanner
from grove.capture.tailer import Tailer
from grove.core.pacing import Pace
from grove.core.settings import Settings
from grove.core.times import Clock
from grove.features.ask.asker import Asker
from grove.features.directives import Director
from grove.features.failure_actions import Remedies
from grove.features.forget import WithRetention
from grove.features.ingest import Deliveries
from grove.features.notes.folders import NoteFolders
from grove.features.status import Health
from grove.features.tickets import Tickets
from grove.features.tokens import Tokens
from grove.graph.graphs import Graphs
from grove.graph.projection import ensure_built
from grove.graph.projects import Projects
from grove.graph.write import Reconciler
from grove.graph.write.promotion import promote
from grove.llm.budget import Budget
from grove.llm.model import Model
from grove.phases.cleanup import Cleanup
from grove.phases.consolidate import Consolidate
from grove.phases.phase import Parts
from grove.phases.runner import Runner
from grove.phases.update.batches import Batches
from grove.phases.update.interpreter import Interpreter
from grove.phases.update.phase import Update
from grove.recall.recaller import Recaller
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
