"""Conversations, as a reader sees them. All of it comes from their turns."""

from datetime import date
from typing import Annotated

from pydantic import Field

from grove.core.changes import Name
from grove.core.records import Record
from grove.core.schemas.reads import InProject, Limit
from grove.core.times import Instant
from grove.core.values import Value


class Conversation(Value):
    id: str  # the `conversation` of its turns
    short_id: str
    project: str
    title: str
    agent: str | None = None  # the program, such as `claude-code`
    branch: str | None = None  # the last that it was on
    headless: bool = False  # a program started it
    started_at: Instant
    ended_at: Instant
    turns: int
    last_request: str = ""  # the last that says what the work was
    outcome: str = ""  # the agent's own account of it
    files: list[str] = []  # changed, also by its subagents
    commits: list[str] = []  # each a hash, and its subject if the log has it
    pull_requests: list[str] = []
    unfinished: list[str] = []  # to-dos left open, and a request that got no answer


class ConversationRequest(Value):
    """Something that the person asked for, and what came of it."""

    turn: str
    at: Instant
    text: str
    outcome: str = ""
    files: list[str] = []
    commits: list[str] = []


class OpenedConversation(Conversation):
    requests: list[ConversationRequest] = []
    records: list[Record] = []  # those that cite its turns


class ConversationsRequest(InProject):
    branch: Name | None = None
    agent: Name | None = Field(default=None, description="Such as `claude-code`.")
    day: date | None = Field(default=None, description="That of the last turn.")
    limit: Limit = 100
    after: Annotated[str, Field(pattern=r"^\d{20}-[0-9a-f]{20}$")] | None = None


class ConversationList(Value):
    conversations: list[Conversation]
    next: str | None = None
