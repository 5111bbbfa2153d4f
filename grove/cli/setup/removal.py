"""`grove uninstall`: takes away all that `setup` and `connect` added, and keeps the memory."""

from pathlib import Path
from typing import Any

from grove.cli.connect.agents import all_agents
from grove.cli.connect.plan import ConnectPlan, changes_text, ledger_path
from grove.cli.service import control


class Removal:
    """The agents and services of one home. Those of another home are left alone."""

    def __init__(self, home: Path) -> None:
        self._home = home
        # Last first, since the first to be connected made the sections that the others share.
        agents = reversed(all_agents())
        self._agents = [agent for agent in agents if ledger_path(agent, home).exists()]
        self._managers = [manager for manager in control.managers(home) if manager.is_installed()]

    def plan(self) -> dict[str, Any]:
        plans = [ConnectPlan(agent, self._home).disconnect() for agent in self._agents]
        return {
            "applied": False,
            "agents": {plan.agent.name: plan.changes() for plan in plans},
            "services": [manager.description() for manager in self._managers],
        }

    def plan_text(self) -> str:
        plan = self.plan()
        lines = [line for changes in plan["agents"].values() for line in changes_text(changes)]
        lines += [f"The daemon will no longer run as {service}." for service in plan["services"]]
        return "\n".join(lines) or "No agent is connected, and no service is installed."

    def carry_out(self) -> str:
        control.stop(self._home)
        for manager in self._managers:
            manager.uninstall()
        left: list[str] = []
        for agent in self._agents:
            plan = ConnectPlan(agent, self._home).disconnect()
            plan.apply()
            left += plan.edits.notes
        done = (
            f"The daemon is stopped and the agents disconnected. Memory stays in {self._home}: "
            "delete that folder to erase it. `pipx uninstall grove-memory` or "
            "`uv tool uninstall grove-memory` removes the program."
        )
        return "\n".join([done, *left])
