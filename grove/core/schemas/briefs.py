"""The brief that opens a conversation, and the reminder that may close one."""

from typing import Annotated, Literal

from pydantic import Field

from grove.core.changes import Name
from grove.core.schemas.reads import InProject
from grove.core.values import Request, Value
from grove.local.checkout import MOST_INSTRUCTIONS

Drift = Literal["changed", "missing"]
BRIEF_TOKENS = 2_000  # Codex takes 2,500 tokens from a hook, and Claude Code 10,000 characters


class BriefRequest(InProject):
    topic: Name | None = Field(default=None, description="Whose handoff. Default: the latest.")
    max_tokens: Annotated[int, Field(ge=1, le=200_000)] = BRIEF_TOKENS
    branch: Name | None = Field(default=None, description="Default: that of a folder named.")
    conversation: Name | None = Field(
        default=None, description="One that was just compacted. The brief gives back its requests."
    )


class CheckedBriefRequest(BriefRequest):
    drift: Annotated[dict[Name, Drift], Field(max_length=10_000)] = Field(
        default={}, description="By record id: what the client found at a mirror's locator."
    )
    instructions: Annotated[str, Field(max_length=MOST_INSTRUCTIONS)] | None = Field(
        default=None, description="The text of AGENTS.md and CLAUDE.md. It is not repeated or kept."
    )


class Mirror(Value):
    """A record that was taken from a repository file. Only a client can see that file."""

    id: str
    locator: str
    hash: str


class Brief(Value):
    project: str | None  # null for all projects, and for a repository that Grove has never seen
    locators: list[str] = []  # of the project
    text: str = ""
    shown: list[str] = Field(default=[], description="The ids that fitted into `text`.")
    seen: list[str] = Field(default=[], description="To be passed on as recall's `exclude`.")
    handoff: str | None = None
    to_verify: list[str] = []
    conflicts: list[str] = []
    mirrors: list[Mirror] = []


class ReminderRequest(Request):
    project: Name
    conversation: Name
    seconds: Annotated[float, Field(ge=0, le=1e9)] = Field(
        description="A directive within this many seconds makes the reminder needless."
    )


class Reminder(Value):
    text: str = ""  # empty when none is due
