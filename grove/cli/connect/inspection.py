"""Which agents are connected, and what is wrong with each. It changes nothing."""

import os
from pathlib import Path

from grove.cli.connect import entries
from grove.cli.connect.agents import AGENTS, Agent
from grove.cli.connect.plan import ConnectPlan, ledger_path
from grove.cli.connect.settings_file import BrokenSettingsFile
from grove.core.errors import SettingsError
from grove.hook.trouble import last_trouble
from grove.local.home import default_home


def installed(home: Path | None = None) -> dict[str, list[str]]:
    """Each connected agent, with its problems. A problem names its own fix."""
    home = home or default_home()
    agents = [locate() for locate in AGENTS.values()]
    found = {agent.name: _problems(agent, home) for agent in agents}
    return {name: problems for name, problems in found.items() if problems is not None}


def _problems(agent: Agent, home: Path) -> list[str] | None:
    was_connected = ledger_path(agent, home).exists()
    try:
        plan = ConnectPlan(agent, home)
        hooks = {event: plan.hooks_for(event) for event in entries.EVENTS}
        server, unwatched = plan.server(), plan.unwatched()
    except SettingsError as error:
        fault = error.remedy if isinstance(error, BrokenSettingsFile) else str(error)
        return [fault] if was_connected else None
    if not (was_connected or server or any(hooks.values())):
        return None
    faults = [f"{logs} is not watched" for logs in unwatched if not os.environ.get("GROVE_WATCH")]
    faults += [f"The {event} hook is missing" for event, found in hooks.items() if not found]
    faults += ["The MCP server is missing"] * (server is None)
    commands = [entries.our_hook_words(hook) for found in hooks.values() for _, hook in found]
    if entries.is_our_server(server):
        commands.append([str(server["command"]), str(server["env"]["GROVE_HOME"])])
    for program, *_, its_home in filter(None, commands):
        faults += [f"{program} is gone"] * (not os.access(program, os.X_OK))
        faults += [f"It uses another GROVE_HOME, {its_home}"] * (Path(its_home) != home)
    problems = [f"{fault}. Run `grove connect {agent.name}`." for fault in dict.fromkeys(faults)]
    return problems + list(filter(None, [last_trouble(home)]))
