"""The facade: wires the parts together, and holds no rules."""

from datetime import UTC, datetime
from typing import Self

from grove.capture.scanner import Scanner
from grove.capture.tailer import Tailer
from grove.capture.turn_writer import TurnWriter
from grove.capture.upgrade import Upgrade
from grove.core.pacing import BackgroundThrottle
from grove.core.settings import Settings
from grove.core.times import Clock
from grove.features.ask.asker import Asker
from grove.features.directives import Directives
from grove.features.failure_actions import FailureActions
from grove.features.forget import WithRetention
from grove.features.ingest import Ingest
from grove.features.live_settings import LiveSettings
from grove.features.notes.folders import NoteFolders
from grove.features.status import Health
from grove.features.tickets import Tickets
from grove.features.tokens import Tokens
from grove.graph.graphs import Graphs
from grove.graph.projection import ensure_built
from grove.graph.projects import Projects
from grove.graph.write import Reconciler
from grove.llm.budget import Budget
from grove.llm.model import Model
from grove.phases.cleanup import Cleanup
from grove.phases.consolidate import Consolidate
from grove.phases.extract.extraction import Extraction, reopen
from grove.phases.extract.extractors import extractors
from grove.phases.phase import Context
from grove.phases.runner import Runner
from grove.phases.update.batches import Batches
from grove.phases.update.interpreter import Interpreter
from grove.phases.update.phase import Update
from grove.recall.recaller import Recaller
from grove.store import open_store


def system_clock() -> datetime:
    return datetime.now(UTC)


class Memory:
    """One open Grove: the store, and every part that works on it."""

    def __init__(self, settings: Settings, clock: Clock = system_clock) -> None:
        self.settings = settings
        self.ontology = ontology = settings.full_ontology()
        self.store = store = open_store(settings, clock)
        ensure_built(store, ontology)

        self.throttle = throttle = BackgroundThrottle()
        self.projects = projects = Projects(settings.capture, settings.home)
        self.graphs = Graphs(store, ontology, projects, settings.zone)
        self.reconciler = Reconciler(settings, ontology, projects)
        self.recaller = recaller = Recaller(store, settings, throttle)
        self.model = model = Model(settings.model, Budget(store, settings))
        self.context = context = Context(
            settings, ontology, store, projects, self.reconciler, recaller, model, throttle
        )

        turn_writer = TurnWriter(projects, self.reconciler.promote, reopen)
        tailer = Tailer(store, settings, projects, turn_writer, throttle)
        upgrade = Upgrade(store, tailer, turn_writer, throttle)
        self.scanner = Scanner(store, settings, projects, tailer, throttle, upgrade)
        self.notes = NoteFolders(context)
        self.live_settings = LiveSettings(settings, projects, self.scanner, self.notes)
        self.ingest = Ingest(context, turn_writer, tailer, self.notes)

        self.extraction = extraction = Extraction(context, extractors(context), upgrade.finish)
        self.batches = batches = Batches(context)
        interpreter = Interpreter(model, settings, ontology)
        self.runner = Runner(
            context,
            [
                Update(context, extraction, batches, interpreter),
                WithRetention(Cleanup(context), context),
                Consolidate(context),
            ],
        )
        self.directives = Directives(context, batches, interpreter)
        self.asker = Asker(model, self.graphs, recaller, settings)
        self.health = Health(context, self.runner, self.scanner)
        self.failure_actions = FailureActions(store, self.runner, batches, self.scanner, extraction)
        self.tickets = Tickets()
        self.tokens = Tokens(store, projects)

    def close(self) -> None:
        self.throttle.stopping.set()
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
