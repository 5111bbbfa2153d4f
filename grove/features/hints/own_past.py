"""What a conversation need not be told, because it was there."""

from grove.core.schemas.hints import HintRequest
from grove.core.turns import Turn


def is_remembered(turn: Turn, request: HintRequest) -> bool:
    is_its_own = turn.conversation == request.conversation
    return is_its_own and not (request.compacted_at and turn.at < request.compacted_at)
