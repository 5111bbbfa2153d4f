"""A handoff: a document under a stable key, so that each new one is a revision of the last."""

from typing import Annotated, Any

from pydantic import Field

from grove.core.changes import Name
from grove.core.ids import RecordId, slugify
from grove.core.rendering import clipped, one_line
from grove.core.values import Request

HANDOFF = "document:handoff"
BRANCH = "branch"  # the attribute that says where it was left
_MAIN_BRANCHES = ("main", "master")


class Handoff(Request):
    goal: Annotated[str, Field(pattern=r"\S", description="What the work is for.")]
    next_steps: list[str] = Field(default=[], description="In order.")
    constraints: list[str] = []
    discoveries: list[str] = Field(default=[], description="Dead ends too.")
    done: list[str] = []
    files: list[str] = Field(default=[], description="Paths that matter.")
    topic: Name | None = Field(default=None, description="Keeps parallel lines of work apart.")

    def change(self, branch: str | None = None) -> dict[str, Any]:
        """The sections are in order of need, since a brief may have to cut the end.

        With no topic, each branch has a handoff of its own.
        """
        topic = self.topic or (None if branch in _MAIN_BRANCHES else branch)
        sections = {
            "Next steps": self.next_steps,
            "Constraints": self.constraints,
            "Discoveries": self.discoveries,
            "Done": self.done,
            "Files": self.files,
        }
        lines = [f"Goal: {self.goal.strip()}"]
        for heading, items in sections.items():
            if said := [f"- {item.strip()}" for item in items if item.strip()]:
                lines += [f"{heading}:", *said]
        return {
            "op": "put",
            "id": f"{HANDOFF}/{slugify(topic)}" if topic else HANDOFF,
            "title": f"Handoff: {clipped(one_line(self.goal), 120)}",
            "body": "\n".join(lines),
            "status": "draft",
            **({"attributes": {BRANCH: branch}} if branch else {}),
        }


def is_handoff(record: str) -> bool:
    parts = RecordId.split(record)
    return f"{parts.type}:{parts.key.partition('/')[0]}" == HANDOFF
