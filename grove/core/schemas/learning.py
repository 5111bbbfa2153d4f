"""How far extraction has got, and what some newly read logs have taught."""

from pydantic import PositiveFloat

from grove.core.times import When
from grove.core.values import Request, Value


class ExtractRequest(Request):
    seconds: PositiveFloat | None = None  # it returns after about this long, finished or not


class Extracted(Value):
    backlog: int  # at most this many turns still wait


class LearnedRequest(Request):
    since: When


class Lesson(Value):
    id: str
    title: str


class ProjectLearned(Value):
    project: str
    conversations: int = 0
    rules: int = 0  # conventions, most of them only noted
    decisions: int = 0
    events: int = 0
    tasks: int = 0  # that are open


class Learned(Value):
    projects: list[ProjectLearned]  # most conversations first
    rules: list[Lesson]  # a few, the most repeated first
    decisions: list[Lesson]  # a few, the latest first
