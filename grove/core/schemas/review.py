"""A page of the inbox, and a person's verdict on its items."""

from typing import Literal, Self

from pydantic import Field, JsonValue, model_validator

from grove.core.changes import Name, Prose
from grove.core.schemas.reads import InProject, Limit
from grove.core.values import Request


class InboxRequest(InProject):
    limit: Limit | None = Field(default=None, description="Default: every item.")
    after: Name | None = None


class Verdict(Request):
    decision: Literal["accept", "reject"]
    reason: Prose | None = None
    edit: dict[str, JsonValue] | None = None

    @model_validator(mode="after")
    def _edits_only_what_it_accepts(self) -> Self:
        if self.edit and self.decision == "reject":
            raise ValueError("an edit goes with 'accept'")
        return self
