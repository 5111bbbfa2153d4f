"""The edits that connect or disconnect one agent. Nothing is written until `apply`."""

from pathlib import Path
from typing import Self

from grove.cli.connect.agent import Agent, AgentPart
from grove.cli.connect.edits import Edits
from grove.cli.connect.parts.watch import Watch
from grove.local.home import ledger_folder


class ConnectPlan:
    """One agent's parts, and the edits that add or remove them all."""

    def __init__(self, agent: Agent, home: Path) -> None:
        self.agent = agent
        self._watch = Watch(agent.logs)
        self.parts: list[AgentPart] = [self._watch, *agent.parts]
        self.edits = Edits(home, ledger_path(agent, home))
        self._connecting = True

    def connect(self) -> Self:
        for part in self.parts:
            part.add(self.edits)
        return self._prepared()

    def disconnect(self) -> Self:
        self._connecting = False
        for part in reversed(self.parts):
            part.remove(self.edits)
        if others := self.other_folders():
            self.edits.notes.append(
                f"{self.agent.name} stays connected for {', '.join(others)}. To undo that too, "
                f"run `grove disconnect {self.agent.name}` with the variable that names its folder."
            )
        return self._prepared()

    def other_folders(self) -> list[str]:
        return self._watch.of_other_folders(self.edits)

    def changes(self) -> dict[str, list[str]]:
        """In words, by file."""
        return {str(file.path): file.changes for file in self.edits.edited}

    def apply(self) -> None:
        if self._connecting:
            self.edits.save_additions()
        else:
            self.edits.save_removals(is_the_last=not self.other_folders())

    def _prepared(self) -> Self:
        for file in self.edits.edited:
            file.prepare()
        return self


def changes_text(changes: dict[str, list[str]]) -> list[str]:
    return ["\n  ".join([path, *lines]) for path, lines in changes.items()]


def ledger_path(agent: Agent, home: Path) -> Path:
    """Lists the files, sections and watch paths that `grove connect` added."""
    return ledger_folder(home) / f"{agent.name}.json"
