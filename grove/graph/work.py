"""What tools did, as one caller may read it. Nothing here is off the record."""

from collections.abc import Collection

from grove.core.conversation_summary import ConversationSummary
from grove.core.records import Record
from grove.core.turns import Turn
from grove.graph.lookups import turns_by_id
from grove.graph.turns import sees_turn
from grove.graph.view import Graph
from grove.graph.volunteering import on_the_record


def latest_work(graph: Graph, keys: Collection[str], limit: int) -> list[Turn]:
    """The turns with any of these keys of `core.work_keys`, newest first."""
    ids = graph.tx.turns.work.latest(graph.caller, keys, limit) if keys else []
    turns = on_the_record(graph.tx, turns_by_id(graph, ids).values())
    return sorted(turns, key=lambda turn: (turn.at, turn.seq), reverse=True)


def turns_after(graph: Graph, turn: Turn, limit: int) -> list[Turn]:
    following = graph.tx.turns.after(turn.thread, turn.seq, limit)
    return [each for each in following if sees_turn(graph, each)]


def turns_before(graph: Graph, turn: Turn, limit: int) -> list[Turn]:
    preceding = graph.tx.turns.before(turn.thread, turn.seq, limit)
    return [each for each in preceding if sees_turn(graph, each)]


def summary_of(graph: Graph, thread: str) -> ConversationSummary | None:
    summary = graph.tx.conversations.by_thread([thread]).get(thread)
    is_visible = summary and graph.caller.sees_turn(summary.project, summary.audience)
    return summary if is_visible else None


def records_of_thread(graph: Graph, thread: str) -> list[Record]:
    """Those that cite any turn of a conversation."""
    return list(graph.records(graph.tx.projections.resting_on(thread)).values())
