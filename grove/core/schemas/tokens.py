"""Named tokens."""

from typing import Annotated

from pydantic import Field

from grove.core.callers import Access
from grove.core.changes import Name
from grove.core.times import Instant
from grove.core.values import Request, Value

Label = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._@-]{0,63}$")]


class TokenRequest(Request):
    name: Label
    access: Access = "write"
    projects: Annotated[list[Name], Field(min_length=1, max_length=500)] | None = Field(
        default=None, description="Left out: all projects."
    )
    owner: Label | None = Field(
        default=None, description="Whose turns it ships and reads. Default: the token's name."
    )


class Token(Value):
    name: str
    owner: str
    access: Access
    projects: list[str] | None
    created_at: Instant
    revoked_at: Instant | None = None


class NewToken(Token):
    token: str  # shown this once; only its hash is kept


class TokenList(Value):
    tokens: list[Token]
