"""Answers questions about the work itself: where it stopped, a day's work, the files changed."""

import re
from datetime import timedelta, tzinfo

from grove.core.schemas.conversations import Conversation
from grove.core.terms import query_terms
from grove.core.times import start_of
from grove.core.turns import Turn
from grove.graph import Graph
from grove.graph.conversations import conversations_of, latest_conversations, open_conversation
from grove.recall.text.query import Query

_LEFT_OFF = re.compile(
    r"\b(?:le(?:ave|ft) off|where (?:were we|was i|(?:did )?(?:we|i) (?:stop\w*|get to|got to))"
    r"|(?:was|were) (?:i|we) (?:working on|doing)|(?:pick|catch) (?:\w+ )?up\b(?! the)"
    r"|(?:last|previous|latest) (?:conversation|session|chat))",
    re.IGNORECASE,
)
_WHAT_WAS_DONE = re.compile(
    r"\b(?:what|summar\w+|recap)\b.*\b(?:do|did|done|work\w*|happened|changed?|ship\w*|finish\w*)\b",
    re.IGNORECASE,
)
_WHICH_FILES = re.compile(
    r"\bfiles?\b.*\b(?:touch|chang|edit|modif)|\b(?:which|what) files\b", re.I
)
_ABOUT_FILES = frozenset(query_terms("touch edit modify"))
_LOOKED_AT = 30
_LATEST, _IN_A_PERIOD, _WITH_FILES = 3, 12, 2
_OVERNIGHT = timedelta(days=3)  # a conversation is filed under its last turn


def find_work(graph: Graph, query: Query, found: list[Turn], zone: tzinfo) -> list[Conversation]:
    """`found` holds the turns that match best. Conversations know only their present state."""
    if not graph.is_present:
        return []
    asks_for_files = _WHICH_FILES.search(query.text)
    if query.periods and (asks_for_files or _WHAT_WAS_DONE.search(query.text)):
        return _in_period(graph, query, zone)
    if _LEFT_OFF.search(query.text):
        return _latest(graph, query, found)
    return _with_their_files(graph, query, found) if asks_for_files else []


def _latest(graph: Graph, query: Query, found: list[Turn]) -> list[Conversation]:
    """On the subject that the query names, if any conversation is about it."""
    recent = [each for each in latest_conversations(graph, _LOOKED_AT) if _is_real_work(each)]
    subject = set(query_terms(_LEFT_OFF.sub("", query.text))).intersection(query.subject)
    on_it = [turn for turn in found if subject.intersection(query_terms(turn.text))]
    named = {each.id: each for each in conversations_of(graph, on_it).values()}
    return sorted(named.values() or recent, key=lambda each: each.ended_at, reverse=True)[:_LATEST]


def _in_period(graph: Graph, query: Query, zone: tzinfo) -> list[Conversation]:
    """A date with no year stands for many days, and the latest with any work is meant."""
    for period in sorted(query.periods, key=lambda period: period.first, reverse=True):
        start = start_of(period.first, zone)
        end = start_of(period.first + timedelta(days=period.days), zone)
        ended = latest_conversations(graph, _LOOKED_AT, since=start, until=end)
        later = latest_conversations(graph, _LOOKED_AT, since=end, until=end + _OVERNIGHT)
        during = [each for each in later if each.started_at < end] + ended
        if work := list(filter(_is_real_work, during)) or during:
            return work[:_IN_A_PERIOD]
    return []


def _with_their_files(graph: Graph, query: Query, found: list[Turn]) -> list[Conversation]:
    """A conversation may hold several tasks, so it keeps the files of those on the subject."""
    subject = set(query.subject) - _ABOUT_FILES
    changing = {c.short_id: c for c in conversations_of(graph, found).values() if c.files}
    narrowed = []
    for conversation in list(changing.values())[:_WITH_FILES]:
        requests = [r for r in open_conversation(graph, conversation.id).requests if r.files]
        held = [len(subject.intersection(query_terms(f"{r.text} {r.outcome}"))) for r in requests]
        most = max(held, default=0)
        files = [
            f for r, count in zip(requests, held, strict=True) if count == most for f in r.files
        ]
        kept = list(dict.fromkeys(files)) or conversation.files
        narrowed.append(conversation.model_copy(update={"files": kept}))
    return narrowed


def _is_real_work(conversation: Conversation) -> bool:
    return bool(conversation.last_request or conversation.files) and not conversation.headless
