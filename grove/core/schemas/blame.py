"""From a file or a line to the conversations that wrote it."""

from typing import Annotated, Literal

from pydantic import Field

from grove.core.records import Record
from grove.core.schemas.reads import InProject
from grove.core.times import Instant
from grove.core.turn_details import Commit
from grove.core.values import Request, Value

MOST_CONTENT = 4_000_000  # characters
FilePath = Annotated[str, Field(min_length=1, max_length=4_096)]
Match = Literal["text", "reformatted", "part", "commit", "file"]


class LineCommit(Request):
    """What `git blame` says of the line."""

    hash: Annotated[str, Field(pattern=r"^[0-9a-f]{7,64}$")]
    subject: Annotated[str, Field(max_length=4_096)] = ""
    at: Instant | None = None
    path: FilePath | None = Field(default=None, description="The file's name in that commit.")


class BlameRequest(InProject):
    path: FilePath = Field(description="Absolute, or in the repository. It may end in `:LINE`.")
    line: Annotated[int, Field(ge=1, le=2**31)] | None = None
    content: Annotated[str, Field(max_length=MOST_CONTENT)] | None = Field(
        default=None, description="The whole file, if the daemon cannot read it. It is not kept."
    )
    commit: LineCommit | None = None
    limit: Annotated[int, Field(ge=1, le=100)] | None = Field(
        default=None, description="Default: 3 origins for a line, and 10 for a file."
    )


class Origin(Value):
    """One edit, and why it was made."""

    conversation: str  # for a subagent's edit, the conversation that started the subagent
    turn: str
    at: Instant
    request: str = Field(default="", description="What the person asked for before it.")
    records: list[Record] = Field(default=[], description="The decisions, as they stand now.")
    request_turn: str | None = None
    project: str
    short_id: str = ""  # of the conversation
    title: str = ""  # likewise
    path: str  # the file's name at the time
    match: Match
    commit: Commit | None = None


class Blame(Value):
    path: str
    line: int | None = None
    origins: list[Origin] = Field(default=[], description="Best first; for a file, newest first.")
    rules: list[Record] = Field(default=[], description="What was stated about the file.")
    text: str = ""
