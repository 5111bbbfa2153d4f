"""Conversations, as one caller may read them."""

from collections.abc import Iterable
from datetime import UTC, datetime, tzinfo

from grove.core.conversation_summary import SUBAGENT, ConversationSummary, main_thread, place_at
from grove.core.errors import InvalidInput, NotFound
from grove.core.extracted import SHORT_ID
from grove.core.schemas.browsing import Transcript, TranscriptRequest
from grove.core.schemas.conversations import (
    Conversation,
    ConversationList,
    ConversationRequest,
    ConversationsRequest,
    OpenedConversation,
)
from grove.core.times import TICK, end_of, start_of
from grove.core.turns import Turn
from grove.core.values import Standing
from grove.core.work import PieceOfWork, opening, pieces_of_work, request_text
from grove.graph.conversation_projection import pages_of
from grove.graph.turns import full_turn_id, sees_turn
from grove.graph.view import Graph

_REQUEST_CHARACTERS = 2_000
_OUTCOME_CHARACTERS = 1_200
_LATELY = 40  # conversations
_MOST_REQUESTS = 500


def conversation_page(
    graph: Graph, request: ConversationsRequest, zone: tzinfo = UTC
) -> ConversationList:
    low, high = "", request.after or place_at(None)
    if request.day:
        start = start_of(request.day, zone)
        low, high = place_at(start), min(high, place_at(end_of(request.day, zone) + TICK))
    found = graph.tx.conversations.latest(
        graph.caller, low, high, request.limit + 1, request.branch, request.agent
    )
    page = found[: request.limit]
    return ConversationList(
        conversations=[_shown(graph, summary) for summary in page],
        next=page[-1].place if len(found) > request.limit else None,
    )


def latest_conversations(
    graph: Graph,
    limit: int,
    *,
    branch: str | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
) -> list[Conversation]:
    """Newest first, by their last turn, which is at or after `since` and before `until`."""
    low = place_at(since) if since else ""
    found = graph.tx.conversations.latest(graph.caller, low, place_at(until), limit, branch)
    return [_shown(graph, summary) for summary in found]


def conversations_of(graph: Graph, turns: Iterable[Turn]) -> dict[str, Conversation]:
    """The conversation of each turn that has one, by the turn's id."""
    keys = {turn.id: main_thread(turn) for turn in turns}
    shown = {
        key: _shown(graph, summary)
        for key, summary in graph.tx.conversations.by_thread(set(keys.values())).items()
        if graph.caller.sees_turn(summary.project, summary.audience)
    }
    return {turn: shown[key] for turn, key in keys.items() if key in shown}


def typed_lately(graph: Graph, branch: str | None, since: datetime, limit: int) -> list[Turn]:
    """People's turns in the latest conversations that were not on another branch, newest first."""
    latest = graph.tx.conversations.latest(graph.caller, place_at(since), place_at(None), _LATELY)
    here = [each for each in latest if not branch or each.branch in ("", branch)]
    turns = _requests(graph, [each.thread for each in here if not each.headless], limit)
    return [turn for turn in turns if turn.role == "human" and turn.at >= since]


def requests_of(graph: Graph, conversation: str) -> list[Turn]:
    """What the person typed or approved in it, in order. Nothing, if Grove does not have it."""
    parts = graph.tx.conversations.named(graph.caller, conversation, prefix=False)
    return _requests(graph, [each.thread for each in parts], _MOST_REQUESTS)[::-1]


def last_reply_seq(graph: Graph, conversation: Conversation) -> int:
    """0 if it has no reply."""
    parts = graph.tx.conversations.named(graph.caller, conversation.id, prefix=False)
    own = (each for each in parts if each.thread.startswith(conversation.short_id))
    return next((each.last_reply.seq for each in own if each.last_reply), 0)


def _requests(graph: Graph, threads: list[str], limit: int) -> list[Turn]:
    rows = graph.tx.session.run("requests_in_threads", threads=threads, limit=limit)
    turns = graph.tx.turns.by_seq([row["seq"] for row in rows])
    return [turns[row["seq"]] for row in rows]


def open_conversation(graph: Graph, id: str) -> OpenedConversation:
    summary = _find(graph, id)
    turns = [turn for page in pages_of(graph.tx, summary.thread) for turn in page]
    turns.sort(key=lambda turn: turn.at)
    resting = [r for thread in summary.threads for r in graph.tx.projections.resting_on(thread)]
    records = sorted(graph.detailed(dict.fromkeys(resting)).values(), key=lambda r: r.valid_from)
    return OpenedConversation(
        **dict(_shown(graph, summary)),
        requests=[_request(piece) for piece in pieces_of_work(turns)],
        records=[record for record in records if record.standing is not Standing.RETRACTED],
    )


def _shown(graph: Graph, summary: ConversationSummary) -> Conversation:
    head = graph.tx.merges.head(summary.project, graph.caller)
    return summary.shown().model_copy(update={"project": head})


def transcript(graph: Graph, id: str, request: TranscriptRequest) -> Transcript:
    """A stretch of a conversation. `id` may also be a turn's, as in a subagent's or a document."""
    anchor = _turn_named(graph, request.turn or id)
    thread = anchor.thread if anchor else _find(graph, id).thread
    turns, limit = graph.tx.turns, request.limit
    if request.before is not None:
        page = turns.before(thread, request.before, limit)
    elif request.after is None and anchor:
        page = turns.before(thread, anchor.seq, limit // 4)
        page += turns.after(thread, anchor.seq - 1, limit - len(page))
    else:
        page = turns.after(thread, request.after or 0, limit)
    return Transcript(
        turns=[turn for turn in page if sees_turn(graph, turn)],
        has_earlier=bool(page and turns.before(thread, page[0].seq, 1)),
        has_later=bool(page and turns.after(thread, page[-1].seq, 1)),
    )


def _turn_named(graph: Graph, text: str) -> Turn | None:
    id = full_turn_id(graph, text)
    turn = graph.tx.turns.by_id([id]).get(id)
    return turn if turn and sees_turn(graph, turn) else None


def _find(graph: Graph, id: str) -> ConversationSummary:
    conversations, name = graph.tx.conversations, id.partition(SUBAGENT)[0]
    found = conversations.named(graph.caller, name, prefix=False)
    if not found and len(name) >= SHORT_ID:
        found = conversations.named(graph.caller, name, prefix=True)
    if not found:
        raise NotFound(
            f"There is no conversation {id[:80]!r} that this token may read. "
            "`grove conversations` lists them."
        )
    if len(ids := sorted({summary.id for summary in found})) > 1:
        raise InvalidInput(f"{id!r} could mean {' or '.join(ids[:5])}. Use the full id.")
    # One that moved between projects has a part in each, and each part has its own short id.
    return max(found, key=lambda summary: (summary.turns, summary.place))


def _request(piece: PieceOfWork) -> ConversationRequest:
    return ConversationRequest(
        turn=piece.request.id,
        at=piece.request.at,
        text=opening(request_text(piece.request), _REQUEST_CHARACTERS),
        outcome=opening(piece.reply.text, _OUTCOME_CHARACTERS) if piece.reply else "",
        files=list(piece.files),
        commits=list(piece.commits),
    )
