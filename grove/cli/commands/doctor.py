"""`grove doctor`."""

from typing import Annotated

import typer

from grove.cli.common import OPERATING, Json, app, emit, table


@app.command(rich_help_panel=OPERATING)
def doctor(
    call_model: Annotated[
        bool, typer.Option("--call-model", help="Make one small call, which spends tokens.")
    ] = False,
    timeout: Annotated[
        float, typer.Option(min=0.1, max=3_600, help="Seconds to wait for each answer.")
    ] = 10,
    as_json: Json = False,
) -> None:
    """Check the daemon, store, models, watched paths, hooks and spool. Exit 1 on a problem."""
    from grove.cli.doctor import examine

    report = examine(seconds=timeout, call_model=call_model)
    emit(report, as_json, lambda: table([(f.level, f.check, f.detail) for f in report.findings]))
    if not report.ok:
        raise typer.Exit(1)
