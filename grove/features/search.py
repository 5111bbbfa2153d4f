"""Recall for a person to read: each hit with the part that matters, and why it was found."""

from collections.abc import Collection, Iterator
from datetime import tzinfo

from grove.core.records import Record
from grove.core.schemas.browsing import Hit, Hits, SearchRequest
from grove.core.schemas.conversations import Conversation
from grove.core.schemas.recollection import RecallRequest
from grove.core.terms import index_terms, query_terms
from grove.core.turns import Turn
from grove.core.work import headline
from grove.graph import Graph
from grove.graph.conversations import conversations_of
from grove.recall.recaller import Recaller
from grove.recall.text.passages import excerpt
from grove.recall.text.query import Query

_EXCERPT = 320  # characters
_MOST_RECORDS = 8
_MOST_CONVERSATIONS = 3


def search(graph: Graph, recaller: Recaller, request: SearchRequest, zone: tzinfo) -> Hits:
    found = recaller.recall(graph, RecallRequest(query=request.query, limit=request.limit))
    query = Query.parse(request.query, graph.valid_at.astimezone(zone).date())
    by_meaning = recaller.search_mode()[0] == "hybrid"
    hits = _Explained(query, "Close in meaning" if by_meaning else "Close to your words")
    conversations = conversations_of(graph, found.turns)
    records = found.records[:_MOST_RECORDS]
    return Hits(
        hits=[
            *(hits.work(each, "The work that you asked about") for each in found.conversations),
            *(hits.record(record, {each.id for each in records}) for record in records),
            *(() if found.conversations else hits.titled(conversations.values())),
            *(hits.turn(turn, conversations.get(turn.id), found.turns) for turn in found.turns),
        ],
        unknown=[] if found.conversations else found.unknown,
    )


class _Explained:
    """Makes the hits of one query."""

    def __init__(self, query: Query, otherwise: str) -> None:
        self._query = query
        self._otherwise = otherwise
        self._weights = query.with_other_forms(dict.fromkeys(query.terms, 5.0))

    def record(self, record: Record, others: Collection[str]) -> Hit:
        linked = (link for link in record.links if link.other(record.id) in others)
        by_link = next((f"Linked to another hit: {link.verb}" for link in linked), None)
        words = " ".join([record.id, record.title, record.body, *record.aliases])
        return Hit(
            kind="record",
            id=record.id,
            title=record.title,
            text=excerpt(record.body, self._weights, _EXCERPT),
            reason=self._holding(words) or by_link or self._otherwise,
            project=record.project,
            at=record.state_from,
            record=record,
        )

    def titled(self, conversations: Collection[Conversation]) -> Iterator[Hit]:
        distinct = {each.short_id: each for each in conversations}.values()
        enough = len(set(self._query.terms)) // 2 + 1
        named = [each for each in distinct if len(self._words_in(each.title)) >= enough]
        for each in named[:_MOST_CONVERSATIONS]:
            yield self.work(each, f"{self._holding(each.title)} in its title")

    def work(self, conversation: Conversation, reason: str) -> Hit:
        return Hit(
            kind="conversation",
            id=conversation.id,
            title=conversation.title,
            text=headline(conversation.outcome, _EXCERPT),
            reason=reason,
            project=conversation.project,
            at=conversation.ended_at,
            conversation=conversation.short_id,
        )

    def turn(self, turn: Turn, conversation: Conversation | None, others: list[Turn]) -> Hit:
        beside = (o for o in others if o.thread == turn.thread and self._holding(o.text))
        if self._query.periods and not self._query.subject:
            unworded = "Said at the time that you named"
        else:
            unworded = "In the same conversation as another hit" if any(beside) else self._otherwise
        return Hit(
            kind="turn",
            id=turn.id,
            title=conversation.title if conversation else turn.source.locator or turn.conversation,
            text=excerpt(turn.searchable_text, self._weights, _EXCERPT),
            reason=self._holding(turn.searchable_text) or unworded,
            project=conversation.project if conversation else turn.project,
            at=turn.at,
            speaker=turn.speaker,
            conversation=conversation.short_id if conversation else None,
        )

    def _holding(self, text: str) -> str | None:
        words = self._words_in(text)
        return f"Holds {', '.join(f'“{word}”' for word in words)}" if words else None

    def _words_in(self, text: str) -> list[str]:
        held, forms = set(index_terms(text).split()), self._query.other_forms
        return [
            word
            for word in dict.fromkeys(self._query.words)
            if any(held.intersection([term, *forms.get(term, ())]) for term in query_terms(word))
        ]
