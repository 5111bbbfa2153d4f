"""Recall: the records and turns that bear on a query, and where memory stops."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import timedelta

from grove.core.callers import OWNER
from grove.core.pacing import BackgroundThrottle
from grove.core.records import Record
from grove.core.schemas.recollection import RecallRequest, Recollection, at_its_revision
from grove.core.schemas.status import SearchLimit
from grove.core.settings import Settings
from grove.graph import Graph
from grove.graph.ground import moved_ground, moves_text
from grove.graph.volunteering import showable
from grove.recall.embedding.backfill import backfill, backlog
from grove.recall.embedding.embedder import Vectors
from grove.recall.embedding.loading import ModelLoader
from grove.recall.index.building import SegmentBuilder
from grove.recall.index.indexes import EmbeddedQuery, Indexes
from grove.recall.index.records import RecordIndex
from grove.recall.index.turns import TurnIndex
from grove.recall.ranking.records import RankOptions
from grove.recall.ranking.searches import find_records, find_turns
from grove.recall.ranking.work import find_work
from grove.recall.statements import scorer
from grove.recall.text.limits import may_be_out_of_date, unknown_words
from grove.recall.text.packing import Findings, pack
from grove.recall.text.query import Query
from grove.store import Store, Tx


class Recaller:
    """Answers a query with ranked records and turns, and keeps their vectors up to date."""

    def __init__(self, store: Store, settings: Settings, throttle: BackgroundThrottle) -> None:
        self.follows_links = True  # an evaluation turns it off, to show what links are worth
        self._store = store
        self._throttle = throttle
        self._zone = settings.zone
        self._host = settings.capture.host
        self._curated = settings.review == "curated"
        self._quiet_too_long = timedelta(days=settings.cleanup.stale_task_days)
        self._model = ModelLoader(settings.embedding, throttle.stopping)
        self._builder = SegmentBuilder(store, self._model.name, throttle)
        self._turns = Indexes(TurnIndex, self._builder.damaged)
        self._records = Indexes(RecordIndex, self._builder.damaged)

    def recall(self, graph: Graph, request: RecallRequest) -> Recollection:
        embedded = self._embedded_query(graph, request.query)
        wanted = RankOptions(
            request.limit,
            retracted=request.retracted,
            strict=request.strict,
            follow_links=self.follows_links,
            exclude=frozenset(request.exclude),
        )
        if request.strict and not embedded.query.subject:
            return Recollection()
        records = find_records(graph, self._records, embedded, wanted)
        if request.strict:
            records = replace(records, items=showable(graph.tx, records.items))
        turns = find_turns(
            graph, self._turns, embedded, request, records.items, self._zone, curated=self._curated
        )
        unknown = unknown_words(embedded.query, [records.knows, turns.knows])
        # The daemon looks into a folder only for its own user, who could read it anyway.
        host = self._host if graph.caller.token == OWNER.token else None
        moved = moved_ground(graph, records.items, host)
        to_verify = [
            record.id
            for record in records.items
            if record.id in moved
            or may_be_out_of_date(record, graph.valid_at - self._quiet_too_long)
        ]
        work = [] if request.strict else find_work(graph, embedded.query, turns.items, self._zone)
        findings = Findings(
            records.items,
            turns.items,
            to_verify,
            unknown if not (request.strict or work) else [],
            turns.weights,
            turns.parts,
            work,
            {key: moves_text(moves) for key, moves in moved.items()},
        )
        text, shown = pack(findings, request.max_tokens, self._zone)
        revised = {record.id: at_its_revision(record) for record in records.items}
        return Recollection(
            records=records.items,
            turns=turns.items,
            conversations=work,
            to_verify=to_verify,
            moved=moved,
            unknown=unknown,
            text=text,
            shown=shown,
            seen=[revised.get(key, key) for key in shown],
        )

    def related(self, graph: Graph, text: str, limit: int) -> list[Record]:
        """The records that a long text most likely concerns, best first, with their links."""
        return find_records(
            graph, self._records, self._embedded_query(graph, text), RankOptions(limit)
        ).items

    def vectors(self, texts: Sequence[str]) -> Vectors | None:
        """None unless the model is at hand. It is slow, so call it outside a write."""
        embedder = self._model.at_hand()
        return embedder.embed(texts) if embedder else None

    def lasting_chances(self, sentences: Sequence[str]) -> list[float]:
        """For the typed sentences of one turn, the chance that each will matter later."""
        vectors = self.vectors(sentences) if scorer.trained_on(self._model.name) else None
        return scorer.lasting_chances(sentences, vectors)

    def embed_pending(self, until: Callable[[], bool] = lambda: False) -> int:
        """Embeds all that is due a vector. The daemon calls it often, from one thread."""
        embedder = self._model.obtain()
        if embedder is None:
            return 0
        return backfill(self._store, self._model.name, embedder, self._throttle, until)

    def index_pending(self, until: Callable[[], bool] = lambda: False) -> int:
        """Makes the segments from which an index opens quickly. Call it from one thread."""
        return self._builder.build_missing(until)

    def load_model(self) -> None:
        """So that the first question need not. It downloads nothing."""
        self._model.at_hand()

    def backlog(self, tx: Tx) -> int:
        """How many items wait for a usable vector. None do if no model is coming."""
        model = self._model
        if model.is_off or model.failure:
            return 0
        return backlog(tx, model.name, is_usable=not model.is_downloading)

    def search_mode(self) -> tuple[str, SearchLimit | None]:
        """`hybrid` or `lexical`, and why not hybrid."""
        problem = self._model.problem()
        return "lexical" if problem else "hybrid", problem

    def _embedded_query(self, graph: Graph, text: str) -> EmbeddedQuery:
        now = self._store.clock() if graph.is_present else graph.valid_at
        position = graph.tx.search.position(self._model.name)
        embedder = self._model.at_hand() if any(position.embedded.done.values()) else None
        return EmbeddedQuery.make(
            Query.parse(text, now.astimezone(self._zone).date()), position, embedder
        )
