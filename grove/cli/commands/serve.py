"""`grove serve` and `grove run`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from grove.cli.common import OPERATING, RUNNING, Json, app, emit, session, table
from grove.core.schemas.runs import PhaseName, Run, RunList
from grove.core.settings import load_settings


@app.command(rich_help_panel=RUNNING)
def serve(
    watch: Annotated[
        list[Path] | None, typer.Option(help="A log file, or a folder of them. May be repeated.")
    ] = None,
    host: Annotated[str | None, typer.Option(help="Default: 127.0.0.1.")] = None,
    port: Annotated[int | None, typer.Option(help="Default: 7341. 0 takes a free one.")] = None,
    as_json: Json = False,
) -> None:
    """Run the daemon: watch logs, keep the graph, and answer over HTTP."""
    settings = load_settings(watch=watch or None, host=host, port=port)
    from grove.server import daemon

    def ready(url: str) -> None:
        emit(
            {"url": url},
            as_json,
            lambda: f"Grove is serving at {url}. `grove view` opens the viewer.",
        )
        sys.stdout.flush()

    daemon.serve(settings, ready)


@app.command("run", rich_help_panel=RUNNING)
def run_phase(phase: PhaseName, as_json: Json = False) -> None:
    """Run update, cleanup or consolidate now, and report."""
    with session() as grove:
        report = grove.call("POST", f"/v1/phases/{phase}", Run, seconds=None)
    emit(report, as_json, lambda: run_text(report))
    if report.outcome != "ok":
        raise typer.Exit(1)


@app.command(rich_help_panel=OPERATING)
def runs(
    id: Annotated[str | None, typer.Argument(help="Show this run in full.")] = None,
    phase: PhaseName | None = None,
    limit: int = 20,
    as_json: Json = False,
) -> None:
    """List the phases' latest runs, or inspect one."""
    with session() as grove:
        if id:
            run = grove.call("GET", "/v1/runs/{id}", Run, id=id)
            details = [("trigger", run.trigger), ("started", grove.time(run.started_at))]
            details += [
                ("looked at", ", ".join(run.looked_at)),
                ("receipts", ", ".join(run.receipts)),
            ]
            return emit(run, as_json, lambda: f"{run_text(run)}\n{table(details)}")
        found = grove.call("GET", "/v1/runs", RunList, {"phase": phase, "limit": limit})
        rows = [
            (r.id, grove.time(r.started_at), r.trigger, r.outcome, _summary(r)) for r in found.runs
        ]
        return emit(found, as_json, lambda: table(rows) or "No phase has run yet.")


def run_text(run: Run) -> str:
    lines = [f"{run.phase}: {run.outcome}. {_summary(run)}", run.error, run.note]
    return "\n".join(filter(None, lines))


def _summary(run: Run) -> str:
    parts = [f"{name} {count:,}" for name, count in run.counts.items() if count]
    spent = [f"{run.calls} call(s) to {run.model}, {run.tokens:,} tokens"] if run.calls else []
    return ", ".join(parts + spent) or "nothing to do"
