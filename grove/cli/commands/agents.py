"""Commands that join Grove to an agent: `connect`, `disconnect`, `mcp` and `hook`."""

import os
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from grove.cli.common import RUNNING, Json, app, at_a_terminal, emit, say
from grove.core.settings import Settings, load_settings
from grove.local import home

if TYPE_CHECKING:
    from grove.cli.connect.plan import ConnectPlan

AgentName = Annotated[str, typer.Argument(metavar="AGENT", help="claude-code or codex.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the changes, and make none.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]


@app.command(rich_help_panel=RUNNING)
def connect(
    agent: AgentName, dry_run: DryRun = False, yes: Yes = False, as_json: Json = False
) -> None:
    """Watch an agent's logs, and give it Grove's MCP server and hooks. Safe to repeat."""
    _change(agent, connecting=True, dry_run=dry_run, yes=yes, as_json=as_json)


@app.command(rich_help_panel=RUNNING)
def disconnect(
    agent: AgentName, dry_run: DryRun = False, yes: Yes = False, as_json: Json = False
) -> None:
    """Undo what `connect` did, and nothing else. What Grove has stored stays."""
    _change(agent, connecting=False, dry_run=dry_run, yes=yes, as_json=as_json)


@app.command(rich_help_panel=RUNNING)
def mcp(
    read_only: Annotated[bool, typer.Option("--read-only", help="Offer no writes.")] = False,
    as_json: Annotated[bool, typer.Option("--json", hidden=True)] = False,
) -> None:
    """Speak MCP on standard input and output, until standard input closes."""
    from grove.server.mcp.command import main

    main(read_only=read_only)


@app.command(rich_help_panel=RUNNING)
def hook(
    grove_home: Annotated[str | None, typer.Option("--home", help="Default: GROVE_HOME.")] = None,
) -> None:
    """Answer an agent's hook event, read from standard input. Always exits 0."""
    from grove.hook import main

    main()


def _change(name: str, *, connecting: bool, dry_run: bool, yes: bool, as_json: bool) -> None:
    from grove.cli.connect.agents import agent_named
    from grove.cli.connect.plan import ConnectPlan

    agent, settings = agent_named(name), load_settings()

    def planned() -> ConnectPlan:
        plan = ConnectPlan(agent, settings.home)
        return plan.connect() if connecting else plan.disconnect()

    plan = planned()
    asks = bool(plan.edited) and at_a_terminal() and not (dry_run or yes or as_json)
    if asks:
        say("\n".join(_changes(plan)))
        typer.confirm("Make these changes?", default=True, abort=True)
        plan = planned()  # the agent may have saved its own settings meanwhile
    if not dry_run:
        plan.apply()
    notes = plan.notes + (_next_steps(plan, settings) if connecting else _farewell(plan, settings))
    outcome = f"{name} is {'connected' if connecting else 'disconnected'}."
    if not plan.edited:
        outcome += " Nothing needed changing."
    elif dry_run:
        outcome = "This was a dry run, so nothing was changed."
    result = {
        "agent": name,
        "applied": not dry_run,
        "changes": {str(file.path): file.changes for file in plan.edited},
        "notes": notes,
    }
    emit(result, as_json, lambda: "\n".join([*([] if asks else _changes(plan)), outcome, *notes]))


def _changes(plan: "ConnectPlan") -> list[str]:
    return ["\n  ".join([str(file.path), *file.changes]) for file in plan.edited]


def _next_steps(plan: "ConnectPlan", settings: Settings) -> list[str]:
    notes = [plan.agent.next_step]
    if os.environ.get("GROVE_WATCH"):
        notes.append("GROVE_WATCH is set, and it overrides the watch paths in grove.toml.")
    if not settings.url:
        return [*notes, *_restart(plan, settings), _keep_running()]
    if os.environ.get("GROVE_URL"):
        notes.append("Start the agent with GROVE_URL set too, or put url and token in grove.toml.")
    return [*notes, f"Keep `grove ship --follow` running, to send the logs to {settings.url}."]


def _farewell(plan: "ConnectPlan", settings: Settings) -> list[str]:
    return [*_restart(plan, settings), "What Grove has stored stays; `grove forget` erases it."]


def _restart(plan: "ConnectPlan", settings: Settings) -> list[str]:
    if plan.grove.changes and home.running_daemon(settings.home):
        return ["Restart the daemon, which reads its watch paths when it starts."]
    return []


def _keep_running() -> str:
    service = (
        "the launchd agent ops/launchd/local.grove.plist"
        if sys.platform == "darwin"
        else "the systemd user unit ops/systemd/user/grove.service"
    )
    return (
        "Capture and the hooks need the daemon. Run `grove serve`, "
        f"or keep it running with {service} from Grove's source."
    )
