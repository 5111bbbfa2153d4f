"""Turns, as one caller may read them."""

from grove.core.errors import InvalidInput, NotFound
from grove.core.extracted import SHORT_ID
from grove.core.schemas.reads import TurnPage, TurnsRequest
from grove.core.turns import Turn
from grove.graph.view import Graph


def sees_turn(graph: Graph, turn: Turn) -> bool:
    if graph.known_at and turn.recorded_at > graph.known_at:
        return False
    return graph.caller.sees_turn(turn.project, turn.audience)


def turn_page(graph: Graph, request: TurnsRequest) -> TurnPage:
    turns = graph.tx.turns.page(graph.caller, request.after, request.limit + 1, request.role)
    page = [_shown(graph, turn) for turn in turns[: request.limit]]
    return TurnPage(turns=page, next=str(page[-1].seq) if len(turns) > request.limit else None)


def count_waiting(graph: Graph) -> int:
    """How many of them no model or agent has interpreted."""
    waiting = graph.tx.threads.waiting()
    return sum(count for part, count in waiting.items() if graph.caller.sees_turn(*part))


def full_turn_id(graph: Graph, text: str) -> str:
    """The id that a short form stands for. Any other text comes back as it is."""
    found = graph.tx.turns.beginning(graph.caller, text, 3) if len(text) >= SHORT_ID else []
    if len(found) > 1 and text not in found:
        raise InvalidInput(f"{text!r} could mean {' or '.join(found)}. Use the full id.")
    return found[0] if len(found) == 1 else text


def turns_around(graph: Graph, text: str, around: int) -> list[Turn]:
    turn_id = full_turn_id(graph, text)
    turn = graph.tx.turns.by_id([turn_id]).get(turn_id)
    if turn is None or not sees_turn(graph, turn):
        raise NotFound(f"There is no turn {turn_id[:80]!r} that this token may read.")
    before = graph.tx.turns.before(turn.thread, turn.seq, around)
    after = graph.tx.turns.after(turn.thread, turn.seq, around)
    return [_shown(graph, near) for near in (*before, turn, *after) if sees_turn(graph, near)]


def _shown(graph: Graph, turn: Turn) -> Turn:
    """Under the slug that its project now goes by. Its `thread` is then no key to the store."""
    head = graph.tx.merges.head(turn.project, graph.caller)
    return turn if head == turn.project else turn.model_copy(update={"project": head})
