"""The seam between Grove and a coding agent. Each module in `agents/` fills it in."""

import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from grove.cli.connect.edits import Edits


class AgentPart(Protocol):
    """One thing that connecting adds to an agent, such as its hooks. None writes to the disk."""

    def add(self, edits: Edits) -> None:
        """Adds it, or brings it up to date. What a person set up by hand is left."""

    def remove(self, edits: Edits) -> None:
        """Takes away what `add` added, and nothing else."""

    def is_present(self, edits: Edits) -> bool:
        """Whether it shows that somebody meant to connect the agent."""

    def faults(self, edits: Edits) -> list[str]:
        """What is wrong with it, that connecting again would mend."""


@dataclass(frozen=True, slots=True)
class Agent:
    """A coding agent on this machine: where it keeps things, and what Grove adds to it."""

    name: str
    program: str
    folder: Path  # of its settings
    logs: tuple[Path, ...]
    parts: tuple[AgentPart, ...]
    next_step: str
    # What keeps it from using Grove, and only the person may change. Each names its own fix.
    obstacles: Callable[[Edits], list[str]] = lambda _: []

    @property
    def is_installed(self) -> bool:
        has_been_used = any(path.exists() for path in (self.folder, *self.logs))
        return has_been_used or shutil.which(self.program) is not None


def folder_in(variable: str) -> Path | None:
    named = os.environ.get(variable)
    return Path(named).expanduser().absolute() if named else None
