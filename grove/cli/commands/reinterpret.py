"""`grove reinterpret`."""

from typing import Annotated

import typer

from grove.cli.commands.serve import run_text
from grove.cli.common import RUNNING, Json, app, at_a_terminal, emit, moment_or_age, say, session
from grove.core.schemas.reinterpreting import Reinterpretation
from grove.core.schemas.runs import Run

_ROUTE = "/v1/reinterpret"


@app.command(rich_help_panel=RUNNING)
def reinterpret(
    since: Annotated[str | None, typer.Option(help="A date, or an age such as 30d.")] = None,
    until: Annotated[str | None, typer.Option(help="A date, or an age.")] = None,
    project: Annotated[str | None, typer.Option(help="Default: every project.")] = None,
    confirm: Annotated[
        bool, typer.Option("--confirm", "--yes", help="Spend the tokens without asking.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Have the model that is named now read old turns again. It shows an estimate first."""
    with session() as grove:
        request = {
            "project": project and grove.here(project),
            "since": since and moment_or_age(since),
            "until": until and moment_or_age(until),
        }
        estimate = grove.call("POST", _ROUTE, Reinterpretation, request, seconds=None)
        if not estimate.turns or (as_json and not confirm):
            return emit(estimate, as_json, lambda: "No turn in that range has been interpreted.")
        if not as_json:
            say(_estimate_text(estimate))
        if not (confirm or (at_a_terminal() and typer.confirm("Read them again?"))):
            return say("Nothing was read. To read them again, add --confirm.")
        request_to_queue = request | {"confirm": True}
        queued = grove.call("POST", _ROUTE, Reinterpretation, request_to_queue, seconds=None)
        update = grove.call("POST", "/v1/phases/update", Run, seconds=None)
    report = queued.model_dump(mode="json") | {"update": update.model_dump(mode="json")}
    emit(report, as_json, lambda: run_text(update))
    if update.error:
        raise typer.Exit(1)
    return None


def _estimate_text(estimate: Reinterpretation) -> str:
    text = (
        f"{estimate.model} would read {estimate.turns:,} turn(s) of "
        f"{estimate.conversations:,} conversation(s) again: "
        f"up to about {estimate.tokens:,} input tokens, besides its replies."
    )
    if estimate.tokens > estimate.tokens_left_today:
        text += f" Today's budget has {estimate.tokens_left_today:,} left, so the rest would wait."
    return text
