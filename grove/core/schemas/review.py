"""A person's verdict on inbox items."""

from typing import Literal, Self

from pydantic import JsonValue, model_validator

from grove.core.changes import Prose
from grove.core.values import Request


class Verdict(Request):
    decision: Literal["accept", "reject"]
    reason: Prose | None = None
    edit: dict[str, JsonValue] | None = None

    @model_validator(mode="after")
    def _edits_only_what_it_accepts(self) -> Self:
        if self.edit and self.decision == "reject":
            raise ValueError("an edit goes with 'accept'")
        return self
