"""Which agents are connected, and what is wrong with each. It changes nothing."""

from pathlib import Path

from grove.cli.connect.agent import Agent
from grove.cli.connect.agents import all_agents
from grove.cli.connect.edited_file import BrokenSettingsFile
from grove.cli.connect.plan import ConnectPlan, ledger_path
from grove.hook.trouble import last_trouble
from grove.local.home import default_home


def installed(home: Path | None = None) -> dict[str, list[str]]:
    """Each connected agent, with its problems. A problem names its own fix."""
    home = home or default_home()
    found = {agent.name: _problems(agent, home) for agent in all_agents()}
    return {name: problems for name, problems in found.items() if problems is not None}


def _problems(agent: Agent, home: Path) -> list[str] | None:
    was_connected = ledger_path(agent, home).exists()
    plan = ConnectPlan(agent, home)
    try:
        is_present = any(part.is_present(plan.edits) for part in plan.parts)
        if not (is_present or (was_connected and not plan.other_folders())):
            return None
        faults = [fault for part in plan.parts for fault in part.faults(plan.edits)]
        obstacles = agent.obstacles(plan.edits)
    except BrokenSettingsFile as error:
        return [error.remedy] if was_connected else None
    problems = [f"{fault}. Run `grove connect {agent.name}`." for fault in dict.fromkeys(faults)]
    return [*problems, *obstacles, *filter(None, [last_trouble(home)])]
