"""Commands that join Grove to an agent: `connect`, `disconnect`, `mcp` and `hook`."""

import os
from typing import TYPE_CHECKING, Annotated

import typer

from grove.cli.common import RUNNING, Json, app, at_a_terminal, emit, say
from grove.core.settings import Settings, load_settings
from grove.local import home

if TYPE_CHECKING:
    from grove.cli.connect.plan import ConnectPlan

AgentName = Annotated[
    str, typer.Argument(metavar="AGENT", help="claude-code, codex, gemini, opencode or pi.")
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the changes, and make none.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
_FAREWELL = "What Grove has stored stays; `grove forget` erases it."
_NEEDS_A_DAEMON = (
    "Capture and the hooks need the daemon. `grove setup` keeps it running, or run `grove serve`."
)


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
    from grove.cli.connect.plan import ConnectPlan, changes_text

    agent, settings = agent_named(name), load_settings()

    def planned() -> ConnectPlan:
        plan = ConnectPlan(agent, settings.home)
        return plan.connect() if connecting else plan.disconnect()

    plan = planned()
    asks = bool(plan.changes()) and at_a_terminal() and not (dry_run or yes or as_json)
    if asks:
        say("\n".join(changes_text(plan.changes())))
        typer.confirm("Make these changes?", default=True, abort=True)
        plan = planned()  # the agent may have saved its own settings meanwhile
    if not dry_run:
        plan.apply()
    notes = plan.edits.notes + (_next_steps(plan, settings) if connecting else [_FAREWELL])
    outcome = f"{name} is {'connected' if connecting else 'disconnected'}."
    if not plan.changes():
        outcome += " Nothing needed changing."
    elif dry_run:
        outcome = "This was a dry run, so nothing was changed."
    result = {
        "agent": name,
        "applied": not dry_run,
        "changes": plan.changes(),
        "notes": notes,
    }
    emit(
        result,
        as_json,
        lambda: "\n".join([*([] if asks else changes_text(plan.changes())), outcome, *notes]),
    )


def _next_steps(plan: "ConnectPlan", settings: Settings) -> list[str]:
    notes = [plan.agent.next_step]
    if os.environ.get("GROVE_WATCH"):
        notes.append("GROVE_WATCH is set, and it overrides the watch paths in grove.toml.")
    if not settings.url:
        return notes if home.running_daemon(settings.home) else [*notes, _NEEDS_A_DAEMON]
    if os.environ.get("GROVE_URL"):
        notes.append("Start the agent with GROVE_URL set too, or put url and token in grove.toml.")
    return [*notes, f"Keep `grove ship --follow` running, to send the logs to {settings.url}."]
