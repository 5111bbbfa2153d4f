"""Where the last conversation stopped, for a brief whose handoff does not say."""

from datetime import datetime

from grove.core.turns import ConversationState, Turn
from grove.graph import Graph
from grove.phases.update.batches import live_first, sees_thread

_MOST_TURNS = 6
_PAGE = 50
_MOST_PAGES = 10  # of one conversation, which may end in a long run of tool calls
_MOST_THREADS = 20
_END = 2**63 - 1


def last_words(graph: Graph, since: datetime | None) -> list[Turn]:
    """The last turns of speech in the latest conversation that has any after `since`."""
    threads = [
        thread
        for thread in graph.tx.threads.all()
        if sees_thread(graph.caller, thread) and not thread.off_the_record
        if since is None or thread.last_turn_at > since
    ]
    for thread in live_first(threads)[:_MOST_THREADS]:
        if turns := [t for t in _tail(graph, thread) if since is None or t.at > since]:
            return turns
    return []


def _tail(graph: Graph, thread: ConversationState) -> list[Turn]:
    speech: list[Turn] = []
    end = _END
    for _ in range(_MOST_PAGES):
        page = graph.tx.turns.before(thread.key, end, _PAGE)
        speech[:0] = [turn for turn in page if _is_speech(turn)]
        if len(speech) >= _MOST_TURNS or len(page) < _PAGE:
            break
        end = page[0].seq
    return speech[-_MOST_TURNS:]


def _is_speech(turn: Turn) -> bool:
    """A subagent's errand is not the conversation, and its parent may be off the record."""
    return turn.role != "tool" and turn.speaker != "subagent"
