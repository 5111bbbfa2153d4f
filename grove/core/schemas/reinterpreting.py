"""A request to have the model read some turns again, and what that takes."""

from grove.core.times import When
from grove.core.values import Request, Value


class ReinterpretRequest(Request):
    project: str | None = None
    since: When | None = None
    until: When | None = None
    confirm: bool = False  # without it nothing changes


class Reinterpretation(Value):
    model: str
    conversations: int
    turns: int
    tokens: int  # of input, estimated
    tokens_left_today: int
    queued: bool
