"""`grove ingest` and `grove ship`: files in, once."""

import os
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from grove.cli.commands.serve import run_text
from grove.cli.common import (
    RUNNING,
    CommandSession,
    Json,
    Project,
    app,
    emit,
    moment_or_age,
    session,
    warn,
)
from grove.cli.learning import learn, learned_text
from grove.cli.reading_files import Step, ingesting, read_all
from grove.core.errors import InvalidInput
from grove.core.schemas.deliveries import Ingested
from grove.core.schemas.notes import NoteRead
from grove.core.schemas.runs import Run
from grove.core.schemas.status import Status
from grove.local.home import absolute


@app.command(rich_help_panel=RUNNING)
def ingest(
    paths: Annotated[list[Path], typer.Argument(help="Logs, exports, documents or folders.")],
    since: Annotated[
        str | None, typer.Option(help="Leave out turns before this date, or age (30d).")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Store nothing; estimate tokens.")
    ] = False,
    interpret: Annotated[bool, typer.Option(help="Then interpret, if a model is named.")] = True,
    project: Project = None,
    as_json: Json = False,
) -> None:
    """Read logs, documents and notes, and say what they taught. A second reading adds nothing."""
    from grove.client.notes import ingest_notes

    with session() as grove:
        options = {
            "project": grove.here(project),
            "since": since and moment_or_age(since),
            "dry_run": dry_run,
        }
        step = _shipping(grove, options) if grove.settings.url else ingesting(grove, options)
        roots, started = _existing(paths), datetime.now(UTC)
        notes = ingest_notes(grove.connection, roots, grove.here(project), dry_run)
        report = read_all(roots, _past_notes(step, notes), documents=True)
        report["edited_notes"] = sum(note.edited and not note.error for note in notes.values())
        text = _report_text(report, dry_run)
        if notes:
            text += f" {report['edited_notes']:,} of {len(notes):,} note(s) had new edits."
        if not dry_run and not grove.settings.url:
            learned = learn(grove, started)
            report["learned"] = learned.model_dump(mode="json")
            text = "\n".join(filter(None, [text, learned_text(learned)]))
        if interpret and not dry_run and not grove.settings.url and _has_model(grove):
            update = grove.call("POST", "/v1/phases/update", Run, seconds=None)
            report["update"] = update.model_dump(mode="json")
            text += f"\n{run_text(update)}"
    emit(report, as_json, lambda: text)
    if report["errors"] or report.get("update", {}).get("error"):
        raise typer.Exit(1)


@app.command(rich_help_panel=RUNNING)
def ship(
    paths: Annotated[list[Path] | None, typer.Argument(help="Default: the watched paths.")] = None,
    share: Annotated[bool, typer.Option("--share", help="Let the team read these turns.")] = False,
    follow: Annotated[bool, typer.Option("--follow", help="Keep sending as logs grow.")] = False,
    as_json: Json = False,
) -> None:
    """Send this machine's redacted turns to the daemon at GROVE_URL."""
    with session() as grove:
        roots = [absolute(path) for path in paths or grove.settings.watch]
        if not grove.settings.url or not roots:
            raise InvalidInput("Set GROVE_URL and GROVE_TOKEN, and name the logs: grove ship PATH.")
        from grove.client.shipping import Shipper

        shipper = Shipper(grove.connection, shared=share or grove.settings.capture.share)
        if follow:
            return shipper.follow(roots, warn)
        report = read_all(_existing(roots), shipper.send, documents=False)
    emit(report, as_json, lambda: _report_text(report, dry_run=False))
    if report["errors"]:
        raise typer.Exit(1)
    return None


def _shipping(grove: CommandSession, options: dict[str, Any]) -> Step:
    from grove.client.shipping import Shipper

    if options["dry_run"] or options["since"]:
        raise InvalidInput("--dry-run and --since need the store on this machine. Unset GROVE_URL.")
    shared = grove.settings.capture.share
    return Shipper(grove.connection, shared=shared, project=options["project"]).send


def _has_model(grove: CommandSession) -> bool:
    model = grove.call("GET", "/v1/status", Status).model
    return bool(model and model.name)


def _past_notes(step: Step, notes: dict[Path, NoteRead]) -> Step:
    """A note has been read as a person's word, and is not a document as well."""
    return lambda path, named: (
        iter([Ingested(error=notes[path].error)]) if path in notes else step(path, named)
    )


def _existing(paths: list[Path]) -> list[Path]:
    roots = [absolute(path) for path in paths]
    for root in roots:
        if not os.path.lexists(root):
            raise InvalidInput(f"{root} does not exist. Nothing was read.")
    return roots


def _report_text(report: dict[str, Any], dry_run: bool) -> str:
    found = f"{report['turns']:,} new turn(s) from {report['files']:,} file(s)"
    text = f"Stored {found}."
    if dry_run:
        text = (
            f"Would store {found}. Interpreting them would send about {report['tokens']:,} tokens."
        )
    if report["broken_lines"]:
        text += f" {report['broken_lines']:,} line(s) could not be read"
        text += "." if dry_run else "; see `grove failures`."
    return text
