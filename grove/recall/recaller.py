"""Recall by words."""

from grove.domain.recollection import RecallRequest, Recollection
from grove.domain.records import Record
from grove.domain.rendering import record_text, turn_text, wrapped
from grove.domain.terms import query_terms
from grove.domain.values import Standing
from grove.graph import Graph
from grove.pacing import Pace
from grove.settings import Settings
from grove.store import Store, Tx


class Recaller:
    def __init__(self, store: Store, settings: Settings, pace: Pace) -> None:
        self._zone = settings.zone

    def recall(self, graph: Graph, request: RecallRequest) -> Recollection:
        records = self.related(graph, request.query, request.limit)
        hits = graph.tx.search.turns(query_terms(request.query)[:500], graph.caller, request.limit)
        found = graph.tx.turns.by_seq([seq for seq, _ in hits])
        turns = [found[seq] for seq, _ in hits]
        lines = [record_text(r, self._zone) for r in records]
        lines += [turn_text(turn, self._zone, 400) for turn in turns]
        text = wrapped("\n".join(lines)) if lines else ""
        shown = [record.id for record in records] + [turn.id for turn in turns]
        return Recollection(records=records, turns=turns, text=text, shown=shown)

    def related(self, graph: Graph, text: str, limit: int) -> list[Record]:
        """The records that a long text most likely concerns, best first, with their links."""
        hits = graph.tx.search.records(query_terms(text)[:500], graph.caller, limit)
        records = graph.detailed(record for record, _ in hits).values()
        return [record for record in records if record.standing is not Standing.RETRACTED]

    def embed_pending(self) -> int:
        """Embeds all that has no vector. The daemon calls it often, from one thread."""
        return 0

    def backlog(self, tx: Tx) -> int:
        """How many items have no vector."""
        return 0

    def search_mode(self) -> tuple[str, str | None]:
        """`hybrid` or `lexical`, and why not hybrid."""
        return "lexical", "embeddings are off"
