"""`grove setup`, `grove stop` and `grove uninstall`."""

import re
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from grove.cli.commands.agents import DryRun, Yes
from grove.cli.common import RUNNING, Json, app, emit, say, warn
from grove.core.errors import InvalidInput
from grove.core.settings import load_settings
from grove.local.home import default_home

if TYPE_CHECKING:
    from grove.cli.setup.choices import Choices

_QUESTION = "Go ahead? [Y/n, or the numbers to leave out]"
_UNANSWERED = "Nothing was changed, since nobody answered. Pass --yes to go ahead unasked."


@app.command(rich_help_panel=RUNNING)
def setup(
    without: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="An agent or a project to leave out. May be repeated."),
    ] = None,
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Find the agents, connect them, keep the daemon running, and read their history."""
    from grove.cli.setup.steps import Setup

    if as_json and not (yes or dry_run):
        raise InvalidInput("With --json nothing is asked, so add --yes or --dry-run.")
    run = Setup(load_settings())
    run.choices.leave_out(without or [])
    if not as_json:
        say(run.plan_text())
    if dry_run:
        return emit(run.plan(), as_json, lambda: "This was a dry run, so nothing was changed.")
    while not (yes or _agrees(run.choices)):
        say(run.plan_text())
    sys.stdout.flush()
    report, text = run.carry_out()
    return emit(report, as_json, lambda: text)


@app.command(rich_help_panel=RUNNING)
def stop(as_json: Json = False) -> None:
    """Stop this home's daemon, and keep hooks from starting it. `setup` starts it again."""
    from grove.cli.service import control

    stopped = control.stop(default_home())
    text = "Stopped the daemon." if stopped else "No daemon was running."
    emit({"stopped": stopped}, as_json, lambda: f"{text} `grove setup` starts it again.")


@app.command(rich_help_panel=RUNNING)
def uninstall(dry_run: DryRun = False, yes: Yes = False, as_json: Json = False) -> None:
    """Undo `setup`: disconnect every agent, stop the daemon and remove its service."""
    from grove.cli.setup.removal import Removal

    if as_json and not (yes or dry_run):
        raise InvalidInput("With --json nothing is asked, so add --yes or --dry-run.")
    removal = Removal(default_home())
    plan = removal.plan()
    if not as_json:
        say(removal.plan_text())
    if dry_run:
        return emit(plan, as_json, lambda: "This was a dry run, so nothing was changed.")
    if not yes and _answer("Go ahead? [Y/n]").lower() not in ("", "y", "yes"):
        raise typer.Abort
    text = removal.carry_out()
    return emit(plan | {"applied": True}, as_json, lambda: text)


def _agrees(choices: "Choices") -> bool:
    """False if the person left something out instead, and must see the plan again."""
    while (answer := _answer(_QUESTION)).lower() not in ("", "y", "yes"):
        if answer.lower() in ("n", "no"):
            raise typer.Abort
        try:
            choices.leave_out(re.findall(r"[^\s,]+", answer))
        except InvalidInput as error:
            warn(str(error))
        else:
            return False
    return True


def _answer(question: str) -> str:
    try:
        return input(f"\n{question} ").strip()
    except EOFError:
        say()
        raise InvalidInput(_UNANSWERED) from None
