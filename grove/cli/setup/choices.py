"""What `grove setup` found, as a numbered list from which the person leaves some out."""

import difflib
import os
from pathlib import Path

from grove.cli.common import table
from grove.cli.connect.agent import Agent
from grove.cli.connect.agents import AGENTS
from grove.cli.connect.edited_file import BrokenSettingsFile
from grove.cli.connect.plan import ConnectPlan, changes_text, ledger_path
from grove.cli.setup.history import FoundProject
from grove.core.errors import InvalidInput
from grove.local.places import remote_locator


class Choices:
    """The agents and projects on offer. Their numbers hold while some are left out."""

    def __init__(self, agents: list[Agent], projects: list[FoundProject], home: Path) -> None:
        self._home = home
        self._agents = agents
        self._projects = projects
        self._offered: list[Agent | FoundProject] = [*agents, *projects]
        self._left_out: list[Agent | FoundProject] = []

    @property
    def agents(self) -> list[Agent]:
        return [agent for agent in self._agents if agent not in self._left_out]

    @property
    def projects(self) -> list[FoundProject]:
        """Those of which something will be read."""
        names = {agent.name for agent in self.agents}
        return [p for p in self._projects if p not in self._left_out and p.agents & names]

    @property
    def projects_left_out(self) -> list[FoundProject]:
        return [project for project in self._projects if project in self._left_out]

    def leave_out(self, words: list[str]) -> None:
        """Each word is a number, a name, a remote or a folder. One that is none stops them all."""
        self._left_out += [item for word in words for item in self._named(word)]

    def plan_for(self, agent: Agent) -> ConnectPlan:
        try:
            return ConnectPlan(agent, self._home).connect()
        except BrokenSettingsFile as error:
            if error.path.parent == self._home:
                raise
            advice = f"`grove setup --without {agent.name}` sets up the rest."
            raise BrokenSettingsFile(error.path, f"{error.remedy} {advice}") from None

    def text(self) -> str:
        lines = ["Agents to connect:" if self.agents else "No agent to connect."]
        for agent in self.agents:
            plan = self.plan_for(agent)
            changes = changes_text(plan.changes()) or ["Nothing needs changing."]
            lines.append(f"{self._number(agent)}  {agent.name}")
            lines += ["\t" + line.replace("\n", "\n\t") for line in (*changes, *plan.edits.notes)]
        rows = [
            (
                self._number(p),
                p.name,
                f"{p.logs:,} log(s)",
                ", ".join(sorted(p.agents)),
                p.locators[0],
            )
            for p in self.projects
        ]
        lines += ["", "Projects to read:", table(rows)] if rows else ["", "No history to read."]
        if self._left_out:
            names = dict.fromkeys(item.name for item in self._left_out)
            lines += ["", f"Left out: {', '.join(names)}."]
        lines += [
            f"{agent.name} is connected already, and is still read until "
            f"`grove disconnect {agent.name}`."
            for agent in self._agents
            if agent in self._left_out and ledger_path(agent, self._home).exists()
        ]
        return "\n".join(lines).replace("\t", " " * 5)

    def _number(self, item: Agent | FoundProject) -> str:
        return f"{self._offered.index(item) + 1:>3}"

    def _named(self, word: str) -> list[Agent | FoundProject]:
        if word.isdecimal() and 1 <= int(word) <= len(self._offered):
            return [self._offered[int(word) - 1]]
        spellings = {word, remote_locator(word), os.path.realpath(os.path.expanduser(word))}  # noqa: PTH111
        found = [item for item in self._offered if item.name == word.lower()]
        found += [project for project in self._projects if spellings & set(project.locators)]
        if found or word in AGENTS:
            return found
        near = difflib.get_close_matches(word, [item.name for item in self._offered], 1)
        advice = f"Did you mean {near[0]!r}?" if near else "`grove setup --dry-run` lists them."
        raise InvalidInput(f"{word[:100]!r} is no agent or project that was found. {advice}")
